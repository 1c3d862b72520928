package cut

import (
	"cmp"
	"maps"
	"slices"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

// A grid holds what blocks in each cell, by zone.
type grid struct {
	zones map[patch.Coord][]patch.Block
	// The zone that was last added to, which is most often the next one too.
	last   []patch.Block
	corner patch.Coord

	shared *grid // if not nil, it gets what is added to cells that block already
}

func newGrid() *grid { return &grid{zones: map[patch.Coord][]patch.Block{}} }

// block adds to a cell of a grid, if it is on the map.
func (c *cutter) block(g *grid, x, y int32, block patch.Block) {
	if b := c.Layout.Bounds; x < b.X || y < b.Y || x >= b.X+b.Width || y >= b.Y+b.Height {
		return
	}
	size := c.s.ZoneSize
	if g.last == nil || uint32(x-g.corner.X) >= uint32(size) || uint32(y-g.corner.Y) >= uint32(size) {
		at, _ := c.locate(x, y)
		if g.zones[at] == nil {
			if !c.afford() {
				return
			}
			g.zones[at] = make([]patch.Block, size*size)
		}
		g.last, g.corner = g.zones[at], patch.Coord{X: at.X * size, Y: at.Y * size}
	}
	cell := &g.last[(y-g.corner.Y)*size+x-g.corner.X]
	if *cell != 0 && g.shared != nil {
		c.block(g.shared, x, y, block)
	}
	*cell |= block
}

func sortedCoords[T any](zones map[patch.Coord]T) []patch.Coord {
	return slices.SortedFunc(maps.Keys(zones), func(a, b patch.Coord) int {
		return cmp.Or(cmp.Compare(a.Y, b.Y), cmp.Compare(a.X, b.X))
	})
}

// rects returns the grid's cells as rectangles that block alike.
func (g *grid) rects(size int32) (rects []world.BlockedRect) {
	for _, at := range sortedCoords(g.zones) {
		above := map[world.BlockedRect]int{} // rects by the run that would extend them
		for y := range size {
			row := g.zones[at][y*size:][:size]
			for x := int32(0); x < size; {
				run := world.BlockedRect{Rect: patch.Rect{X: at.X*size + x, Y: at.Y*size + y, Height: 1}, Block: row[x]}
				for ; x < size && row[x] == run.Block; x++ {
					run.Width++
				}
				if run.Block == 0 {
					continue
				}
				i, ok := above[run]
				if ok {
					rects[i].Height++
				} else {
					i, rects = len(rects), append(rects, run)
				}
				run.Y++
				above[run] = i
			}
		}
	}
	return rects
}

// stops reports whether any of a cell stops an ordinary body.
func (c *cutter) stops(block patch.Block) bool { return block.Classes()&^c.s.Collision.Walkable != 0 }

// blockedAt reports whether a place is in something that stops an ordinary body.
func (c *cutter) blockedAt(p patch.Point) bool {
	at, index := c.locate(floor(p.X), floor(p.Y))
	return slices.ContainsFunc([]*grid{c.solid, c.secret}, func(g *grid) bool {
		return g.zones[at] != nil && c.stops(patch.Whole(g.zones[at][index].At(floor(4*p.X), floor(4*p.Y))))
	})
}

// publishBlocks puts what players may know into the zones, and the rest into the rules.
func (c *cutter) publishBlocks() {
	for at, cells := range c.solid.zones {
		z := c.zone(at)
		for i, block := range cells {
			if c.stops(block) {
				if z.Solid == nil {
					z.Solid = make([]bool, len(cells))
				}
				z.Solid[i] = true
			}
			if block != 0 && block != patch.Wall {
				if z.Blocks == nil {
					z.Blocks = make([]patch.Block, len(cells))
				}
				z.Blocks[i] = block
			}
		}
	}
	for _, r := range c.secret.rects(c.s.ZoneSize) {
		if r.Block == patch.Wall {
			c.Rules.Walls = append(c.Rules.Walls, r.Rect)
		} else {
			c.Rules.Blocks = append(c.Rules.Blocks, r)
		}
	}
}
