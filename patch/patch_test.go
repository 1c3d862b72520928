package patch

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

func randomTile(r *rand.Rand) Tile {
	return Tile{
		Tileset: pick[TilesetID](r, 1, 1, 1, 2, 700, math.MaxUint16),
		Flip:    pick[Flip](r, 0, 0, 0, 1, 6, 15),
		Index:   pick(r, 0, r.Uint32N(8), r.Uint32N(8), r.Uint32N(300), r.Uint32(), math.MaxUint32),
	}
}

func randomEntity(r *rand.Rand) Entity {
	e := Entity{
		ID: fmt.Sprint(r.IntN(12)), Layer: LayerID(r.IntN(3)), Type: pick(r, "", "warp", "<é\n\"😀>"),
		X: float64(r.IntN(64)) / 4, Y: pick(r, 3, r.NormFloat64(), 1e21, 1e-7),
	}
	if r.IntN(2) == 0 {
		e.Shape, e.Points, e.Tile = "polygon", []Point{{0, 0}, {1.5, -2}}, randomTile(r)
		e.Props = map[string]any{
			"image": Sum([]byte{byte(r.IntN(4))}).String(), "text": strings.Repeat("ab", r.IntN(40)),
			"nested": map[string]any{"list": []any{nil, true, float64(r.IntN(100))}},
		}
	}
	return e
}

// edit returns a valid zone that differs from z as after some strokes of an editor.
func edit(r *rand.Rand, z *Zone, size int32, strokes int) *Zone {
	if z = must(DecodeZone(must(z.Bytes()))); z.Size != size {
		z = &Zone{Size: size}
	}
	n := int(size)
	paint := func(set func(i int)) {
		x0, y0, side := r.IntN(n), r.IntN(n), pick(r, 1, 3, n)
		if r.IntN(8) == 0 {
			x0, y0 = 0, 0
		}
		for y := y0; y < min(y0+side, n); y++ {
			for x := x0; x < min(x0+side, n); x++ {
				set(y*n + x)
			}
		}
	}
	for range strokes {
		switch r.IntN(9) {
		case 0:
			if z.Solid == nil {
				z.Solid = make([]bool, n*n)
			}
			solid := r.IntN(3) > 0
			paint(func(i int) { z.Solid[i] = solid })
		case 1:
			e := randomEntity(r)
			z.Entities = append(slices.DeleteFunc(z.Entities, func(o Entity) bool { return o.ID == e.ID }), e)
		case 2:
			z.Decals = append(z.Decals, Decal{LayerID(r.IntN(3)), r.Int32N(size), r.Int32N(size), -3, 4, randomTile(r), uint8(r.IntN(256))})
		case 3:
			z.Planes, z.Decals = z.Planes[r.IntN(len(z.Planes)+1)/2:], z.Decals[:len(z.Decals)/2]
			z.Entities = z.Entities[:r.IntN(len(z.Entities)+1)]
		default:
			layer := pick[LayerID](r, 0, 1, 2, math.MaxUint16)
			at := slices.IndexFunc(z.Planes, func(p Plane) bool { return p.Layer == layer })
			if at < 0 {
				at, z.Planes = len(z.Planes), append(z.Planes, Plane{layer, make([]Tile, n*n)})
			}
			brush := []Tile{randomTile(r), {}, randomTile(r), randomTile(r)}[r.IntN(2):]
			brush = brush[:1+r.IntN(len(brush))]
			paint(func(i int) { z.Planes[at].Cells[i] = pick(r, brush...) })
		}
	}
	z.Planes = slices.DeleteFunc(z.Planes, func(p Plane) bool {
		return !slices.ContainsFunc(p.Cells, func(t Tile) bool { return t != Tile{} })
	})
	slices.SortFunc(z.Planes, func(a, b Plane) int { return int(a.Layer) - int(b.Layer) })
	slices.SortStableFunc(z.Decals, func(a, b Decal) int { return int(a.Layer) - int(b.Layer) })
	slices.SortFunc(z.Entities, func(a, b Entity) int { return strings.Compare(a.ID, b.ID) })
	if z.Empty() {
		return &Zone{}
	}
	if !slices.Contains(z.Solid, true) {
		z.Solid = nil
	}
	z.Planes, z.Decals, z.Entities = append([]Plane(nil), z.Planes...), append([]Decal(nil), z.Decals...), append([]Entity(nil), z.Entities...)
	return z
}

