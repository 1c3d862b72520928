package cut

import (
	"cmp"
	"maps"
	"slices"

	"github.com/everacre/everacre/patch"
)

// A grid is a sparse set of cells, by zone.
type grid struct {
	zones map[patch.Coord][]bool
	// The zone that was last added to, which is most often the next one too.
	last   []bool
	corner patch.Coord

	shared *grid // if not nil, it gets the cells that are added again
}

func newGrid() *grid { return &grid{zones: map[patch.Coord][]bool{}} }

// block adds a cell to a grid, if it is on the map.
func (c *cutter) block(g *grid, x, y int32) {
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
			g.zones[at] = make([]bool, size*size)
		}
		g.last, g.corner = g.zones[at], patch.Coord{X: at.X * size, Y: at.Y * size}
	}
	cell := &g.last[(y-g.corner.Y)*size+x-g.corner.X]
	if *cell && g.shared != nil {
		c.block(g.shared, x, y)
	}
	*cell = true
}

func sortedCoords[T any](zones map[patch.Coord]T) []patch.Coord {
	return slices.SortedFunc(maps.Keys(zones), func(a, b patch.Coord) int {
		return cmp.Or(cmp.Compare(a.Y, b.Y), cmp.Compare(a.X, b.X))
	})
}

// rects returns the grid's cells as rectangles.
func (g *grid) rects(size int32) (rects []patch.Rect) {
	for _, at := range sortedCoords(g.zones) {
		above := map[patch.Rect]int{} // rects by the run that would extend them
		for y := range size {
			row := g.zones[at][y*size:][:size]
			for x := int32(0); x < size; x++ {
				run := patch.Rect{X: at.X*size + x, Y: at.Y*size + y, Height: 1}
				for ; x < size && row[x]; x++ {
					run.Width++
				}
				if run.Width == 0 {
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

func (g *grid) has(at patch.Coord, index int32) bool { return g.zones[at] != nil && g.zones[at][index] }
