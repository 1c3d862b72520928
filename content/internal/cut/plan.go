package cut

import (
	"math"

	"github.com/everacre/everacre/patch"
)

// A plan is a window on the map, with a byte of flags for each cell.
type plan struct {
	patch.Rect
	cells []byte
}

const (
	wall = 1 << iota
	painted
	inWarp
	counted
	searched
)

// floorPlan returns the whole map, or of a huge one the part around a place.
func (c *cutter) floorPlan(around patch.Point) plan {
	const side = 2048
	b, size := c.Layout.Bounds, c.s.ZoneSize
	p := plan{Rect: patch.Rect{Width: min(b.Width, side), Height: min(b.Height, side)}}
	p.X = min(max(floor(around.X)-side/2, b.X), b.X+b.Width-p.Width)
	p.Y = min(max(floor(around.Y)-side/2, b.Y), b.Y+b.Height-p.Height)
	p.cells = make([]byte, p.Width*p.Height)
	flags := make([]byte, size*size)
	first, _ := c.locate(p.X, p.Y)
	last, _ := c.locate(p.X+p.Width-1, p.Y+p.Height-1)
	for at := first; at.Y <= last.Y; at.Y++ {
		for at.X = first.X; at.X <= last.X; at.X++ {
			c.zoneFlags(at, flags)
			for i, flag := range flags {
				p.set(at.X*size+int32(i)%size, at.Y*size+int32(i)/size, flag)
			}
		}
	}
	budget := len(p.cells)
	for _, w := range c.Summary.Warps {
		for y := max(floor(w.Y), p.Y); float64(y) < w.Y+w.Height && y < p.Y+p.Height && budget > 0; y++ {
			for x := max(floor(w.X), p.X); float64(x) < w.X+w.Width && x < p.X+p.Width; x++ {
				p.set(x, y, inWarp)
				budget--
			}
		}
	}
	return p
}

func (c *cutter) zoneFlags(at patch.Coord, flags []byte) {
	clear(flags)
	for _, g := range []*grid{c.solid, c.secret} {
		for i, block := range g.zones[at] {
			if c.stops(block) {
				flags[i] = wall
			}
		}
	}
	if z := c.Zones[at]; z != nil {
		for _, plane := range z.Planes {
			for i, tile := range plane.Cells {
				if tile.Tileset != 0 {
					flags[i] |= painted
				}
			}
		}
	}
}

func (p plan) set(x, y int32, flag byte) {
	if x, y = x-p.X, y-p.Y; x >= 0 && y >= 0 && x < p.Width && y < p.Height {
		p.cells[y*p.Width+x] |= flag
	}
}

func (p plan) middleOf(i int32) patch.Point {
	return patch.Point{X: float64(p.X+i%p.Width) + .5, Y: float64(p.Y+i/p.Width) + .5}
}

func (p plan) nearest(to patch.Point) (best patch.Point, found bool) {
	least := math.Inf(1)
	for i, flags := range p.cells {
		if at := p.middleOf(int32(i)); flags&wall == 0 && squaredDistance(at, to) < least {
			best, least, found = at, squaredDistance(at, to), true
		}
	}
	return best, found
}

func squaredDistance(a, b patch.Point) float64 { return (a.X-b.X)*(a.X-b.X) + (a.Y-b.Y)*(a.Y-b.Y) }

// flood visits, and flags, the free cells that can be walked to from seed.
func (p plan) flood(seed int32, flag byte, visit func(i int32)) {
	p.cells[seed] |= flag
	for queue := []int32{seed}; len(queue) > 0; queue = queue[1:] {
		i := queue[0]
		visit(i)
		x := i % p.Width
		for side, next := range [4]int32{i - 1, i + 1, i - p.Width, i + p.Width} {
			offEdge := side == 0 && x == 0 || side == 1 && x == p.Width-1 || next < 0 || int(next) >= len(p.cells)
			if !offEdge && p.cells[next]&(wall|flag) == 0 {
				p.cells[next] |= flag
				queue = append(queue, next)
			}
		}
	}
}

// openest returns a roomy cell near the middle of the largest open area. The
// blank around a map's walls loses to any area that has a floor.
func (p plan) openest() (best patch.Point, found bool) {
	type area struct {
		seed, size, painted int32
		sum                 patch.Point
	}
	floored := func(a area) bool { return a.size > 0 && 2*a.painted >= a.size }
	var largest area
	for seed := range p.cells {
		if p.cells[seed]&(wall|counted) != 0 {
			continue
		}
		a := area{seed: int32(seed)}
		p.flood(a.seed, counted, func(i int32) {
			at := p.middleOf(i)
			a.size, a.sum.X, a.sum.Y = a.size+1, a.sum.X+at.X, a.sum.Y+at.Y
			a.painted += int32(p.cells[i] & painted / painted)
		})
		if floored(a) && !floored(largest) || floored(a) == floored(largest) && a.size > largest.size {
			largest = a
		}
	}
	if largest.size == 0 {
		return best, false
	}
	middle := patch.Point{X: largest.sum.X / float64(largest.size), Y: largest.sum.Y / float64(largest.size)}
	least := math.Inf(1)
	p.flood(largest.seed, searched, func(i int32) {
		if cost := squaredDistance(p.middleOf(i), middle); cost < least && cost+p.drawbacks(i) < least {
			best, least = p.middleOf(i), cost+p.drawbacks(i)
		}
	})
	return best, true
}

// drawbacks weighs what makes a cell a poor start. Each outweighs any distance.
func (p plan) drawbacks(i int32) (cost float64) {
	if p.cells[i]&inWarp != 0 {
		cost += 1e11
	}
	if p.cells[i]&painted == 0 {
		cost += 1e9
	}
	for y := i/p.Width - 1; y <= i/p.Width+1; y++ {
		for x := i%p.Width - 1; x <= i%p.Width+1; x++ {
			if x < 0 || y < 0 || x >= p.Width || y >= p.Height || p.cells[y*p.Width+x]&(wall|inWarp) != 0 {
				cost += 1e7
			}
		}
	}
	return cost
}
