// Package patch describes zones and the differences between them.
//
// For any valid zones a and b, applying Diff(a, b) to a yields b. Equal zones
// have equal hashes on every platform, so a client can check its copy without
// downloading it again.
//
// A game reads a Layout, its Tilesets and its Zones. The patches, Index and Map
// are for programs that carry maps themselves, as the server and the SDK do.
//
// Nothing here performs I/O or modifies its arguments. Goroutines may share a
// Zone as long as none writes to it.
package patch

import "math/bits"

// Coord names a zone of a map. Zone (0, 0) starts at tile (0, 0).
type Coord struct {
	X int32 `json:"x"`
	Y int32 `json:"y"`
}

// Locate splits a tile coordinate into a zone index and an offset within that
// zone. The size must be positive.
func Locate(tile, size int32) (zone, offset int32) {
	if size > 0 && size&(size-1) == 0 { // a division is slow, and most sizes need none
		return tile >> bits.TrailingZeros32(uint32(size)), tile & (size - 1)
	}
	zone, offset = tile/size, tile%size
	if offset < 0 {
		// Division rounds toward zero, but tile -1 lies in zone -1.
		zone, offset = zone-1, offset+size
	}
	return zone, offset
}

// LayerID names a layer of one map, and outlives renaming and reordering.
type LayerID uint16

// TilesetID names a tileset of one map, and outlives renumbering. It is never 0.
type TilesetID uint16

// Flip says how a tile is mirrored or turned, as in Tiled.
type Flip uint8

// The flips, in the order of the letters "hvdr".
const (
	FlipHorizontal Flip = 1 << iota
	FlipVertical
	FlipDiagonal
	FlipRotate // by 120°, on hexagonal maps
)

// Tile is one picture of a tileset. The zero Tile is an empty cell.
type Tile struct {
	Tileset TilesetID `json:"tileset"`
	Flip    Flip      `json:"flip,omitempty"`
	Index   uint32    `json:"index"`
}

// Zone is a square of a map: all that a player needs to draw it and walk on it.
type Zone struct {
	Size     int32    // tiles along each side
	Planes   []Plane  // by rising Layer; none is wholly empty
	Decals   []Decal  // by rising Layer, then in drawing order
	Solid    []bool   // Size×Size in rows, or nil when nothing blocks
	Entities []Entity // by rising ID; those whose X and Y lie in this zone

	// Blocks is nil, or Size×Size in rows. A cell's is 0 where Solid says it all.
	// Elsewhere Solid says whether any of the cell stops an ordinary body.
	Blocks []Block
}

// Plane is the part of one tile layer that lies in a zone.
type Plane struct {
	Layer LayerID
	Cells []Tile // Size×Size in rows
}

// Decal is a tile that a Plane cannot hold, because it is stacked on another,
// off the grid or see-through. It is drawn over its layer's Plane.
type Decal struct {
	Layer LayerID `json:"layer"`
	// X and Y are the cell, from the zone's corner.
	X int32 `json:"x"`
	Y int32 `json:"y"`
	// DX and DY are pixels from the cell's corner.
	DX           int32 `json:"dx,omitempty"`
	DY           int32 `json:"dy,omitempty"`
	Tile         Tile  `json:"tile"`
	Transparency uint8 `json:"transparency,omitempty"` // 0 is opaque
}
