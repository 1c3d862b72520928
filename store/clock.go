package store

import (
	"encoding/binary"

	bolt "go.etcd.io/bbolt"
)

var clockKey = []byte("clock")

// Clock returns the latest world.Changes.Clock that was saved, or 0.
func (s *Store) Clock() (clock int64, err error) {
	err = s.view(func(tx *bolt.Tx) error {
		clock = savedClock(tx)
		return nil
	})
	return clock, err
}

func savedClock(tx *bolt.Tx) int64 {
	if stored := tx.Bucket(metaBucket).Get(clockKey); len(stored) == 8 {
		return int64(binary.BigEndian.Uint64(stored))
	}
	return 0
}

func advanceClock(tx *bolt.Tx, clock int64) error {
	if clock <= savedClock(tx) {
		return nil
	}
	return tx.Bucket(metaBucket).Put(clockKey, numberKey(uint64(clock)))
}
