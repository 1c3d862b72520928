package migrations

import (
	"bytes"
	"errors"

	bolt "go.etcd.io/bbolt"
)

// schema2 lets maps be renamed and edited in play, keeps the folder's game and the
// receipts of requests, and gives each asset a bucket of its own.
func schema2(tx *bolt.Tx) error {
	for _, name := range []string{"renamings", "edits", "game", "receipts", "receipt-order"} {
		if _, err := tx.CreateBucket([]byte(name)); err != nil {
			return err
		}
	}
	assets := tx.Bucket([]byte("assets"))
	if assets == nil {
		return errors.New("its assets are missing; restore a backup")
	}
	var keys [][]byte // a cursor does not survive a change
	c := assets.Cursor()
	for key, _ := c.Seek([]byte{'d'}); key != nil && key[0] == 'd'; key, _ = c.Next() {
		keys = append(keys, bytes.Clone(key))
	}
	for _, key := range keys {
		own, err := assets.CreateBucket(append([]byte{'b'}, key[1:]...))
		if err != nil {
			return err
		}
		if err := own.Put([]byte{'d'}, assets.Get(key)); err != nil {
			return err
		}
		if err := assets.Delete(key); err != nil {
			return err
		}
	}
	return nil
}
