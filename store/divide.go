package store

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/everacre/everacre/world"
)

// Divide shares the saved entities out among some shards, whose Number it gives, in one
// transaction. Each world must be loaded again, since Save refuses its changes.
func (s *Store) Divide(sharding world.Sharding) error {
	return s.writeAndDivide(sharding, func(*txn) error { return nil })
}

func (s *Store) writeAndDivide(sharding world.Sharding, write func(*txn) error) error {
	if s.log != nil {
		return s.write(PublisherRole, func(tx *txn) error {
			tx.recording.Division = &sharding
			return write(tx)
		})
	}
	return s.changeEntities(func(tx *txn) error {
		tx.onCommit = append(tx.onCommit, s.health.forgetSaves)
		if err := write(tx); err != nil {
			return err
		}
		return s.divide(tx, sharding)
	})
}

func (s *Store) divide(tx *txn, sharding world.Sharding) error {
	old, err := readSharding(tx)
	if err != nil {
		return err
	}
	sharding.Number, s.directory.stale = old.Number+1, true
	was := byID(tx, 'w')
	letters, err := s.unpackLetters(tx)
	if err != nil {
		return err
	}
	if err := s.followRenamings(tx); err != nil {
		return err
	}
	var next world.ID
	all := func(yield func(world.Record) bool) {
		var readErr error
		next, _, readErr = eachRecord(tx, func(r world.Record) error { yield(r); return nil })
		err = errors.Join(err, readErr)
	}
	all(func(world.Record) bool { return true })
	shards, changed := sharding.Divide(all, func(id world.ID) string { return was[id] }, next)
	if err != nil {
		return err
	}
	if err := s.writeChanges(tx, &world.Changes{Saved: changed, NextID: next + world.ID(len(changed))}); err != nil {
		return err
	}
	last, err := lastLetter(tx, old)
	if err != nil {
		return err
	}
	if err := tx.DeleteBucket(shardsBucket); err != nil {
		return err
	}
	if _, err := tx.CreateBucket(shardsBucket); err != nil {
		return err
	}
	bucket := tx.Bucket(shardsBucket)
	for _, id := range slices.Sorted(maps.Keys(shards)) {
		if err := bucket.Put(idKey('w', id), []byte(shards[id])); err != nil {
			return err
		}
	}
	// A number is left out, so that a world from before never takes a letter from after.
	for _, name := range sharding.Names() {
		if err := putJSON(bucket, shardKey('s', name), shardState{Numbered: last + 1, Heard: last + 1}); err != nil {
			return err
		}
	}
	_, err = post(tx, sharding, world.MainShard, letters)
	return errors.Join(err, putJSON(bucket, shardingKey, sharding))
}

// lastLetter returns the highest number that any shard's letter has had.
func lastLetter(tx *txn, sharding world.Sharding) (last uint64, err error) {
	for _, name := range sharding.Names() {
		state, err := getOrZero[shardState](tx.Bucket(shardsBucket), shardKey('s', name))
		if err != nil {
			return 0, err
		}
		last = max(last, state.Numbered)
	}
	return last, nil
}

// unpackLetters saves the entities that are on their way like any others. It returns the
// letters that still mean something to shards that start afresh.
func (s *Store) unpackLetters(tx *txn) (kept []world.Letter, err error) {
	letters, err := allLetters(tx)
	if err != nil {
		return nil, err
	}
	renamings, err := pendingRenamings(tx)
	if err != nil {
		return nil, err
	}
	var arrived world.Changes
	for _, l := range letters {
		if arrived.Saved = append(arrived.Saved, l.Records...); l.Map != "" {
			for _, r := range renamings {
				l.Map = cmp.Or(r.Names[l.Map], l.Map)
			}
			kept = append(kept, l)
		}
	}
	return kept, s.writeChanges(tx, &arrived)
}

// followRenamings has all entities follow the maps that were renamed.
func (s *Store) followRenamings(tx *txn) error {
	if pending, err := pendingRenamings(tx); err != nil || len(pending) == 0 {
		return err
	}
	w := world.New(nil, world.Options{})
	if _, _, err := loadWorld(tx, w, func(world.ID) bool { return true }, func(string) bool { return true }); err != nil {
		return err
	}
	changes := w.Changes()
	return s.writeChanges(tx, &changes)
}

// divideAgain does nothing to a realm with one shard.
func (s *Store) divideAgain(tx *txn) error {
	sharding, err := readSharding(tx)
	if err != nil || len(sharding.Others) == 0 {
		return err
	}
	return s.divide(tx, sharding)
}
