package migrations

import bolt "go.etcd.io/bbolt"

// schema3 keeps which shard has each entity, and the letters between shards.
func schema3(tx *bolt.Tx) error {
	_, err := tx.CreateBucket([]byte("shards"))
	return err
}
