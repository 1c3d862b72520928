package wire

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// maxEarly bounds the pieces that wait for a gap before them to be filled.
const maxEarly = 256

// inbox is the receiving side of a stream. What does not fit is dropped, and so
// is sent again later.
type inbox struct {
	limit int
	ready []byte // ready[read:] is in order and unread, and ends at next
	read  int
	next  int64
	early []piece // by rising offset
}

type piece struct {
	offset int64
	data   []byte
}

func (in *inbox) add(offset int64, data []byte) {
	end := offset + int64(len(data))
	if end <= in.next || end-in.next > int64(in.limit-(len(in.ready)-in.read)) {
		return
	}
	if offset > in.next {
		i := len(in.early)
		for i > 0 && in.early[i-1].offset > offset {
			i--
		}
		known := i > 0 && in.early[i-1].offset+int64(len(in.early[i-1].data)) >= end
		if !known && len(in.early) < maxEarly {
			in.early = slices.Insert(in.early, i, piece{offset, bytes.Clone(data)})
		}
		return
	}
	if in.read == len(in.ready) && cap(in.ready) > idleBuffer {
		in.ready, in.read = nil, 0
	} else if in.read > len(in.ready)/2 {
		in.ready, in.read = in.ready[:copy(in.ready, in.ready[in.read:])], 0
	}
	in.extend(piece{offset, data})
	joined := 0
	for ; joined < len(in.early) && in.early[joined].offset <= in.next; joined++ {
		in.extend(in.early[joined])
	}
	in.early = slices.Delete(in.early, 0, joined)
}

func (in *inbox) extend(p piece) {
	if known := in.next - p.offset; known < int64(len(p.data)) {
		in.ready = append(in.ready, p.data[known:]...)
		in.next += int64(len(p.data)) - known
	}
}

// gaps appends what is missing before the early pieces, counted from next.
func (in *inbox) gaps(gaps []Span) []Span {
	at := in.next
	for _, p := range in.early {
		if p.offset > at && len(gaps) < maxGaps {
			gaps = append(gaps, Span{at - in.next, p.offset - in.next})
		}
		at = max(at, p.offset+int64(len(p.data)))
	}
	return gaps
}

func (in *inbox) readOp() (Op, []byte, error) {
	unread := in.ready[in.read:]
	if len(unread) < 2 {
		return 0, nil, nil
	}
	length, n := binary.Uvarint(unread[1:])
	if unread[0] == 0 || n < 0 || length > uint64(in.limit-MaxPacket-1-n) {
		return 0, nil, ErrMalformed
	}
	end := 1 + n + int(length)
	if n == 0 || end > len(unread) {
		return 0, nil, nil
	}
	in.read += end
	return Op(unread[0]), unread[1+n : end], nil
}
