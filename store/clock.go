package store

import (
	"encoding/binary"
)

var clockKey = []byte("clock")

func savedClock(tx *txn) int64 {
	if stored := tx.Bucket(metaBucket).Get(clockKey); len(stored) == 8 {
		return int64(binary.BigEndian.Uint64(stored))
	}
	return 0
}

func advanceClock(tx *txn, clock int64) error {
	if clock <= savedClock(tx) {
		return nil
	}
	return tx.Bucket(metaBucket).Put(clockKey, numberKey(uint64(clock)))
}
