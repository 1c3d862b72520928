package wire

import (
	"encoding/binary"
	"math"

	"github.com/everacre/everacre/patch/varint"
	"github.com/everacre/everacre/world/move"
)

// maxNumber bounds every number on the wire, so that JavaScript holds it.
const maxNumber = 1<<53 - 1

// reader reads the protocol's values.
type reader struct{ varint.Reader }

func readerOf(b []byte) reader { return reader{varint.Reader{Rest: b}} }

func (r *reader) err() error {
	if r.Failed {
		return ErrMalformed
	}
	return nil
}

// fixed reads a big-endian number of n bytes.
func (r *reader) fixed(n int) (v uint32) {
	for _, b := range r.Take(n) {
		v = v<<8 | uint32(b)
	}
	return v
}

func (r *reader) number() uint64 { return r.UpTo(maxNumber) }
func (r *reader) uint32() uint32 { return uint32(r.UpTo(math.MaxUint32)) }
func (r *reader) string() string { return string(r.Bytes()) }
func (r *reader) vec() move.Vec  { return move.Vec{X: r.Int32(), Y: r.Int32(), Z: r.Int32()} }

func appendFixed(b []byte, v uint32, n int) []byte {
	for n--; n >= 0; n-- {
		b = append(b, byte(v>>(8*n)))
	}
	return b
}

func appendNumber[N int | int32 | int64 | uint32 | uint64](b []byte, v N) []byte {
	return binary.AppendUvarint(b, uint64(v))
}

func zigzag(v int32) uint64   { return uint64(uint32(v<<1 ^ v>>31)) }
func unzigzag(v uint64) int64 { return int64(v>>1) ^ -int64(v&1) }
