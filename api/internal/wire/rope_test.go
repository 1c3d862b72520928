package wire

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func TestRopeIsAQueueOfBytes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var r rope
	var want []byte
	var shared, copies [][]byte
	for range 20_000 {
		b := make([]byte, 1+random.IntN(1<<random.IntN(13)))
		for i := range b {
			b[i] = byte(random.Uint32())
		}
		switch random.IntN(5) {
		case 0:
			r.share(b)
			want, shared, copies = append(want, b...), append(shared, b), append(copies, bytes.Clone(b))
		case 1, 2:
			r.write(b)
			want = append(want, b...)
			clear(b)
		default:
			n := min(random.IntN(len(want)+1)*3/2, len(want))
			r.drop(n)
			want = want[n:]
		}
		from := random.IntN(len(want) + 1)
		n := random.IntN(len(want) - from + 1)
		if r.length != len(want) || !bytes.Equal(r.read(from, n), want[from:from+n]) {
			t.Fatalf("%d bytes from %d of %d are wrong", n, from, len(want))
		}
	}
	for i := range shared {
		if !bytes.Equal(shared[i], copies[i]) {
			t.Fatal("shared bytes were written to")
		}
	}
}

func TestRopeLetsGoOfABurstWhileBytesKeepComing(t *testing.T) {
	var r rope
	r.write(make([]byte, 100<<10))
	for range 3 {
		r.drop(r.length - 10)
		r.write(make([]byte, 100))
	}
	if cap(r.tail) > idleBuffer {
		t.Errorf("it keeps %d bytes for %d", cap(r.tail), r.length)
	}
}
