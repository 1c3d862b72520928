package store

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math"

	"github.com/everacre/everacre/patch/varint"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/move"
)

// Values in the entities and moves buckets are a format byte, varints and
// length-prefixed strings, and a CRC-32C of the key and all that, since bbolt
// does not notice a changed byte in a value.
const entityFormat = 1

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func numberKey(n uint64) []byte { return binary.BigEndian.AppendUint64(nil, n) }

func checksum(key, value []byte) uint32 {
	return crc32.Update(crc32.Checksum(key, castagnoli), castagnoli, value)
}

func seal(key, value []byte) []byte {
	return binary.BigEndian.AppendUint32(value, checksum(key, value))
}

// unseal returns a reader of the value's fields, which has failed already if
// the checksum or the format is wrong.
func unseal(key, value []byte) varint.Reader {
	if len(key) != 8 {
		return varint.Reader{Failed: true}
	}
	return unsealAs(entityFormat, key, value)
}

func unsealAs(format byte, key, value []byte) varint.Reader {
	end := len(value) - 4
	if end < 1 || value[0] != format || binary.BigEndian.Uint32(value[end:]) != checksum(key, value[:end]) {
		return varint.Reader{Failed: true}
	}
	return varint.Reader{Rest: value[1:end]}
}

// encodeRecord stamps r with the number of the newest segment of moves, none of
// which is newer than the position in r.
func encodeRecord(key []byte, r *world.Record, stamp uint64) []byte {
	b := append(make([]byte, 0, 128), entityFormat)
	b = binary.AppendUvarint(b, stamp)
	return seal(key, r.AppendFields(b))
}

// decodeRecord copies what it keeps.
func decodeRecord(key, value []byte) (r world.Record, stamp uint64, err error) {
	f := unseal(key, value)
	stamp = f.UpTo(math.MaxUint64)
	if f.Failed || r.ReadFields(bytes.Clone(f.Rest)) != nil {
		return r, 0, damaged("entity %x is unreadable", key)
	}
	r.ID = world.ID(binary.BigEndian.Uint64(key))
	return r, stamp, nil
}

func appendPlacement(b []byte, p world.Placement) []byte {
	b = varint.AppendInt32s(binary.AppendUvarint(b, uint64(p.ID)), p.Position.X, p.Position.Y, p.Position.Z)
	return append(b, byte(p.Facing[0]), byte(p.Facing[1]), byte(p.Facing[2]), byte(p.Facing[3]))
}

func readPlacement(f *varint.Reader) world.Placement {
	p := world.Placement{ID: world.ID(f.UpTo(math.MaxUint64)), Position: move.Vec{X: f.Int32(), Y: f.Int32(), Z: f.Int32()}}
	for i, b := range f.Take(len(p.Facing)) {
		p.Facing[i] = int8(b)
	}
	return p
}
