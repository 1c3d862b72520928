package store

import (
	"errors"
	"fmt"
	"os"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/everacre/everacre/migrations"
)

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w (%s); restore a backup", ErrDamaged, fmt.Sprintf(format, args...))
}

// inspect decides, without writing, whether the file at path is safe to open,
// and returns how many schema steps it lacks.
func inspect(path string) (pending int, err error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return 0, explainOpen(err)
	case !info.Mode().IsRegular():
		return 0, errors.New("it is not a file")
	case info.Size() == 0:
		// bbolt would start afresh, and hide that a world was lost.
		return 0, errors.New("the file is empty; restore a backup, or remove the file to start a new database")
	}
	var file *os.File
	db, err := bolt.Open(path, 0, &bolt.Options{
		ReadOnly: true, Timeout: lockWait, FreelistType: bolt.FreelistMapType, NoStatistics: true,
		OpenFile: func(name string, flag int, mode os.FileMode) (_ *os.File, err error) {
			file, err = os.OpenFile(name, flag, mode)
			return file, err
		},
	})
	switch {
	case err == nil:
	case file == nil || errors.Is(err, bolterrors.ErrTimeout):
		return 0, explainOpen(err)
	case errors.Is(err, bolterrors.ErrInvalid):
		return 0, errors.New("it is not a database, or its start is damaged; choose another file with --db, or restore a backup")
	default:
		return 0, damaged("%v", err)
	}
	defer db.Close()
	err = db.View(func(tx *bolt.Tx) error {
		// The size may have changed while another process held the lock.
		if info, err = file.Stat(); err != nil {
			return err
		}
		if tx.Size() > info.Size() {
			return damaged("cut short: it has %d bytes of %d", info.Size(), tx.Size())
		}
		if err := checkPages(file, tx); err != nil {
			return damaged("%v", err)
		}
		var first error
		for err := range tx.Check() {
			if first == nil {
				first = damaged("%v", err)
			}
		}
		if first != nil {
			return first
		}
		if pending, err = migrations.Pending(tx); err != nil || pending > 0 {
			return err
		}
		return checkBuckets(tx)
	})
	return pending, err
}

// checkBuckets notices a changed byte in a bucket's name, which bbolt does not.
func checkBuckets(tx *bolt.Tx) error {
	for _, name := range [][]byte{
		mapsBucket, revisionsBucket, zonesBucket, assetsBucket, renamingsBucket, entitiesBucket, movesBucket, gameMigrationsBucket,
		accountsBucket, accountNamesBucket, realmsBucket, noticesBucket, editsBucket, gameBucket, receiptsBucket, receiptOrderBucket,
		shardsBucket,
	} {
		if tx.Bucket(name) == nil {
			return damaged("its %s are missing", name)
		}
	}
	return nil
}
