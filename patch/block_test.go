package patch

import (
	"reflect"
	"testing"
)

func TestBlocksTravelWithAZoneAsAPlaneThatNoLayoutLists(t *testing.T) {
	jamb := Part(1, 0x1111)
	a := &Zone{Size: 2, Solid: []bool{true, true, false, false}, Blocks: []Block{0, jamb, 0, 0}}
	b := &Zone{Size: 2, Blocks: []Block{0, 0, Whole(4), 0}}
	for _, pair := range [][2]*Zone{{nil, a}, {a, b}, {b, a}} {
		from, to := pair[0], pair[1]
		if got := must(Apply(from, must(Diff(from, to)))); !reflect.DeepEqual(got, to) {
			t.Errorf("got %+v, want %+v", got, to)
		}
		if from != nil && must(replay(must(DecodeZone(must(from.Bytes()))), Compare(from, to)).Hash()) != must(to.Hash()) {
			t.Errorf("the changes do not lead to %+v", to)
		}
	}
	asTiles := &Zone{Size: 2, Solid: a.Solid, Planes: []Plane{{65535, []Tile{{}, {Tileset: 0xb10c, Index: 0x1111_0100}, {}, {}}}}}
	if must(asTiles.Hash()) != must(a.Hash()) {
		t.Error("a reader that knows no blocks would hash another zone")
	}
	if a.Block(0) != Wall || a.Block(1) != jamb || a.Block(2) != 0 || jamb.At(0, 3) != 1 || jamb.At(1, 0) != 0 {
		t.Errorf("the cells are %x, %x and %x", a.Block(0), a.Block(1), a.Block(2))
	}
}
