// Package store keeps a realm's zone versions, assets and entities, and a
// gateway's accounts, in one bbolt file.
//
// A write that returns nil is on disk. A file that cannot be used is refused
// with the reason and left as it is. Every method is safe for concurrent use,
// and returns memory that the caller owns.
package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/everacre/everacre/migrations"
)

// Errors that callers tell apart with errors.Is.
var (
	ErrLocked   = errors.New("another process holds it")
	ErrDamaged  = errors.New("it is damaged")
	ErrWrite    = errors.New("the database cannot be written")
	ErrNotFound = errors.New("not found")
)

// lockWait lets a process that was just killed finish letting go of the file.
const lockWait = 300 * time.Millisecond

var metaBucket = []byte("meta")

// Store is an open database.
type Store struct {
	db       *bolt.DB
	file     *os.File // db's own
	created  bool
	queue    writeQueue
	health   health
	receipts waitingReceipts

	log   Log      // nil in a lone server
	roles sync.Map // a lock for each, held from a rehearsal until the log has applied it

	saving    sync.Mutex // held while entities are loaded or written
	moves     *moveIndex // nil until then
	directory directory
	changed   atomic.Pointer[chan struct{}]
}

// Open checks the database at path, upgrades it after a backup if it is from an
// older release, and holds it until Close. It makes one if there is no file.
func Open(path string) (*Store, error) {
	created, err := createIfAbsent(path)
	if err != nil {
		return nil, fmt.Errorf("cannot create the database %s: %w", path, err)
	}
	s, err := OpenExisting(path)
	if err != nil {
		return nil, err
	}
	s.created = created
	return s, nil
}

// OpenExisting is Open, except that a missing file is an error.
func OpenExisting(path string) (*Store, error) {
	s, err := open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot use the database %s: %w", path, err)
	}
	return s, nil
}

func open(path string) (*Store, error) {
	pending, err := inspect(path)
	if err != nil {
		return nil, err
	}
	options := &bolt.Options{Timeout: lockWait, FreelistType: bolt.FreelistMapType, NoStatistics: true}
	if runtime.GOOS != "windows" && strconv.IntSize == 64 {
		// Growing the mapping waits for every reader, such as a backup. This
		// takes address space only, but Windows would grow the file to match.
		options.InitialMmapSize = 1 << 30
	}
	s := &Store{}
	s.changed.Store(new(make(chan struct{})))
	options.OpenFile = func(name string, flag int, mode os.FileMode) (*os.File, error) {
		file, err := os.OpenFile(name, flag, mode)
		if s.file == nil { // a backup opens it again
			s.file = file
		}
		return file, err
	}
	if s.db, err = bolt.Open(path, 0o600, options); err != nil {
		return nil, explainOpen(err)
	}
	removeUnfinished(path + ".before-")
	if pending > 0 {
		if err := s.migrate(s.commit, func(tx *txn) error { return migrations.Apply(tx.Tx) }); err != nil {
			return nil, errors.Join(err, s.Close())
		}
	}
	return s, nil
}

// createIfAbsent builds a database under another name first, so that a crash
// never leaves half of one at path.
func createIfAbsent(path string) (created bool, err error) {
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return false, err
	}
	err = writeAtomically(path, false, func(f *os.File) error {
		giveAway(f, filepath.Dir(path))
		db, err := bolt.Open(f.Name(), 0o600, nil)
		if err != nil {
			return err
		}
		return errors.Join(db.Update(migrations.Apply), db.Close())
	})
	if errors.Is(err, fs.ErrExist) {
		return false, nil
	}
	return err == nil, err
}

func explainOpen(err error) error {
	var system *fs.PathError
	switch {
	case errors.Is(err, bolterrors.ErrTimeout):
		return fmt.Errorf("%w; stop that process, or choose another file with --db", ErrLocked)
	case errors.As(err, &system) && errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("%w%s", system.Err, ownerHint(system.Path))
	case errors.As(err, &system):
		return system.Err
	}
	return err
}

// Created reports whether Open made a new database.
func (s *Store) Created() bool { return s.created }

// Path returns the name of the database's file.
func (s *Store) Path() string { return s.db.Path() }

// Size returns the bytes that the database uses, which may be fewer than its file has.
func (s *Store) Size() (size int64) {
	_ = s.view(func(tx *txn) error { size = tx.Size(); return nil }) // 0 once closed
	return size
}

// Close waits for running transactions and lets go of the file.
func (s *Store) Close() error {
	s.health.stop()
	return s.db.Close()
}

// view runs read on one consistent moment. Bytes from tx die when it returns.
func (s *Store) view(read func(*txn) error) error {
	return s.db.View(func(tx *bolt.Tx) error { return read(&txn{Tx: tx}) })
}
