// Package varint reads the runs of varints and strings of which zones, saved
// entities and live operations are made. Games do not need it.
package varint

import (
	"encoding/binary"
	"math"
)

// Reader takes values from bytes. From the first that does not fit, it has failed
// and gives zeros, so a caller checks once, at the end.
type Reader struct {
	Rest   []byte
	Failed bool
}

// Fail makes the reader fail.
func (r *Reader) Fail() { *r = Reader{Failed: true} }

// Take returns the next n bytes, which it does not copy.
func (r *Reader) Take(n int) []byte {
	if n > len(r.Rest) {
		r.Fail()
		return nil
	}
	taken := r.Rest[:n:n]
	r.Rest = r.Rest[n:]
	return taken
}

// UpTo reads an unsigned number that is at most limit.
func (r *Reader) UpTo(limit uint64) uint64 {
	if b := r.Rest; len(b) > 0 && b[0] < 0x80 && uint64(b[0]) <= limit { // most are one byte
		r.Rest = b[1:]
		return uint64(b[0])
	}
	v, n := binary.Uvarint(r.Rest)
	if n <= 0 || v > limit {
		r.Fail()
		return 0
	}
	r.Rest = r.Rest[n:]
	return v
}

// Int32 reads a signed number, as binary.AppendVarint writes it.
func (r *Reader) Int32() int32 {
	zigzag := r.UpTo(math.MaxUint32)
	return int32(zigzag>>1) ^ -int32(zigzag&1)
}

// Count reads the length of a list whose items each take a byte or more.
func (r *Reader) Count() int { return int(r.UpTo(uint64(len(r.Rest)))) }

// Bytes reads what AppendBytes wrote, and does not copy it.
func (r *Reader) Bytes() []byte { return r.Take(r.Count()) }

// AppendBytes appends the length of some bytes, and then the bytes.
func AppendBytes[S string | []byte](b []byte, s S) []byte {
	return append(binary.AppendUvarint(b, uint64(len(s))), s...)
}

// AppendInt32s appends signed numbers.
func AppendInt32s(b []byte, values ...int32) []byte {
	for _, v := range values {
		b = binary.AppendVarint(b, int64(v))
	}
	return b
}