func randomPair(seed uint64) (a, b *Zone) {
	r := rand.New(rand.NewPCG(seed, 0))
	size := pick[int32](r, 1, 2, 5, 8, 16, 32)
	a = edit(r, nil, size, r.IntN(30))
	return a, edit(r, a, pick(r, size, size, size, size, size, 7), pick(r, 0, 1, 2, 5, 30))
}

func TestApplyingDiffGivesTheNewZone(t *testing.T) {
	diffs := 0
	for seed := range uint64(600) {
		a, b := randomPair(seed)
		before := must(a.Bytes())
		p := must(Diff(a, b))
		got, err := Apply(a, p)
		if err != nil || !reflect.DeepEqual(got, b) {
			t.Fatalf("seed %d: got %+v, %v; want %+v", seed, got, err, b)
		}
		if whole := must(Diff(nil, b)); len(p) > len(whole) || !IsSnapshot(whole) {
			t.Fatalf("seed %d: the diff has %d bytes and the snapshot %d", seed, len(p), len(whole))
		}
		if !bytes.Equal(before, must(a.Bytes())) {
			t.Fatalf("seed %d: the old zone was changed", seed)
		}
		if (must(a.Hash()) == must(b.Hash())) != reflect.DeepEqual(a, b) {
			t.Fatalf("seed %d: hashes and zones disagree on equality", seed)
		}
		if !IsSnapshot(p) {
			diffs++
		}
	}
	if diffs < 300 {
		t.Errorf("only %d of 600 patches were diffs", diffs)
	}
}

// testMap is a Map with its zones in memory.
type testMap struct {
	layout []byte
	stamps map[Coord]Stamp
	zones  map[Coord][]byte
}

func (m testMap) value() Map {
	return Map{m.layout, m.stamps, func(at Coord) ([]byte, error) { return m.zones[at], nil }}
}

func editMap(r *rand.Rand, old testMap) testMap {
	layout := Layout{ZoneSize: pick[int32](r, 8, 8, 8, 8, 4), Orientation: "orthogonal"}
	for i := range 1 + r.IntN(3) {
		layout.Layers = append(layout.Layers, Layer{ID: LayerID(i), Name: pick(r, "Ground", "Façade"), Kind: "tiles", Opacity: 1})
		layout.Tilesets = append(layout.Tilesets, TilesetRef{TilesetID(i + 1), "town", Sum([]byte{byte(r.IntN(5))}).String()})
	}
	m := testMap{must(layout.Bytes()), map[Coord]Stamp{}, map[Coord][]byte{}}
	for _, at := range []Coord{{0, 0}, {1, 0}, {-3, 2}, {math.MaxInt32, math.MinInt32}, {math.MinInt32, math.MaxInt32}} {
		z := edit(r, must(DecodeZone(old.zones[at])), layout.ZoneSize, r.IntN(3)*4)
		if z.Empty() || r.IntN(8) == 0 {
			continue
		}
		m.zones[at], m.stamps[at] = must(z.Bytes()), old.stamps[at]
		if hash := Sum(m.zones[at]); hash != old.stamps[at].Hash || r.IntN(8) == 0 {
			m.stamps[at] = Stamp{old.stamps[at].Version + pick[uint64](r, 1, 1, 9, 1<<33), hash}
		}
	}
	return m
}

