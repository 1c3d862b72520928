package patch

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

// Whatever Apply returns is a valid zone.
func FuzzApply(f *testing.F) {
	for seed := range uint64(8) {
		f.Add(seed, must(Diff(randomPair(seed))))
	}
	f.Fuzz(func(t *testing.T, seed uint64, patch []byte) {
		a, _ := randomPair(seed % 8)
		if z, err := Apply(a, patch); err == nil {
			if _, err := z.Bytes(); err != nil {
				t.Fatal(err)
			}
		}
	})
}

// Every zone that ApplyMap hands over has canonical planes, and is in the index.
func FuzzApplyMap(f *testing.F) {
	r := rand.New(rand.NewPCG(5, 0))
	a := editMap(r, testMap{})
	for range 4 {
		f.Add(must(DiffMap(a.value(), editMap(r, a).value())))
	}
	f.Fuzz(func(t *testing.T, patch []byte) {
		got := map[Coord]Hash{}
		_, index, err := ApplyMap(a.value(), patch, func(at Coord, _ Stamp, data []byte) error {
			if _, err := parseFlat(data); err != nil {
				t.Fatal(err)
			}
			got[at] = Sum(data)
			return nil
		})
		for at, hash := range got {
			if err == nil && index.Zones[at].Hash != hash {
				t.Fatalf("the index has another zone at %v", at)
			}
		}
	})
}

// Any text survives a diff against any other.
func FuzzLayoutDiff(f *testing.F) {
	f.Add([]byte(`{"zone_size":32,"name":"aaaaaaaaaaaa"}`), []byte(`{"zone_size":8,"asset":"`+Sum(nil).String()+`"}`))
	f.Add([]byte("old"), []byte{})
	f.Fuzz(func(t *testing.T, a, b []byte) {
		if got, err := ApplyLayout(a, must(DiffLayout(a, b))); err != nil || !bytes.Equal(got, b) {
			t.Fatalf("got %q, %v", got, err)
		}
		if got, _ := ApplyLayout(a, b); len(got) > maxTextBytes {
			t.Fatalf("noise gave %d bytes", len(got))
		}
	})
}

// Only canonical bytes decode.
func FuzzDecode(f *testing.F) {
	for seed := range uint64(8) {
		a, _ := randomPair(seed)
		f.Add(must(a.Bytes()))
	}
	m := editMap(rand.New(rand.NewPCG(5, 0)), testMap{})
	f.Add(Index{Sum(m.layout), m.stamps}.Bytes())
	f.Add(m.layout)
	f.Fuzz(func(t *testing.T, data []byte) {
		if z, err := DecodeZone(data); err == nil && len(data) > 0 && !bytes.Equal(must(z.Bytes()), data) {
			t.Error("the zone has other canonical bytes")
		}
		if x, err := DecodeIndex(data); err == nil && !bytes.Equal(x.Bytes(), data) {
			t.Error("the index has other canonical bytes")
		}
		if l, err := DecodeLayout(data); err == nil && checkSize(l.ZoneSize) != nil {
			t.Errorf("a zone size of %d passed", l.ZoneSize)
		}
	})
}
