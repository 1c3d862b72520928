package store

import (
	"bytes"
	"errors"
	"io"
	"os"

	bolt "go.etcd.io/bbolt"

	"github.com/everacre/everacre/migrations"
)

// Replace makes the database hold what a backup does, in one transaction, while it is in
// use. That takes about as much memory as the backup's size.
func (s *Store) Replace(backup io.Reader) error {
	received, removeReceived, err := s.scratchFile()
	if err != nil {
		return err
	}
	defer removeReceived()
	unpacked, removeUnpacked, err := s.scratchFile()
	if err != nil {
		return err
	}
	defer removeUnpacked()
	if _, err := io.Copy(received, backup); err != nil {
		return err
	}
	if err := unpackBackup(received, unpacked); err != nil {
		return err
	}
	// bbolt closes the file.
	from, err := bolt.Open(unpacked.Name(), 0, &bolt.Options{
		ReadOnly: true, OpenFile: func(string, int, os.FileMode) (*os.File, error) { return unpacked, nil },
	})
	if err != nil {
		return err
	}
	defer from.Close()
	s.saving.Lock()
	defer s.saving.Unlock()
	err = from.View(func(source *bolt.Tx) error {
		return s.commit(func(tx *txn) error { return copyAll(source, tx.Tx) })
	})
	s.moves, s.directory.stale = nil, true
	return errors.Join(err, s.announce())
}

func copyAll(from, to *bolt.Tx) error {
	var names [][]byte
	_ = to.ForEach(func(name []byte, _ *bolt.Bucket) error { names = append(names, bytes.Clone(name)); return nil })
	for _, name := range names {
		if err := to.DeleteBucket(name); err != nil {
			return err
		}
	}
	err := from.ForEach(func(name []byte, b *bolt.Bucket) error { return copyBucket(b, name, to.CreateBucket) })
	if err != nil {
		return err
	}
	return migrations.Apply(to)
}

func copyBucket(from *bolt.Bucket, name []byte, create func([]byte) (*bolt.Bucket, error)) error {
	to, err := create(name)
	if err != nil {
		return err
	}
	to.FillPercent = 0.9
	err = from.ForEach(func(key, value []byte) error {
		if inner := from.Bucket(key); value == nil && inner != nil {
			return copyBucket(inner, key, to.CreateBucket)
		}
		return to.Put(key, value)
	})
	return errors.Join(err, to.SetSequence(from.Sequence()))
}

// unmark makes a restored copy a database of its own, which follows no log.
func unmark(path string) error {
	db, err := bolt.Open(path, 0o600, &bolt.Options{Timeout: lockWait})
	if err != nil {
		return err
	}
	err = db.Update(func(tx *bolt.Tx) error {
		if tx.Bucket(metaBucket).Get(markKey) == nil {
			return errNothingToWrite
		}
		return tx.Bucket(metaBucket).Delete(markKey)
	})
	if errors.Is(err, errNothingToWrite) {
		err = nil
	}
	return errors.Join(err, db.Close())
}
