package migrations

import (
	"slices"

	bolt "go.etcd.io/bbolt"
)

// The store package documents what each bucket holds.
var (
	schema1Entities = []string{"entities", "moves", "game-migrations"}
	schema1Gateway  = []string{"accounts", "account-names", "realms", "notices"}
)

func schema1(tx *bolt.Tx) error {
	for _, name := range slices.Concat([]string{"meta"}, schema1Content, schema1Entities, schema1Gateway) {
		if _, err := tx.CreateBucket([]byte(name)); err != nil {
			return err
		}
	}
	return nil
}
