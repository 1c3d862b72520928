package varint_test

import (
	"bytes"
	"math"
	"testing"

	"github.com/everacre/everacre/patch/varint"
)

func FuzzReader(f *testing.F) {
	f.Add(int32(math.MinInt32), []byte("text"), []byte{0xff, 0xff, 0xff, 0xff, 0x7f})
	f.Add(int32(math.MaxInt32), []byte{}, []byte{2, 1})
	f.Fuzz(func(t *testing.T, number int32, text, junk []byte) {
		data := varint.AppendBytes(varint.AppendInt32s(nil, number), text)
		r := varint.Reader{Rest: data}
		if r.Int32() != number || !bytes.Equal(r.Bytes(), text) || r.Failed || len(r.Rest) > 0 {
			t.Fatalf("%d and %q did not come back from %x", number, text, data)
		}
		r = varint.Reader{Rest: data[:len(data)-1]}
		if r.Int32(); r.Bytes() != nil || !r.Failed {
			t.Fatalf("%x was read without its last byte", data)
		}
		r = varint.Reader{Rest: junk}
		if r.Bytes(); r.Failed && (r.Int32() != 0 || !r.Failed) {
			t.Fatalf("the reader of %x went on after failing", junk)
		}
	})
}
