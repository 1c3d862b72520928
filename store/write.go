package store

import (
	"errors"
	"fmt"
	"sync"

	bolt "go.etcd.io/bbolt"
)

// update runs write once, in a transaction of its own on this file alone. If write fails,
// nothing changes and its error is returned as it is. A failed commit wraps ErrWrite.
func (s *Store) update(write func(*txn) error) error {
	return s.commit(func(tx *txn) error {
		if meta := tx.Bucket(metaBucket); s.log == nil && meta.Get(markKey) != nil {
			if err := meta.Delete(markKey); err != nil {
				return err
			}
		}
		return write(tx)
	})
}

// commit is update for a write after which the database is still a copy of its log's.
func (s *Store) commit(write func(*txn) error) error {
	var refused error
	tx := &txn{}
	err := s.db.Update(func(raw *bolt.Tx) error {
		tx.Tx = raw
		refused = write(tx)
		return refused
	})
	if refused != nil {
		return refused
	}
	if err != nil {
		err = fmt.Errorf("%w: %w", ErrWrite, err)
		s.releaseUnused()
		tx.onCommit = nil
	}
	s.noteWrite(err)
	for _, f := range tx.onCommit {
		f()
	}
	return err
}

// releaseUnused gives back the room that a failed commit took past the last page
// in use. Otherwise one write that does not fit would leave the disk full.
func (s *Store) releaseUnused() {
	_ = s.db.Update(func(tx *bolt.Tx) error { // so that no other commit is writing there
		// Windows refuses, but there the file cannot grow past the room that there is.
		_ = s.file.Truncate(tx.Size())
		return errNothingToWrite
	})
}

// A plan reads and checks, and returns the writing that follows from it, which
// may be nil. Its error refuses that plan alone.
type plan func(*txn) (write func() error, err error)

type queuedWrite struct {
	plan plan
	done chan error
}

// writeQueue holds the small writes that arrived during a commit. Each has a
// caller waiting for it, which bounds their number.
type writeQueue struct {
	mu      sync.Mutex
	waiting []queuedWrite
	running bool
}

// share runs one of the gateway's plans once, in a transaction that starts at once if none is running,
// and that is otherwise shared with all who arrive meanwhile.
func (s *Store) share(p plan) error {
	w := queuedWrite{p, make(chan error, 1)}
	s.queue.mu.Lock()
	s.queue.waiting = append(s.queue.waiting, w)
	if !s.queue.running {
		s.queue.running = true
		go s.drain()
	}
	s.queue.mu.Unlock()
	return <-w.done
}

func (s *Store) drain() {
	for {
		s.queue.mu.Lock()
		batch := s.queue.waiting
		s.queue.waiting, s.queue.running = nil, len(batch) > 0
		s.queue.mu.Unlock()
		if len(batch) == 0 {
			return
		}
		s.commitBatch(batch)
	}
}

func (s *Store) commitBatch(batch []queuedWrite) {
	refusals := make([]error, len(batch))
	err := s.write(GatewayRole, func(tx *txn) error {
		wrote := false
		for i, w := range batch {
			var write func() error
			if write, refusals[i] = w.plan(tx); refusals[i] != nil || write == nil {
				continue
			}
			if err := write(); err != nil {
				return err
			}
			wrote = true
		}
		if !wrote {
			return errNothingToWrite
		}
		return nil
	})
	for i, w := range batch {
		if err != nil && !errors.Is(err, errNothingToWrite) {
			// A refusal may rest on a neighbour's write, which is undone.
			refusals[i] = err
		}
		w.done <- refusals[i]
	}
}

// errNothingToWrite rolls a transaction back, to spare the disk an empty commit.
var errNothingToWrite = errors.New("nothing to write")
