package patch

import (
	"bytes"
	"encoding/json"
	"flag"
	"math/rand/v2"
	"os"
	"reflect"
	"testing"
)

var rewriteVectors = flag.Bool("rewrite-vectors", false, "write the vectors anew; only for a new format")

const vectorsFile = "../api/sdk/vectors/patch.json"

// A vector's bytes are base64. Old and New are canonical.
type vector struct {
	Old   []byte `json:"old"`
	Patch []byte `json:"patch"`
	New   []byte `json:"new"`
	Hash  Hash   `json:"hash"`
}

// A mapVector applies to the map that the one before it made.
type mapVector struct {
	Patch []byte `json:"patch"`
	Index []byte `json:"index"`
	Hash  Hash   `json:"hash"`
}

type vectors struct {
	Zones   []vector    `json:"zones"`
	Layouts []vector    `json:"layouts"`
	Maps    []mapVector `json:"maps"`
}

func makeVectors() (v vectors) {
	for seed := range uint64(40) {
		a, b := randomPair(seed)
		v.Zones = append(v.Zones, vector{must(a.Bytes()), must(Diff(a, b)), must(b.Bytes()), must(b.Hash())})
	}
	r := rand.New(rand.NewPCG(7, 0))
	a := testMap{layout: []byte{}}
	for step := range 16 {
		b := editMap(r, a)
		if step < 8 {
			v.Layouts = append(v.Layouts, vector{a.layout, must(DiffLayout(a.layout, b.layout)), b.layout, Sum(b.layout)})
		}
		index := Index{Sum(b.layout), b.stamps}
		v.Maps = append(v.Maps, mapVector{must(DiffMap(a.value(), b.value())), index.Bytes(), index.Hash()})
		a = b
	}
	return v
}

// The vectors freeze what readers do and what is hashed. Writers may improve.
func TestVectors(t *testing.T) {
	if *rewriteVectors {
		if err := os.WriteFile(vectorsFile, append(must(json.MarshalIndent(makeVectors(), "", " ")), '\n'), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	var v vectors
	if err := json.Unmarshal(must(os.ReadFile(vectorsFile)), &v); err != nil || len(v.Zones)*len(v.Layouts)*len(v.Maps) == 0 {
		t.Fatal("no vectors: ", err)
	}
	for i, c := range v.Zones {
		z, err := Apply(must(DecodeZone(c.Old)), c.Patch)
		if err != nil || !bytes.Equal(must(z.Bytes()), c.New) || must(z.Hash()) != c.Hash {
			t.Errorf("zone %d: got %+v, %v", i, z, err)
		}
	}
	for i, c := range v.Layouts {
		got, err := ApplyLayout(c.Old, c.Patch)
		if err != nil || !bytes.Equal(must(must(DecodeLayout(got)).Bytes()), c.New) || Sum(got) != c.Hash {
			t.Errorf("layout %d: got %s, %v", i, got, err)
		}
	}
	m := testMap{zones: map[Coord][]byte{}}
	for i, c := range v.Maps {
		layout, index, err := ApplyMap(m.value(), c.Patch, func(at Coord, _ Stamp, data []byte) error {
			m.zones[at] = data
			return nil
		})
		if err != nil || index.Hash() != c.Hash || !reflect.DeepEqual(index, must(DecodeIndex(c.Index))) {
			t.Fatalf("map %d: got %v, %v", i, index, err)
		}
		m.layout, m.stamps = layout, index.Zones
	}
}
