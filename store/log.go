package store

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"sync"

	"github.com/everacre/everacre/world"
)

// The roles that write to a log, beside each shard. Each has keys of its own.
const (
	GatewayRole   = "gateway"
	PublisherRole = "publisher"

	// AnyRole is for writes that depend on nothing that they have read.
	AnyRole = "any"
)

// markKey is in the meta bucket while the database is a copy of what a log holds.
var markKey = []byte("log")

// A Log puts the writes of several copies of a database in one order.
type Log interface {
	// Append returns once an entry has been through this copy's Apply, with its refusal.
	// It is called for one entry of a role at a time. After any other error, the entry
	// may yet be applied.
	Append(role string, entry []byte) error
	// Fault returns why Append would fail at present, or nil.
	Fault() error
}

// UseLog sends all further writes through a log. Call it before the Store is shared.
func (s *Store) UseLog(log Log) { s.log = log }

// write runs f once, in a transaction of its own. If f fails, nothing changes and its
// error is returned as it is. With a log, f is only a rehearsal, and the log repeats it.
func (s *Store) write(role string, f func(*txn) error) error {
	if s.log == nil {
		return s.update(f)
	}
	lock, _ := s.roles.LoadOrStore(role, new(sync.Mutex))
	lock.(*sync.Mutex).Lock()
	defer lock.(*sync.Mutex).Unlock()
	raw, err := s.db.Begin(true)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrWrite, err)
	}
	rehearsal := &txn{Tx: raw, recording: &entry{}}
	err = func() error {
		defer raw.Rollback() //nolint:errcheck // it fails only if it has ended
		return f(rehearsal)
	}()
	if err != nil {
		return err
	}
	return s.append(role, rehearsal.recording)
}

func (s *Store) append(role string, e *entry) error {
	if err := s.log.Append(role, e.bytes()); err != nil {
		return fmt.Errorf("%w: %w", ErrWrite, err)
	}
	return nil
}

// Apply writes entries of a log, with a mark of how far that is, in one transaction. An
// empty entry writes nothing. It returns ErrDivided for each that is refused, which it is
// in every copy.
func (s *Store) Apply(entries [][]byte, mark []byte) (refusals []error, err error) {
	read := make([]*entry, len(entries))
	for i, data := range entries {
		if read[i] = (&entry{}); len(data) > 0 {
			if read[i], err = readEntry(data); err != nil {
				return nil, err
			}
		}
	}
	refusals = make([]error, len(entries))
	return refusals, s.changeEntities(func(tx *txn) error {
		for i, e := range read {
			if err := s.perform(tx, e); errors.Is(err, ErrDivided) {
				refusals[i] = err
			} else if err != nil {
				return err
			}
		}
		return tx.Bucket(metaBucket).Put(markKey, mark)
	})
}

// perform has written nothing if it returns ErrDivided.
func (s *Store) perform(tx *txn, e *entry) error {
	if e.Changes != nil {
		if err := s.writeCheckpoint(tx, e.Changes); err != nil {
			return err
		}
	}
	for _, o := range e.Ops {
		if err := o.repeat(tx); err != nil {
			return err
		}
	}
	for _, r := range e.Receipts {
		if err := putReceipt(tx, r, maxReceiptBytes); err != nil {
			return err
		}
	}
	if e.Division != nil {
		return s.divide(tx, *e.Division)
	}
	return nil
}

func roleOf(c *world.Changes) string { return cmp.Or(c.Shard, world.MainShard) }

// Lineage tells copies of a database apart.
type Lineage struct {
	Mark   []byte // as last applied, or nil: any write without the log removes it
	Writes int    // counts its transactions
	Empty  bool   // it has no map, entity or account
}

// Lineage returns the database's.
func (s *Store) Lineage() (l Lineage, err error) {
	err = s.view(func(tx *txn) error {
		l = Lineage{bytes.Clone(tx.Bucket(metaBucket).Get(markKey)), tx.ID(), true}
		for _, name := range [][]byte{mapsBucket, entitiesBucket, accountsBucket} {
			first, _ := tx.Bucket(name).Cursor().First()
			l.Empty = l.Empty && first == nil
		}
		return nil
	})
	return l, err
}
