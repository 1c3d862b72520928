package move

import "github.com/everacre/everacre/patch"

// Box is what an entity blocks. Its edges go to the nearest border of a tile, or
// at a precision of 4 to that of a quarter. It covers at least its centre.
type Box struct {
	Centre        Vec
	Width, Height int32
	Class         string // "wall", if the map has no such class
}

// NewBox returns a box of some tiles, up to MaxSize. A side of 0 is one tile.
func NewBox(width, height float64, class string) Box {
	side := func(tiles float64) int32 {
		if tiles == 0 {
			return Unit
		}
		return min(max(Steps(tiles), 0), MaxSize)
	}
	return Box{Width: side(width), Height: side(height), Class: class}
}

// Tiles visits the tiles in which the box can block, at any precision.
func (b *Box) Tiles(visit func(patch.Coord)) {
	left, top := b.Centre.Sub(Vec{X: b.Width / 2, Y: b.Height / 2}).Tile()
	right, bottom := b.Centre.Add(Vec{X: max(b.Width/2-1, 0), Y: max(b.Height/2-1, 0)}).Tile()
	for y := top; y <= bottom; y++ {
		for x := left; x <= right; x++ {
			visit(patch.Coord{X: x, Y: y})
		}
	}
}

// Block returns how the box blocks in a tile.
func (b *Box) Block(tile patch.Coord, rules *patch.Collision) patch.Block {
	shift := unitShift
	if rules.Precision == 4 {
		shift = quarterShift
	}
	// quarters returns those of the tile's four that the box covers along one axis.
	quarters := func(tile, middle, length int32) (from, to int32) {
		round := int32(1) << shift / 2
		if from, to = (middle-length/2+round)>>shift, (middle+length/2+round)>>shift; from >= to {
			from, to = middle>>shift, middle>>shift+1
		}
		return max(from<<(shift-quarterShift)-4*tile, 0), min(to<<(shift-quarterShift)-4*tile, 4)
	}
	left, right := quarters(tile.X, b.Centre.X, b.Width)
	top, bottom := quarters(tile.Y, b.Centre.Y, b.Height)
	var part uint16
	for y := top; y < bottom; y++ {
		for x := left; x < right; x++ {
			part |= 1 << (4*y + x)
		}
	}
	return patch.Part(max(rules.Class(b.Class), 1), part)
}
