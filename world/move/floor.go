package move

import "github.com/everacre/everacre/patch"

// Blocks is a Terrain that knows collision classes, and parts of tiles.
type Blocks interface {
	Terrain
	Block(x, y int32) patch.Block
	Collision() *patch.Collision
}

const (
	// quarterShift is unitShift for a quarter of a tile.
	quarterShift = unitShift - 2

	// outside is what lies beyond a map. It stops a body that passes every class too.
	outside = ^patch.Block(0)
)

// A floor is a terrain as one body meets it, in cells that are tiles or quarters.
type floor struct {
	terrain Terrain
	blocks  Blocks // nil if the terrain is only that
	grain
}

// grain is what tells apart the floors of one terrain.
type grain struct {
	shift  uint8 // a cell's side in steps, as a power of two
	passes patch.Classes
}

func (b *Body) floor(t Terrain) floor {
	f := floor{terrain: t, grain: grain{unitShift, b.Passes}}
	if f.blocks, _ = t.(Blocks); f.blocks != nil && !b.WholeCells && f.blocks.Collision().Precision == 4 {
		f.shift = quarterShift
	}
	return f
}

func (f *floor) solid(x, y int32) bool {
	switch {
	case f.blocks == nil:
		return f.terrain.Solid(x, y)
	case f.shift == unitShift:
		block := f.blocks.Block(x, y)
		return block.Classes()&^f.passes != 0 || block == outside
	}
	block := f.blocks.Block(x>>2, y>>2)
	return block.At(x, y)&^f.passes != 0 || block == outside
}

// solidPart is solid for a quarter, leaving out what fills its whole tile.
func (f *floor) solidPart(x, y int32) bool {
	return (f.blocks.Block(x>>2, y>>2)&^0xff).At(x, y)&^f.passes != 0
}

// cells is a rectangle that includes its edges.
type cells struct{ left, top, right, bottom int32 }

// under returns the cells under a box that is anywhere in the rectangle from p to q.
func (g grain) under(size int32, p, q Vec) cells {
	half := size / 2
	return cells{
		left: (min(p.X, q.X) - half) >> g.shift, right: (max(p.X, q.X) + half - 1) >> g.shift,
		top: (min(p.Y, q.Y) - half) >> g.shift, bottom: (max(p.Y, q.Y) + half - 1) >> g.shift,
	}
}

func (f *floor) free(r cells) bool {
	for y := r.top; y <= r.bottom; y++ {
		for x := r.left; x <= r.right; x++ {
			if f.solid(x, y) {
				return false
			}
		}
	}
	return true
}

func (f *floor) fits(size int32, at Vec) bool { return f.free(f.under(size, at, at)) }

// sweep moves a box along one axis by less than a tile. It looks only at the rows
// that the leading edge enters, so a body can walk out of a new wall.
func (f *floor) sweep(half, along, across, by int32, vertical bool) int32 {
	edge, forward := along-half, int32(-1)
	if by > 0 {
		edge, forward = along+half-1, 1
	}
	for row, last := edge>>f.shift, (edge+by)>>f.shift; row != last; {
		row += forward
		inOwnTile := row<<f.shift>>unitShift == edge>>unitShift
		for side := (across - half) >> f.shift; side <= (across+half-1)>>f.shift; side++ {
			x, y := row, side
			if vertical {
				x, y = side, row
			}
			switch {
			case !f.solid(x, y) || inOwnTile && !f.solidPart(x, y):
			case by > 0:
				return row<<f.shift - half
			default:
				return (row+1)<<f.shift + half
			}
		}
	}
	return along + by
}
