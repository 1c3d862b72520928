package move

import (
	"math/bits"
	"slices"

	"github.com/everacre/everacre/patch"
)

// maxSlots bounds the table in which Walls finds a zone. Zones share slots only
// on a map that spans more than that.
const maxSlots = 1 << 16

// Walls is the Blocks of a map that is cut into zones. It is blocked by every
// class outside its bounds, and free in zones that it was not given.
type Walls struct {
	bounds    patch.Rect
	collision patch.Collision

	corner       patch.Coord // the first tile of the first zone
	size, across uint32      // the tiles along a zone, and the zones along the map
	shift        int         // size as a power of two, or -1
	slots        []*wallZone
	under        *Walls // has the zones that this lacks
}

// wallZone is as in patch.Zone. Once it is written to, it has only blocks.
type wallZone struct {
	x, y   uint32
	solid  []bool
	blocks []patch.Block
	own    bool
	next   *wallZone // in its slot
}

// NewWalls returns a map with nothing in it.
func NewWalls(bounds patch.Rect, zoneSize int32, collision patch.Collision) *Walls {
	size := max(zoneSize, 1)
	w := &Walls{bounds: bounds, collision: collision, size: uint32(size), shift: -1}
	left, _ := patch.Locate(bounds.X, size)
	top, _ := patch.Locate(bounds.Y, size)
	w.corner = patch.Coord{X: left * size, Y: top * size}
	w.across = uint32(bounds.X+bounds.Width-w.corner.X)/w.size + 1
	down := uint32(bounds.Y+bounds.Height-w.corner.Y)/w.size + 1
	w.slots = make([]*wallZone, 1<<bits.Len64(min(uint64(w.across)*uint64(down), maxSlots)-1))
	if size&(size-1) == 0 {
		w.shift = bits.TrailingZeros32(w.size)
	}
	return w
}

// Layer returns Walls that are like w until they are Set, and share its memory.
// From then on, w must not change.
func (w *Walls) Layer() *Walls {
	layer := *w
	layer.slots, layer.under = make([]*wallZone, len(w.slots)), w
	return &layer
}

// AddZone adds a zone's Solid and Blocks, which it keeps and never writes to.
func (w *Walls) AddZone(at patch.Coord, solid []bool, blocks []patch.Block) {
	if solid != nil || blocks != nil {
		x, y, _ := w.locate(at.X*int32(w.size), at.Y*int32(w.size))
		w.add(&wallZone{x: x, y: y, solid: solid, blocks: blocks})
	}
}

// Collision says how to read the blocks.
func (w *Walls) Collision() *patch.Collision { return &w.collision }

// Solid reports whether any of a tile stops an ordinary body.
func (w *Walls) Solid(x, y int32) bool { return w.Block(x, y).Classes()&^w.collision.Walkable != 0 }

// Block returns what blocks in a tile.
func (w *Walls) Block(x, y int32) patch.Block {
	if !w.holds(x, y) {
		return outside
	}
	zoneX, zoneY, i := w.locate(x, y)
	for ; w != nil; w = w.under {
		if z := w.find(zoneX, zoneY); z != nil {
			return z.block(i)
		}
	}
	return 0
}

// Set changes what blocks in a tile, unless it is outside the map.
func (w *Walls) Set(x, y int32, block patch.Block) {
	if !w.holds(x, y) {
		return
	}
	zoneX, zoneY, i := w.locate(x, y)
	z := w.find(zoneX, zoneY)
	if z == nil {
		z = &wallZone{x: zoneX, y: zoneY}
		for under := w.under; under != nil; under = under.under {
			if old := under.find(zoneX, zoneY); old != nil {
				z.solid, z.blocks = old.solid, old.blocks
				break
			}
		}
		w.add(z)
	}
	if !z.own {
		z.takeCopy(int(w.size * w.size))
	}
	z.blocks[i] = block
}

func (w *Walls) holds(x, y int32) bool {
	return uint32(x-w.bounds.X) < uint32(w.bounds.Width) && uint32(y-w.bounds.Y) < uint32(w.bounds.Height)
}

func (w *Walls) locate(tileX, tileY int32) (zoneX, zoneY, index uint32) {
	x, y := uint32(tileX-w.corner.X), uint32(tileY-w.corner.Y)
	if w.shift >= 0 {
		zoneX, zoneY = x>>(w.shift&31), y>>(w.shift&31)
	} else {
		zoneX, zoneY = x/w.size, y/w.size
	}
	return zoneX, zoneY, (y-zoneY*w.size)*w.size + x - zoneX*w.size
}

func (w *Walls) slot(x, y uint32) **wallZone { return &w.slots[(y*w.across+x)&uint32(len(w.slots)-1)] }

func (w *Walls) add(z *wallZone) {
	slot := w.slot(z.x, z.y)
	z.next, *slot = *slot, z
}

func (w *Walls) find(x, y uint32) *wallZone {
	z := *w.slot(x, y)
	for z != nil && (z.x != x || z.y != y) {
		z = z.next
	}
	return z
}

func (z *wallZone) block(i uint32) patch.Block {
	switch {
	case z.blocks != nil && z.blocks[i] != 0:
		return z.blocks[i]
	case z.solid != nil && z.solid[i]:
		return patch.Wall
	}
	return 0
}

func (z *wallZone) takeCopy(cells int) {
	if z.blocks = slices.Clone(z.blocks); z.blocks == nil {
		z.blocks = make([]patch.Block, cells)
	}
	for i := range z.solid {
		z.blocks[i] = z.block(uint32(i))
	}
	z.solid, z.own = nil, true
}
