package store

import (
	"cmp"
	"encoding/binary"
	"slices"

	bolt "go.etcd.io/bbolt"

	"github.com/everacre/everacre/world"
)

var (
	entitiesBucket = []byte("entities") // id to record
	nextIDKey      = []byte("next-entity")
)

// maxMapped is about how much of the file a load keeps in memory.
const maxMapped = 8 << 20

// Load hands each saved entity to each, by rising ID and at its newest
// position, and returns the lowest ID that was never used. It stops at the
// first error. The function must not call the Store.
func (s *Store) Load(each func(world.Record) error) (next world.ID, err error) {
	s.saving.Lock()
	defer s.saving.Unlock()
	return s.load(each)
}

func (s *Store) load(each func(world.Record) error) (next world.ID, err error) {
	type logged struct {
		world.Placement
		segment uint64
	}
	index := &moveIndex{segment: map[world.ID]uint64{}}
	err = s.view(func(tx *bolt.Tx) error {
		next, index.newest = nextID(tx), tx.Bucket(movesBucket).Sequence()
		moves := map[world.ID]logged{}
		err := tx.Bucket(movesBucket).ForEach(func(key, value []byte) error {
			return readSegment(key, value, func(number uint64, p world.Placement) {
				moves[p.ID] = logged{p, number}
				index.total++
			})
		})
		if err != nil {
			return err
		}
		defer unmapRead(tx)
		mapped := 0
		return tx.Bucket(entitiesBucket).ForEach(func(key, value []byte) error {
			if mapped += len(value); mapped > maxMapped {
				unmapRead(tx)
				mapped = 0
			}
			r, stamp, err := decodeRecord(key, value)
			if err != nil {
				return err
			}
			if moved := moves[r.ID]; moved.segment > stamp {
				r.Position, r.Facing = moved.Position, moved.Facing
				index.segment[r.ID] = moved.segment
			}
			next = max(next, r.ID+1)
			return each(r)
		})
	})
	if err != nil {
		return 0, err
	}
	s.moves = index
	return next, nil
}

func nextID(tx *bolt.Tx) world.ID {
	if stored := tx.Bucket(metaBucket).Get(nextIDKey); len(stored) == 8 {
		return world.ID(binary.BigEndian.Uint64(stored))
	}
	return 1
}

// Save writes a checkpoint in one transaction. If it fails, nothing is written,
// and Health reports the error until a later Save succeeds.
func (s *Store) Save(changes world.Changes) error {
	s.saving.Lock()
	defer s.saving.Unlock()
	if !s.indexIsCurrent() {
		if _, err := s.load(func(world.Record) error { return nil }); err != nil {
			return err
		}
	}
	s.moves.begin()
	err := s.saveWithReceipts(changes.NextID, func(tx *bolt.Tx) error { return s.writeChanges(tx, changes) })
	if err != nil {
		s.moves.rollback()
	}
	s.health.mu.Lock()
	defer s.health.mu.Unlock()
	s.health.save = err
	return err
}

// indexIsCurrent is false before the first load, and after a commit that failed
// only in its last sync, which takes effect all the same.
func (s *Store) indexIsCurrent() (current bool) {
	_ = s.view(func(tx *bolt.Tx) error { // if this fails, so does the load that follows
		current = s.moves != nil && s.moves.newest == tx.Bucket(movesBucket).Sequence()
		return nil
	})
	return current
}

func (s *Store) writeChanges(tx *bolt.Tx, changes world.Changes) error {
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
