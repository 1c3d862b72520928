package store

import (
	"cmp"

	"github.com/everacre/everacre/world"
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
	var index *moveIndex
	err = s.view(func(tx *txn) error {
		next, index, err = eachRecord(tx, each)
		return err
	})
	if err != nil {
		return 0, err
	}
	s.moves = index
	return next, nil
}

// LoadShard gives a new world all that is saved of a shard, and returns the lowest ID that
// was never used. It fails with ErrDivided unless division is the Sharding's Number.
func (s *Store) LoadShard(w *world.World, shard string, division uint64) (next world.ID, err error) {
	s.saving.Lock()
	defer s.saving.Unlock()
	err = s.view(func(tx *txn) error {
		sharding, err := readSharding(tx)
		if err != nil || sharding.Number != division {
			return cmp.Or(err, ErrDivided)
		}
		state, err := getOrZero[shardState](tx.Bucket(shardsBucket), shardKey('s', shard))
		if err != nil {
			return err
		}
		w.SetHeard(state.Heard)
		s.receipts.forget(func(id world.ID) bool { return sharding.OfID(id) == shard })
		shards := byID(tx, 'w')
		hasID := func(id world.ID) bool { return cmp.Or(shards[id], world.MainShard) == shard }
		next, s.moves, err = loadWorld(tx, w, hasID, func(mapName string) bool {
			if id := world.InstanceID(mapName); id != 0 {
				return hasID(id)
			}
			return sharding.OfMap(mapName) == shard
		})
		return err
	})
	return next, err
}

// loadWorld also repeats the renamings that no checkpoint came after.
func loadWorld(tx *txn, w *world.World, hasID func(world.ID) bool, hasMap func(string) bool) (world.ID, *moveIndex, error) {
	w.SetClock(savedClock(tx))
	next, index, err := eachRecord(tx, func(r world.Record) error {
		if hasID(r.ID) {
			w.Load(r)
		}
		return nil
	})
	if err != nil {
		return 0, nil, err
	}
	w.SetNextID(next)
	err = eachEdits(tx, func(edits world.ZoneEdits) {
		if hasMap(edits.Map) {
			w.LoadEdits(edits)
		}
	})
	if err != nil {
		return 0, nil, err
	}
	pending, err := pendingRenamings(tx)
	for _, renaming := range pending {
		w.RenameMaps(renaming, nil)
	}
	return next, index, err
}

func eachRecord(tx *txn, each func(world.Record) error) (next world.ID, index *moveIndex, err error) {
	type logged struct {
		world.Placement
		segment uint64
	}
	next, index = nextID(tx), &moveIndex{segment: map[world.ID]uint64{}, newest: tx.Bucket(movesBucket).Sequence()}
	moves := map[world.ID]logged{}
	err = tx.Bucket(movesBucket).ForEach(func(key, value []byte) error {
		return readSegment(key, value, func(number uint64, p world.Placement) {
			moves[p.ID] = logged{p, number}
			index.total++
		})
	})
	if err != nil {
		return 0, nil, err
	}
	defer unmapRead(tx.Tx)
	mapped := 0
	err = tx.Bucket(entitiesBucket).ForEach(func(key, value []byte) error {
		if mapped += len(value); mapped > maxMapped {
			unmapRead(tx.Tx)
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
	return next, index, err
}
