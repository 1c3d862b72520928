package store

import (
	"encoding/binary"
	"hash/crc32"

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
func unseal(key, value []byte) fieldReader {
	end := len(value) - 4
	if len(key) != 8 || end < 1 || value[0] != entityFormat ||
		binary.BigEndian.Uint32(value[end:]) != checksum(key, value[:end]) {
		return fieldReader{failed: true}
	}
	return fieldReader{rest: value[1:end]}
}

// encodeRecord stamps r with the number of the newest segment of moves, none of
// which is newer than the position in r.
func encodeRecord(key []byte, r *world.Record, stamp uint64) []byte {
	b := append(make([]byte, 0, 128), entityFormat)
	b = binary.AppendUvarint(b, stamp)
	for _, s := range [...]string{r.Account, r.Name, r.Kind, r.Source, r.Map} {
		b = appendText(b, s)
	}
	var flags uint64
	if r.Consumed {
		flags = 1
	}
	b = binary.AppendUvarint(b, flags)
	b = appendPose(b, r.Position, r.Facing)
	b = binary.AppendUvarint(b, uint64(r.Owner))
	for _, n := range [...]int32{r.Speed, r.Size, r.MinZ, r.MaxZ} {
		b = binary.AppendVarint(b, int64(n))
	}
	for _, c := range r.Components {
		b = appendText(appendText(b, c.Name), c.JSON)
	}
	return seal(key, b)
}

// decodeRecord copies what it keeps. It shares the strings that many entities
// repeat through common.
func decodeRecord(key, value []byte, common interner) (r world.Record, stamp uint64, err error) {
	f := unseal(key, value)
	stamp = f.unsigned()
	r.Account, r.Name, r.Kind = string(f.text()), string(f.text()), common.get(f.text())
	r.Source, r.Map = string(f.text()), common.get(f.text())
	r.Consumed = f.unsigned()&1 != 0
	r.Position, r.Facing = f.pose()
	r.Owner = world.ID(f.unsigned())
	r.Speed, r.Size, r.MinZ, r.MaxZ = f.signed(), f.signed(), f.signed(), f.signed()
	for len(f.rest) > 0 {
		r.Components = append(r.Components, world.RawComponent{Name: common.get(f.text()), JSON: []byte(string(f.text()))})
	}
	if f.failed {
		return r, 0, damaged("entity %x is unreadable", key)
	}
	r.ID = world.ID(binary.BigEndian.Uint64(key))
	return r, stamp, nil
}

func appendText[T string | []byte](b []byte, text T) []byte {
	return append(binary.AppendUvarint(b, uint64(len(text))), text...)
}

func appendPose(b []byte, at move.Vec, facing move.Facing) []byte {
	for _, n := range [...]int32{at.X, at.Y, at.Z} {
		b = binary.AppendVarint(b, int64(n))
	}
	return append(b, byte(facing[0]), byte(facing[1]), byte(facing[2]), byte(facing[3]))
}

// fieldReader returns zero values from the first field that does not fit.
type fieldReader struct {
	rest   []byte
	failed bool
}

func (f *fieldReader) take(n uint64) []byte {
	if n > uint64(len(f.rest)) {
		*f = fieldReader{failed: true}
		return nil
	}
	taken := f.rest[:n]
	f.rest = f.rest[n:]
	return taken
}

func (f *fieldReader) unsigned() uint64 {
	v, n := binary.Uvarint(f.rest)
	if n <= 0 {
		*f = fieldReader{failed: true}
		return 0
	}
	f.rest = f.rest[n:]
	return v
}

func (f *fieldReader) signed() int32 {
	zigzag := f.unsigned()
	return int32(zigzag>>1) ^ -int32(zigzag&1)
}

func (f *fieldReader) text() []byte { return f.take(f.unsigned()) }

func (f *fieldReader) pose() (at move.Vec, facing move.Facing) {
	at = move.Vec{X: f.signed(), Y: f.signed(), Z: f.signed()}
	for i, b := range f.take(4) {
		facing[i] = int8(b)
	}
	return at, facing
}

type interner map[string]string

func (in interner) get(text []byte) string {
	s, ok := in[string(text)]
	if !ok {
		s = string(text)
		in[s] = s
	}
	return s
}
