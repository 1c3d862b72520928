package store

import (
	"bytes"
	"encoding/binary"
	"slices"

	bolt "go.etcd.io/bbolt"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/patch/varint"
	"github.com/everacre/everacre/world"
)

// The edits bucket has a value for each live zone that play has changed. Its key is the
// length and the name of the map or instance, then y(4) and x(4). The value is a format
// byte, the world's bytes and a checksum.
var editsBucket = []byte("edits")

const editsFormat = 1

func editsPrefix(mapName string) []byte { return varint.AppendBytes(nil, mapName) }

func editsKey(e world.ZoneEdits) []byte {
	return binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(editsPrefix(e.Map), uint32(e.Zone.Y)), uint32(e.Zone.X))
}

// LoadEdits hands each zone's saved edits to each, which must not call the Store.
func (s *Store) LoadEdits(each func(world.ZoneEdits)) error {
	return s.view(func(tx *bolt.Tx) error {
		return tx.Bucket(editsBucket).ForEach(func(key, value []byte) error {
			r, end := varint.Reader{Rest: key}, len(value)-4
			name := r.Bytes()
			if len(r.Rest) != 8 || end < 1 || value[0] != editsFormat || binary.BigEndian.Uint32(value[end:]) != checksum(key, value[:end]) {
				return damaged("the edits %q are unreadable", key)
			}
			zone := patch.Coord{Y: int32(binary.BigEndian.Uint32(r.Rest)), X: int32(binary.BigEndian.Uint32(r.Rest[4:]))}
			each(world.ZoneEdits{Map: string(name), Zone: zone, Data: bytes.Clone(value[1:end])})
			return nil
		})
	})
}

func writeEdits(tx *bolt.Tx, changes world.Changes) error {
	bucket, records := tx.Bucket(editsBucket), make(map[string][]byte, len(changes.Edits))
	for _, name := range changes.DroppedEdits {
		prefix, c := editsPrefix(name), bucket.Cursor()
		for key, _ := c.Seek(prefix); bytes.HasPrefix(key, prefix); key, _ = c.Next() {
			records[string(key)] = nil
		}
	}
	for _, e := range changes.Edits {
		key := editsKey(e)
		records[string(key)] = nil
		if e.Data != nil {
			records[string(key)] = seal(key, slices.Concat([]byte{editsFormat}, e.Data))
		}
	}
	return writeInOrder(bucket, records)
}
