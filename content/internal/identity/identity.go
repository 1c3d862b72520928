// Package identity tells which map of a folder is which map of a database, when
// names may have changed.
package identity

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"iter"
	"slices"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

// An Identity is what a map can be known by, apart from its name. It is stored
// as JSON, so its fields and the way that marks are made must stay.
type Identity struct {
	// Key is an LDtk level's iid.
	Key string `json:"key,omitempty"`
	// Own is the hash of the map's own file, or of its own part of one.
	Own    patch.Hash `json:"own,omitzero"`
	Marks  Marks      `json:"marks,omitzero"`
	Sketch Sketch     `json:"sketch,omitzero"`
	// Formerly holds names that it had, so that a builder's word is followed once.
	Formerly []string `json:"formerly,omitempty"`
}

// Marks sum up a map's content, the most telling first. 0 tells nothing.
type Marks [3]uint64

const (
	whole  = iota // tiles, collision and objects
	cast          // what and where the objects are, if any of them lives
	ground        // the tiles
)

// Parse reads what String wrote. Anything else is the zero Identity.
func Parse(text string) (id Identity) {
	if json.Unmarshal([]byte(text), &id) != nil {
		return Identity{}
	}
	return id
}

func (id Identity) String() string {
	text, _ := json.Marshal(id) // strings and integers always encode
	return string(text)
}

// SameFile reports whether the map's own file is as it was for an earlier
// Identity. If that has no hash of the file, the content decides.
func (id Identity) SameFile(earlier Identity) bool {
	if earlier.Own == (patch.Hash{}) {
		return id.Marks[whole] == earlier.Marks[whole]
	}
	return id.Own == earlier.Own
}

// WithFormer returns the Identity with more names that the map has had.
func (id Identity) WithFormer(names ...string) Identity {
	id.Formerly = slices.Compact(slices.Sorted(slices.Values(slices.Concat(id.Formerly, names))))
	return id
}

// Mark sums up a map. Paths, zone size and the ids of layers and tilesets have no
// part in it, so a map has the same marks in its files and in a database.
func Mark(layout *patch.Layout, zones iter.Seq2[patch.Coord, *patch.Zone], rules *world.Rules) (marks Marks, sketch Sketch) {
	var tiles, solids uint64
	var details sketcher
	for at, z := range zones {
		place := func(x, y int32) uint64 {
			return scatter(uint64(uint32(at.X*z.Size+x))<<32 | uint64(uint32(at.Y*z.Size+y)))
		}
		add := func(x, y int32, tile patch.Tile, detail bool) {
			hash := scatter(place(x, y) + uint64(tile.Index)<<8 + uint64(tile.Flip))
			tiles += hash
			if detail {
				details.add(hash)
			}
		}
		for _, plane := range z.Planes {
			for i, tile := range plane.Cells {
				if tile.Tileset != 0 {
					// Plain floors and straight walls would make all maps alike.
					x, y := int32(i)%z.Size, int32(i)/z.Size
					add(x, y, tile, x > 0 && y > 0 && tile != plane.Cells[i-1] && tile != plane.Cells[i-int(z.Size)])
				}
			}
		}
		for _, d := range z.Decals {
			add(d.X, d.Y, d.Tile, true)
		}
		for i, solid := range z.Solid {
			if solid {
				solids += place(int32(i)%z.Size, int32(i)/z.Size)
			}
		}
	}
	var places, props uint64
	for _, o := range rules.Objects {
		places += digest(o.ID, o.Type, o.Name, o.X, o.Y)
		props += digest(o.ID, o.Width, o.Height, o.Props)
	}
	b := layout.Bounds
	bounds := digest(b.X, b.Y, b.Width, b.Height)
	marks[whole] = digest(bounds, tiles, solids, places, props, layout.Props)
	if len(rules.Spawns) > 0 {
		marks[cast] = digest(bounds, places)
	}
	if tiles != 0 {
		marks[ground] = digest(bounds, tiles)
	}
	return marks, details.sketch()
}

// scatter is SplitMix64's step. Sums of it do not depend on the order of cells,
// and cost far less than hashing a large map.
func scatter(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

func digest(values ...any) uint64 {
	hash := patch.Sum(fmt.Appendln(nil, values...))
	return binary.BigEndian.Uint64(hash[:])
}
