package store

import (
	"bytes"
	"encoding/binary"
	"slices"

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

func eachEdits(tx *txn, each func(world.ZoneEdits)) error {
	return tx.Bucket(editsBucket).ForEach(func(key, value []byte) error {
		r, f := varint.Reader{Rest: key}, unsealAs(editsFormat, key, value)
		name := r.Bytes()
		if len(r.Rest) != 8 || f.Failed {
			return damaged("the edits %q are unreadable", key)
		}
		zone := patch.Coord{Y: int32(binary.BigEndian.Uint32(r.Rest)), X: int32(binary.BigEndian.Uint32(r.Rest[4:]))}
		each(world.ZoneEdits{Map: string(name), Zone: zone, Data: bytes.Clone(f.Rest)})
		return nil
	})
}

func writeEdits(tx *txn, changes *world.Changes) error {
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
