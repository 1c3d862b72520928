package store

import (
	"bytes"

	"github.com/everacre/everacre/patch"
)

// looksKey holds, among the assets, the hashes of those that entities' looks use.
var looksKey = []byte{'l'}

// Looks returns the assets that SetLooks was last given.
func (s *Store) Looks() (assets []patch.Hash, err error) {
	err = s.view(func(tx *txn) error {
		assets = splitHashes(tx.Bucket(assetsBucket).Get(looksKey))
		return nil
	})
	return assets, err
}

// SetLooks keeps some assets whether or not a map uses them, in place of those
// that it kept before. It reads only those that the database lacks.
func (s *Store) SetLooks(assets []patch.Hash, read func(patch.Hash) (mediaType string, data []byte, err error)) error {
	var records map[patch.Hash][]byte
	err := s.view(func(tx *txn) (err error) {
		_, records, err = readNewAssets(tx, &Draft{Assets: assets, ReadAsset: read})
		return err
	})
	if err != nil {
		return err
	}
	return s.write(PublisherRole, func(tx *txn) error {
		bucket := tx.Bucket(assetsBucket)
		old := splitHashes(bytes.Clone(bucket.Get(looksKey)))
		if err := putAssets(tx, records); err != nil {
			return err
		}
		if err := countUses(tx, assets, 1); err != nil {
			return err
		}
		if err := countUses(tx, old, -1); err != nil {
			return err
		}
		return bucket.Put(looksKey, joinHashes(assets))
	})
}
