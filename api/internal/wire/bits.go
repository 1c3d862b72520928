package wire

import "math/bits"

// bitWriter appends bits to bytes, highest bit first.
type bitWriter struct {
	bytes []byte
	free  uint // bits left in the last byte
}

func (w *bitWriter) write(v uint64, n uint) {
	for n > 0 {
		if w.free == 0 {
			w.bytes, w.free = append(w.bytes, 0), 8
		}
		part := min(n, w.free)
		n, w.free = n-part, w.free-part
		w.bytes[len(w.bytes)-1] |= byte(v>>n&(1<<part-1)) << w.free
	}
}

func (w *bitWriter) flag(set bool) {
	if set {
		w.write(1, 1)
	} else {
		w.write(0, 1)
	}
}

// golomb writes v in the exponential-Golomb code of order k.
func (w *bitWriter) golomb(v uint64, k uint) {
	v += 1 << k
	n := uint(bits.Len64(v))
	w.write(0, n-k-1)
	w.write(v, n)
}

func (w *bitWriter) signed(v int32, k uint) { w.golomb(zigzag(v), k) }

// bitReader reads what a bitWriter wrote. After a failure it yields zeros.
type bitReader struct {
	bytes  []byte
	at     uint
	failed bool
}

func (r *bitReader) read(n uint) (v uint64) {
	if r.failed = r.failed || r.at+n > uint(len(r.bytes))*8; r.failed {
		return 0
	}
	for n > 0 {
		left := 8 - r.at%8
		part := min(n, left)
		v = v<<part | uint64(r.bytes[r.at/8]>>(left-part))&(1<<part-1)
		n, r.at = n-part, r.at+part
	}
	return v
}

func (r *bitReader) flag() bool { return r.read(1) == 1 }

// twos reads a two's-complement number of n bits.
func (r *bitReader) twos(n uint) int32 { return int32(r.read(n)) << (32 - n) >> (32 - n) }

func (r *bitReader) golomb(k uint) uint64 {
	n := k
	for !r.flag() {
		if n++; n > 32 {
			r.failed = true
			return 0
		}
	}
	return 1<<n + r.read(n) - 1<<k
}

func (r *bitReader) signed(k uint) int32 { return int32(unzigzag(r.golomb(k))) }
