package wire

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/everacre/everacre/patch/varint"
)

// end is a link that writes numbered operations, and checks those that it reads.
type end struct {
	Link
	written, read int
	inFlight      map[int64][][]byte // to it, by when they arrive
}

func newEndOfLink() *end {
	return &end{Link: NewLink(0, 1<<20), inFlight: map[int64][][]byte{}}
}

func numbered(n int) []byte { return bytes.Repeat([]byte{byte(n)}, n*n*31%5000) }

func (e *end) take(t *testing.T, now int64, missed bool) {
	for _, packet := range e.inFlight[now] {
		var p Packet
		if len(packet) > MaxPacket || p.Read(packet) != nil {
			t.Fatalf("a bad packet of %d bytes", len(packet))
		}
		if e.Receive(now, &p); missed {
			e.NoteLoss(now)
		}
		for op, body, _ := e.ReadOp(); op != 0; op, body, _ = e.ReadOp() {
			if !bytes.Equal(body, numbered(e.read)) {
				t.Fatalf("operation %d is wrong", e.read)
			}
			e.read++
		}
	}
	delete(e.inFlight, now)
}

// exchange has two links send each other some operations, with reordering and
// duplicates. It returns them once all are acknowledged.
func exchange(t *testing.T, seed uint64, ops int, loss float64) [2]*end {
	random, ends := rand.New(rand.NewPCG(seed, 0)), [2]*end{newEndOfLink(), newEndOfLink()}
	for now := int64(0); ends[0].read+ends[1].read < 2*ops || ends[0].Backlog()+ends[1].Backlog() > 0; now += 10 {
		if now > 600_000 {
			t.Fatalf("seed %d: stuck after %d and %d operations", seed, ends[0].read, ends[1].read)
		}
		for i, e := range ends {
			e.take(t, now, random.Float64() < loss)
			for ; e.written < ops && e.Backlog() < 2*mostWindow; e.written++ {
				e.Write(varint.AppendBytes([]byte{byte(OpMessage)}, numbered(e.written)))
			}
			for e.Due(now) {
				var p Packet
				e.Next(now, &p, make([]byte, random.IntN(20)))
				for copies := 1 + random.IntN(20)/19; copies > 0 && random.Float64() >= loss; copies-- {
					at := now + 50 + 10*random.Int64N(1+int64(loss*20))
					ends[1-i].inFlight[at] = append(ends[1-i].inFlight[at], p.Append(nil))
				}
			}
		}
	}
	return ends
}

func TestLinkDeliversOnceAndInOrder(t *testing.T) {
	for seed := range uint64(20) {
		exchange(t, seed, 100, float64(seed%5)/10)
	}
}

func TestLinkOffsetsWrapAndACleanLinkRepeatsNothing(t *testing.T) {
	e := exchange(t, 0, 8000, 0)[0]
	if e.out.acked <= 1<<offsetBits || e.Resent > 0 || e.RoundTrip() != 100 {
		t.Errorf("%d bytes, %d packets sent again, and a round trip of %d", e.out.acked, e.Resent, e.RoundTrip())
	}
}

func TestLinkSendsOneWindowUnacknowledged(t *testing.T) {
	l, sent := NewLink(0, 1<<20), 0
	l.Write(make([]byte, 1<<20))
	l.Receive(0, &Packet{Ack: 5000}) // of what was never sent
	for l.Due(0) {
		var p Packet
		l.Next(0, &p, nil)
		sent += len(p.Data)
	}
	if sent != firstWindow || l.Backlog() != 1<<20 {
		t.Errorf("it sent %d bytes, and keeps %d", sent, l.Backlog())
	}
}

func TestReportsDuringALongRepairDoNotRestartIt(t *testing.T) {
	const lost, now = 20_000, 300
	l := NewLink(0, 1<<20)
	l.Write(make([]byte, firstWindow))
	var p Packet
	for l.Due(0) {
		l.Next(0, &p, nil)
	}
	report, repaired := &Packet{Gaps: []Span{{0, lost}}}, 0
	for l.Receive(now, report); l.Due(now) && repaired <= lost; l.Receive(now, report) {
		l.Next(now, &p, nil)
		repaired += len(p.Data)
	}
	if repaired != lost {
		t.Errorf("it sent %d bytes again for a gap of %d", repaired, lost)
	}
}

func TestInboxIsBounded(t *testing.T) {
	const limit = 8000
	l := NewLink(0, limit)
	for offset := uint32(1); offset < 20_000; offset += 2 {
		l.Receive(0, &Packet{Offset: offset, Data: []byte{1}})
	}
	for offset := uint32(0); offset < 20_000; offset += 1000 {
		if len(l.in.early) > maxEarly || len(l.in.ready) > limit {
			t.Fatalf("it holds %d pieces and %d bytes", len(l.in.early), len(l.in.ready))
		}
		l.Receive(0, &Packet{Offset: offset, Data: bytes.Repeat([]byte{0x7f, 0xff, 0x7f, 0}, 250)})
	}
	if _, _, err := l.ReadOp(); !errors.Is(err, ErrMalformed) {
		t.Errorf("an operation that can never fit got %v", err)
	}
}

func TestExpand(t *testing.T) {
	for _, near := range []int64{0, 65535, 65536, 1 << 40} {
		for _, ahead := range []int64{-32768, -1, 0, 1, 32767} {
			if got := Expand(uint32(near+ahead)&0xffff, 16, near); got != near+ahead {
				t.Errorf("%d from %d is %d", ahead, near, got)
			}
		}
	}
}
