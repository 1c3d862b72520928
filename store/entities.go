package store

import (
	"cmp"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/everacre/everacre/world"
)

var (
	entitiesBucket = []byte("entities") // id to record
	nextIDKey      = []byte("next-entity")
)

func nextID(tx *txn) world.ID {
	if stored := tx.Bucket(metaBucket).Get(nextIDKey); len(stored) == 8 {
		return world.ID(binary.BigEndian.Uint64(stored))
	}
	return 1
}

// Save writes a checkpoint in one transaction. If it fails, nothing is written,
// and Health reports the error until a later Save of that shard succeeds. With a log,
// it may be written all the same, and the shard must be loaded again.
func (s *Store) Save(changes world.Changes) error {
	sharding, err := s.Sharding()
	if err != nil {
		return err
	}
	e := &entry{Changes: &changes, Receipts: s.receipts.due(func(id world.ID) bool {
		return id < changes.NextID && sharding.OfID(id) == roleOf(&changes)
	})}
	if s.log != nil {
		err = s.append(roleOf(&changes), e)
	} else if err = s.changeEntities(func(tx *txn) error { return s.perform(tx, e) }); !errors.Is(err, ErrDivided) {
		s.health.noteSave(roleOf(&changes), err)
	}
	if err == nil {
		s.receipts.written(e.Receipts)
	}
	return err
}

// changeEntities is update for a transaction that may write entities.
func (s *Store) changeEntities(write func(*txn) error) error {
	s.saving.Lock()
	defer s.saving.Unlock()
	if !s.indexIsCurrent() {
		if _, err := s.load(func(world.Record) error { return nil }); err != nil {
			return err
		}
	}
	s.moves.begin()
	if err := s.update(write); err != nil {
		s.moves.rollback()
		s.directory.stale = s.directory.stale || errors.Is(err, ErrWrite) // it may have taken effect
		return err
	}
	_ = s.announce() // a directory that cannot be read is tried again after the next
	return nil
}

// indexIsCurrent is false before the first load, and after a commit that failed
// only in its last sync, which takes effect all the same.
func (s *Store) indexIsCurrent() (current bool) {
	_ = s.view(func(tx *txn) error { // if this fails, so does the load that follows
		current = s.moves != nil && s.moves.newest == tx.Bucket(movesBucket).Sequence()
		return nil
	})
	return current
}

func (s *Store) writeChanges(tx *txn, changes *world.Changes) error {
	entities, moves := tx.Bucket(entitiesBucket), tx.Bucket(movesBucket)
	entities.FillPercent = 0.9 // new ids come last, so pages rarely split twice

	// bbolt splits pages only at the commit: keys out of order take quadratic time.
	saved := make([]*world.Record, len(changes.Saved))
	for i := range changes.Saved {
		saved[i] = &changes.Saved[i]
	}
	slices.SortFunc(saved, func(a, b *world.Record) int { return cmp.Compare(a.ID, b.ID) })
	for _, r := range saved {
		key := numberKey(uint64(r.ID))
		if err := entities.Put(key, encodeRecord(key, r, moves.Sequence())); err != nil {
			return err
		}
		s.moves.forget(r.ID)
	}
	for _, id := range changes.Deleted {
		if err := entities.Delete(numberKey(uint64(id))); err != nil {
			return err
		}
		s.moves.forget(id)
	}
	if err := s.moves.append(moves, changes.Moved); err != nil {
		return err
	}
	if err := s.moves.trim(moves, 4*len(changes.Moved)+movesSlack); err != nil {
		return err
	}
	if err := writeEdits(tx, changes); err != nil {
		return err
	}
	if err := settleRenamings(tx, changes.Renaming); err != nil {
		return err
	}
	if err := advanceClock(tx, changes.Clock); err != nil {
		return err
	}
	if changes.NextID <= nextID(tx) {
		return nil
	}
	return tx.Bucket(metaBucket).Put(nextIDKey, numberKey(uint64(changes.NextID)))
}
