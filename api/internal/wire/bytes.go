package wire

import (
	"encoding/binary"
	"math"

	"github.com/everacre/everacre/world/move"
)

// maxNumber bounds every number on the wire, so that JavaScript holds it.
const maxNumber = 1<<53 - 1

// reader takes values from bytes. After a failure it yields zeros.
type reader struct {
	rest   []byte
	failed bool
}

func (r *reader) fail() { r.rest, r.failed = nil, true }

func (r *reader) err() error {
	if r.failed {
		return ErrMalformed
	}
	return nil
}

func (r *reader) take(n int) []byte {
	if n > len(r.rest) {
		r.fail()
		return nil
	}
	taken := r.rest[:n:n]
	r.rest = r.rest[n:]
	return taken
}

// fixed reads a big-endian number of n bytes.
func (r *reader) fixed(n int) (v uint32) {
	for _, b := range r.take(n) {
		v = v<<8 | uint32(b)
	}
	return v
}

func (r *reader) upTo(limit uint64) uint64 {
	v, n := binary.Uvarint(r.rest)
	if n <= 0 || v > limit {
		r.fail()
		return 0
	}
	r.rest = r.rest[n:]
	return v
}

func (r *reader) number() uint64 { return r.upTo(maxNumber) }
func (r *reader) uint32() uint32 { return uint32(r.upTo(math.MaxUint32)) }
func (r *reader) int32() int32   { return int32(unzigzag(r.upTo(math.MaxUint32))) }

// count reads the length of a list whose items each take a byte or more.
func (r *reader) count() int     { return int(r.upTo(uint64(len(r.rest)))) }
func (r *reader) bytes() []byte  { return r.take(r.count()) }
func (r *reader) string() string { return string(r.bytes()) }
func (r *reader) vec() move.Vec  { return move.Vec{X: r.int32(), Y: r.int32(), Z: r.int32()} }

func appendFixed(b []byte, v uint32, n int) []byte {
	for n--; n >= 0; n-- {
		b = append(b, byte(v>>(8*n)))
	}
	return b
}

func appendNumber[N int | int32 | int64 | uint32 | uint64](b []byte, v N) []byte {
	return binary.AppendUvarint(b, uint64(v))
}

func appendInt32s(b []byte, values ...int32) []byte {
	for _, v := range values {
		b = appendNumber(b, zigzag(v))
	}
	return b
}

func appendBytes[S string | []byte](b []byte, s S) []byte {
	return append(appendNumber(b, len(s)), s...)
}

func zigzag(v int32) uint64   { return uint64(uint32(v<<1 ^ v>>31)) }
func unzigzag(v uint64) int64 { return int64(v>>1) ^ -int64(v&1) }
