package wire

import "slices"

// A buffer of up to idleBuffer is always kept, and one of up to busyBuffer while
// much of it is used.
const idleBuffer, busyBuffer = 2 << 10, 16 << 10

// rope is a queue of bytes. It copies what is written, and only refers to what is
// shared, so that a crowd which is sent the same megabyte holds it once.
type rope struct {
	tail   []byte // the newest bytes are tail[head:]
	head   int
	length int
	peak   int      // of the tail, fading
	older  [][]byte // those before them
}

func (r *rope) write(b []byte) {
	if r.head > len(r.tail)/2 {
		kept := r.tail[r.head:]
		if cap(r.tail) > r.room(len(kept)+len(b)) {
			r.tail = nil
		}
		r.tail, r.head = append(r.tail[:0], kept...), 0
	}
	r.tail = append(r.tail, b...)
	r.length += len(b)
	r.peak = max(r.peak-r.peak/64, len(r.tail))
}

// room returns the largest buffer that is worth keeping for so many bytes.
func (r *rope) room(bytes int) int { return max(idleBuffer, 8*bytes, min(4*r.peak, busyBuffer)) }

func (r *rope) share(b []byte) {
	if written := r.tail[r.head:]; len(written) > 0 {
		r.older = append(r.older, written)
		r.tail, r.head = r.tail[len(r.tail):], 0
	}
	r.older = append(r.older, b)
	r.length += len(b)
}

// drop takes bytes from the front.
func (r *rope) drop(n int) {
	r.length -= n
	if len(r.older) > 0 {
		whole := 0
		for ; whole < len(r.older) && len(r.older[whole]) <= n; whole++ {
			n -= len(r.older[whole])
		}
		clear(r.older[:whole])
		if r.older = r.older[whole:]; len(r.older) > 0 {
			r.older[0] = r.older[0][n:]
			return
		}
		r.older = nil
	}
	r.head += n
	if r.length == 0 && cap(r.tail) > r.room(0) {
		r.tail, r.head = nil, 0
	}
}

// read returns n bytes from an offset. They are valid until the next change.
func (r *rope) read(offset, n int) []byte {
	var joined []byte
	for _, piece := range r.older {
		switch {
		case offset >= len(piece):
			offset -= len(piece)
		case offset+n > len(piece):
			joined = append(slices.Grow(joined, n), piece[offset:]...)
			offset, n = 0, n-(len(piece)-offset)
		default:
			return join(joined, piece[offset:offset+n])
		}
	}
	return join(joined, r.tail[r.head+offset:r.head+offset+n])
}

func join(start, end []byte) []byte {
	if start == nil {
		return end
	}
	return append(start, end...)
}
