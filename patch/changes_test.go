package patch

import (
	"slices"
	"strings"
	"testing"
)

// replay does what a client of the JSON routes would.
func replay(z *Zone, c Changes) *Zone {
	for _, run := range c.Tiles {
		if z.Cells(run.Layer) == nil {
			z.Planes = append(z.Planes, Plane{run.Layer, make([]Tile, z.Size*z.Size)})
		}
		for i := range run.Count {
			z.Cells(run.Layer)[run.Y*z.Size+run.X+i] = run.Tile
		}
	}
	if z.Solid == nil {
		z.Solid = make([]bool, z.Size*z.Size)
	}
	for _, run := range c.Solid {
		for i := range run.Count {
			z.Solid[run.Y*z.Size+run.X+i] = run.Solid
		}
	}
	if z.Blocks == nil {
		z.Blocks = make([]Block, z.Size*z.Size)
	}
	for _, run := range c.Blocks {
		for i := range run.Count {
			z.Blocks[run.Y*z.Size+run.X+i] = run.Block
		}
	}
	if c.Decals != nil {
		z.Decals = c.Decals
	}
	z.Entities = append(slices.DeleteFunc(z.Entities, func(e Entity) bool {
		return slices.Contains(c.Removed, e.ID) || slices.ContainsFunc(c.Entities, func(n Entity) bool { return n.ID == e.ID })
	}), c.Entities...)
	slices.SortFunc(z.Planes, func(a, b Plane) int { return int(a.Layer) - int(b.Layer) })
	slices.SortFunc(z.Entities, func(a, b Entity) int { return strings.Compare(a.ID, b.ID) })
	return z
}

func TestReplayingChangesGivesTheNewZone(t *testing.T) {
	for seed := range uint64(300) {
		a, b := randomPair(seed)
		changes := Compare(a, b)
		if !b.Empty() && a.Size != b.Size {
			a = &Zone{Size: b.Size}
		}
		if must(replay(a, changes).Hash()) != must(b.Hash()) {
			t.Fatalf("seed %d: the changes lead elsewhere", seed)
		}
		if same := Compare(b, b); len(same.Tiles)+len(same.Solid)+len(same.Decals)+len(same.Entities)+len(same.Removed) > 0 {
			t.Fatalf("seed %d: a zone differs from itself", seed)
		}
	}
}