func TestApplyingMapDiffGivesTheNewMap(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var a testMap
	for step := range 200 {
		b := editMap(r, a)
		layout, index, err := ApplyMap(a.value(), must(DiffMap(a.value(), b.value())), func(at Coord, s Stamp, data []byte) error {
			if !bytes.Equal(data, b.zones[at]) || s == a.stamps[at] {
				t.Errorf("step %d: zone %v is wrong, or was sent unchanged", step, at)
			}
			return nil
		})
		want := Index{Sum(b.layout), b.stamps}
		if err != nil || !bytes.Equal(layout, b.layout) || !reflect.DeepEqual(index, want) {
			t.Fatalf("step %d: got %v, %v; want %v", step, index, err, want)
		}
		if got, err := DecodeIndex(want.Bytes()); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("step %d: the index decodes as %v, %v", step, got, err)
		}
		if got, err := ApplyLayout(a.layout, must(DiffLayout(a.layout, b.layout))); err != nil || !bytes.Equal(got, b.layout) {
			t.Fatalf("step %d: the layout became %s, %v", step, got, err)
		}
		a = b
	}
}

func TestInvalidZonesAreRefused(t *testing.T) {
	one := []Tile{{Tileset: 1}}
	tooMany := &Zone{Size: MaxZoneSize, Planes: make([]Plane, maxZoneCells/MaxZoneSize/MaxZoneSize+1)}
	for want, z := range map[string]*Zone{
		"zone size is 257": {Size: 257, Entities: []Entity{{}}},
		"collision has 1":  {Size: 2, Solid: []bool{true}},
		"has not 4 cells":  {Size: 2, Planes: []Plane{{0, one}}},
		"layer 1 is out":   {Size: 1, Planes: []Plane{{1, one}, {1, one}}},
		"no tile":          {Size: 1, Planes: []Plane{{0, []Tile{{Index: 3}}}}},
		"decals are not":   {Size: 1, Decals: []Decal{{Layer: 2}, {Layer: 1}}},
		"repeated":         {Size: 1, Entities: []Entity{{ID: "a"}, {ID: "a"}}},
		"NaN":              {Size: 1, Entities: []Entity{{X: math.NaN()}}},
		"take over":        {Size: 1, Entities: []Entity{{Name: strings.Repeat("a", maxTextBytes)}}},
		"smaller zones":    tooMany,
	} {
		if _, err := z.Bytes(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want an error with %q", err, want)
		}
	}
}

func TestSpellingsOfOneZoneHashAlike(t *testing.T) {
	for name, pair := range map[string][2]*Zone{
		"empty":       {nil, {Size: 2, Solid: make([]bool, 4), Planes: []Plane{{1, make([]Tile, 4)}}}},
		"minus zero":  {{Size: 1, Entities: []Entity{{}}}, {Size: 1, Entities: []Entity{{X: math.Copysign(0, -1)}}}},
		"broken text": {{Size: 1, Entities: []Entity{{Name: "\xff"}}}, {Size: 1, Entities: []Entity{{Name: "\ufffd"}}}},
	} {
		if must(pair[0].Hash()) != must(pair[1].Hash()) {
			t.Errorf("%s: the hashes differ", name)
		}
	}
}

func TestPatchWithExtraBytesIsRefused(t *testing.T) {
	a, b := randomPair(3)
	if _, err := Apply(a, append(must(Diff(a, b)), 0)); err == nil {
		t.Error("a patch with a byte too many was applied")
	}
	if _, err := Apply(a, nil); err == nil {
		t.Error("no bytes at all were applied")
	}
}

func TestLocate(t *testing.T) {
	for _, c := range []struct{ tile, zone, offset int32 }{{0, 0, 0}, {32, 1, 0}, {-1, -1, 31}, {-32, -1, 0}, {-33, -2, 31}} {
		if z, o := Locate(c.tile, 32); z != c.zone || o != c.offset {
			t.Errorf("Locate(%d, 32) = %d, %d; want %d, %d", c.tile, z, o, c.zone, c.offset)
		}
	}
}
