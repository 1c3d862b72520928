package store

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/everacre/everacre/patch"
)

// Asset returns an image or a tileset definition that a kept revision uses.
func (s *Store) Asset(hash patch.Hash) (mediaType string, data []byte, err error) {
	return s.asset(hash, hash)
}

// ServerAsset returns one of a kept revision's ServerAssets, which Asset does not.
func (s *Store) ServerAsset(hash patch.Hash) (mediaType string, data []byte, err error) {
	return s.asset(serverKey(hash), hash)
}

// serverKey stands for an asset's hash in the database, if players may not have it.
func serverKey(hash patch.Hash) patch.Hash { return patch.Sum(append([]byte("server"), hash[:]...)) }

func (s *Store) asset(key, hash patch.Hash) (mediaType string, data []byte, err error) {
	err = s.view(func(tx *txn) error {
		kind, rest, found := bytes.Cut(assetRecord(tx, key), []byte{0})
		if !found || patch.Sum(rest) != hash && serverKey(patch.Sum(rest)) == hash {
			return fmt.Errorf("asset %s was %w", hash, ErrNotFound)
		}
		if patch.Sum(rest) != hash {
			return damagedIf(fmt.Errorf("asset %s does not match its hash", hash))
		}
		mediaType, data = string(kind), bytes.Clone(rest)
		return nil
	})
	return mediaType, data, err
}

func assetRecord(tx *txn, hash patch.Hash) []byte {
	if own := tx.Bucket(assetsBucket).Bucket(taggedKey('b', hash)); own != nil {
		return own.Get(assetDataKey)
	}
	return nil
}

func putAssets(tx *txn, records map[patch.Hash][]byte) error {
	for _, hash := range slices.SortedFunc(maps.Keys(records), compareHashes) {
		own, err := tx.Bucket(assetsBucket).CreateBucketIfNotExists(taggedKey('b', hash))
		if err != nil {
			return err
		}
		if err := own.Put(assetDataKey, records[hash]); err != nil {
			return err
		}
	}
	return nil
}

func compareHashes(a, b patch.Hash) int { return bytes.Compare(a[:], b[:]) }

var imageNotesKey = []byte{'i'}

// ImageNotes returns what KeepImageNotes was last given, or nil.
func (s *Store) ImageNotes() (notes []byte, err error) {
	err = s.view(func(tx *txn) error {
		if own := tx.Bucket(assetsBucket).Bucket(imageNotesKey); own != nil {
			notes = bytes.Clone(own.Get(assetDataKey))
		}
		return nil
	})
	return notes, err
}

// KeepImageNotes stores what the reader of a folder knows of its images.
func (s *Store) KeepImageNotes(notes []byte) error {
	return s.write(PublisherRole, func(tx *txn) error {
		own, err := tx.Bucket(assetsBucket).CreateBucketIfNotExists(imageNotesKey)
		if err != nil {
			return err
		}
		return own.Put(assetDataKey, notes)
	})
}

// readNewAssets returns the keys of the draft's assets, and the records that tx lacks.
func readNewAssets(tx *txn, d *Draft) (keys []patch.Hash, records map[patch.Hash][]byte, err error) {
	records = map[patch.Hash][]byte{}
	for i, hash := range slices.Concat(d.Assets, d.ServerAssets) {
		key, otherKey := hash, serverKey(hash)
		if i >= len(d.Assets) {
			key, otherKey = otherKey, key
		}
		keys = append(keys, key)
		if tx.Bucket(assetsBucket).Get(taggedKey('n', key)) != nil {
			continue
		}
		// The file may be damaged by now, and this its last good version.
		if record := assetRecord(tx, otherKey); record != nil {
			records[key] = bytes.Clone(record)
			continue
		}
		mediaType, data, err := d.ReadAsset(hash)
		if err != nil {
			return nil, nil, err
		}
		if patch.Sum(data) != hash {
			return nil, nil, fmt.Errorf("asset %s changed while it was read", hash)
		}
		records[key] = slices.Concat([]byte(mediaType), []byte{0}, data)
	}
	return keys, records, nil
}

func joinHashes(hashes []patch.Hash) (list []byte) {
	for _, hash := range hashes {
		list = append(list, hash[:]...)
	}
	return list
}

func splitHashes(list []byte) (hashes []patch.Hash) {
	for ; len(list) >= hashSize; list = list[hashSize:] {
		hashes = append(hashes, patch.Hash(list))
	}
	return hashes
}

// countUses adds delta to the uses of each asset, and deletes those left unused.
func countUses(tx *txn, hashes []patch.Hash, delta int64) error {
	bucket := tx.Bucket(assetsBucket)
	for _, hash := range slices.SortedFunc(slices.Values(hashes), compareHashes) {
		countKey, dataKey, uses := taggedKey('n', hash), taggedKey('b', hash), delta
		if old := bucket.Get(countKey); len(old) == 8 {
			uses += int64(binary.BigEndian.Uint64(old))
		}
		var err error
		switch {
		case uses <= 0:
			err = errors.Join(bucket.Delete(countKey), bucket.DeleteBucket(dataKey))
		case bucket.Bucket(dataKey) == nil:
			err = errOvertaken
		default:
			err = bucket.Put(countKey, binary.BigEndian.AppendUint64(nil, uint64(uses)))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
