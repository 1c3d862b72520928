package patch

import (
	"reflect"
	"slices"
)

// Changes spells out how one zone differs from another, for people and tools.
// Coordinates count from the zone's corner.
type Changes struct {
	Tiles  []TileRun  `json:"tiles,omitempty"`
	Solid  []SolidRun `json:"solid,omitempty"`
	Blocks []BlockRun `json:"blocks,omitempty"`
	// Decals replace all of the old ones, unless nil.
	Decals []Decal `json:"decals,omitzero"`
	// Entities are new or changed. Removed holds the ids of those that are gone.
	Entities []Entity `json:"entities,omitempty"`
	Removed  []string `json:"removed,omitempty"`
}

// Run is Count cells of one row, from X to the right.
type Run struct {
	X     int32 `json:"x"`
	Y     int32 `json:"y"`
	Count int32 `json:"count"`
}

// TileRun is cells of a layer that now hold one tile, or none.
type TileRun struct {
	Layer LayerID `json:"layer"`
	Run
	Tile
}

// SolidRun is cells that now block, or no longer do.
type SolidRun struct {
	Run
	Solid bool `json:"solid"`
}

// BlockRun is cells whose entry in Zone.Blocks has changed.
type BlockRun struct {
	Run
	Block Block `json:"block"`
}

// Compare lists what turns one valid zone into another. If a is nil, or of
// another size than b, it lists all that b holds.
func Compare(a, b *Zone) Changes {
	if b.Empty() {
		b = &Zone{}
	}
	if a.Empty() || b.Size != 0 && a.Size != b.Size {
		a = &Zone{}
	}
	size := max(a.Size, b.Size)

	var c Changes
	var layers []LayerID
	for _, p := range slices.Concat(a.Planes, b.Planes) {
		layers = append(layers, p.Layer)
	}
	slices.Sort(layers)
	for _, layer := range slices.Compact(layers) {
		changedRuns(a.Cells(layer), b.Cells(layer), size, func(r Run, t Tile) { c.Tiles = append(c.Tiles, TileRun{layer, r, t}) })
	}
	changedRuns(a.Solid, b.Solid, size, func(r Run, solid bool) { c.Solid = append(c.Solid, SolidRun{r, solid}) })
	changedRuns(a.Blocks, b.Blocks, size, func(r Run, block Block) { c.Blocks = append(c.Blocks, BlockRun{r, block}) })
	if !slices.Equal(a.Decals, b.Decals) {
		c.Decals = append([]Decal{}, b.Decals...)
	}

	gone := make(map[string]*Entity, len(a.Entities))
	for i := range a.Entities {
		gone[a.Entities[i].ID] = &a.Entities[i]
	}
	for _, e := range b.Entities {
		if !reflect.DeepEqual(gone[e.ID], &e) {
			c.Entities = append(c.Entities, e)
		}
		delete(gone, e.ID)
	}
	for id := range gone {
		c.Removed = append(c.Removed, id)
	}
	slices.Sort(c.Removed)
	return c
}

// Cells returns a layer's tiles in rows, or nil if it has none in this zone.
func (z *Zone) Cells(layer LayerID) []Tile {
	for _, p := range z.Planes {
		if p.Layer == layer {
			return p.Cells
		}
	}
	return nil
}

// changedRuns takes a nil slice as one of zeros.
func changedRuns[T comparable](old, next []T, size int32, found func(Run, T)) {
	if old == nil {
		old = make([]T, size*size)
	}
	if next == nil {
		next = make([]T, size*size)
	}
	for i := int32(0); i < size*size; i++ {
		if old[i] == next[i] {
			continue
		}
		run := Run{i % size, i / size, 1}
		for run.X+run.Count < size && next[i+1] == next[i] && old[i+1] != next[i] {
			run.Count, i = run.Count+1, i+1
		}
		found(run, next[i])
	}
}
