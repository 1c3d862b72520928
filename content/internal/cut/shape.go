package cut

import (
	"math"
	"slices"

	"github.com/everacre/everacre/content/internal/model"
	"github.com/everacre/everacre/patch"
)

// An outline is any object's shape as points on the map.
type outline struct {
	points []patch.Point
	open   bool // a line, with no inside
	boxy   bool // a rectangle along the axes
}

func outlineOf(e patch.Entity) outline {
	var o outline
	switch {
	case len(e.Points) > 0:
		o = outline{points: slices.Clone(e.Points), open: e.Shape == "polyline"}
	case e.Shape == "ellipse" || e.Shape == "capsule":
		// Four quarter turns, with straight sides between them in a capsule.
		radiusX, radiusY := e.Width/2, e.Height/2
		if e.Shape == "capsule" {
			radiusX, radiusY = min(radiusX, radiusY), min(radiusX, radiusY)
		}
		for quarter, side := range []patch.Point{{X: 1, Y: 1}, {X: -1, Y: 1}, {X: -1, Y: -1}, {X: 1, Y: -1}} {
			for step := range 7 {
				p := model.Rotate(patch.Point{X: 1}, float64(quarter*90+step*15))
				o.points = append(o.points, patch.Point{
					X: e.Width/2 + side.X*(e.Width/2-radiusX) + p.X*radiusX,
					Y: e.Height/2 + side.Y*(e.Height/2-radiusY) + p.Y*radiusY,
				})
			}
		}
	default:
		o.points = []patch.Point{{}, {X: e.Width}, {X: e.Width, Y: e.Height}, {Y: e.Height}}
		o.boxy = math.Mod(e.Rotation, 90) == 0
	}
	for i, p := range o.points {
		p = model.Rotate(p, e.Rotation)
		o.points[i] = patch.Point{X: e.X + p.X, Y: e.Y + p.Y}
	}
	return o
}

func (o outline) corners() (low, high patch.Point) {
	low, high = o.points[0], o.points[0]
	for _, p := range o.points {
		low, high = patch.Point{X: min(low.X, p.X), Y: min(low.Y, p.Y)}, patch.Point{X: max(high.X, p.X), Y: max(high.Y, p.Y)}
	}
	return low, high
}

func (o outline) middle() patch.Point {
	low, high := o.corners()
	return patch.Point{X: (low.X + high.X) / 2, Y: (low.Y + high.Y) / 2}
}

// margin is how far a shape may stray into a cell without blocking it, so that
// a wall drawn a pixel too wide does not close a door.
const margin = 0.25

// span returns the cells from low to high along one axis: at least one.
func span(low, high float64) (first, last int32) {
	first, last = floor(low+margin), -floor(margin-high)-1
	if first > last {
		first = floor((low + high) / 2)
		last = first
	}
	return first, last
}

// cover calls block with runs, which may overlap, of the cells of within that an
// outline blocks. So many of those cells make a tile.
func (c *cutter) cover(o outline, within patch.Rect, inTile int, block func(first, last, y int32)) {
	run := func(first, last, y int32) {
		first, last = max(first, within.X), min(last, within.X+within.Width-1)
		if y >= within.Y && y < within.Y+within.Height && first <= last && c.spend(int(last-first)/inTile+1) {
			block(first, last, y)
		}
	}
	low, high := o.corners()
	top, bottom := span(low.Y, high.Y)
	top, bottom = max(top, within.Y), min(bottom, within.Y+within.Height-1)
	switch {
	case o.open:
		c.coverLine(o.points, run)
	case o.boxy:
		left, right := span(low.X, high.X)
		for y := top; y <= bottom && c.spend(1); y++ {
			run(left, right, y)
		}
	default:
		// Three lines through each row find thin parts that one would miss.
		for y := top; y <= bottom && c.spend(3*len(o.points)); y++ {
			for _, part := range []float64{margin + 0.01, 0.5, 0.99 - margin} {
				line := float64(y) + part
				if high.Y-low.Y < 1 {
					line = low.Y + (high.Y-low.Y)*part
				}
				for xs := o.crossings(line); len(xs) > 1; xs = xs[2:] {
					left, right := span(xs[0], xs[1])
					run(left, right, y)
				}
			}
		}
	}
}

// crossings returns where a horizontal line meets the outline, from the left.
func (o outline) crossings(y float64) (xs []float64) {
	for i, a := range o.points {
		if b := o.points[(i+1)%len(o.points)]; (a.Y <= y) != (b.Y <= y) {
			xs = append(xs, a.X+(y-a.Y)/(b.Y-a.Y)*(b.X-a.X))
		}
	}
	slices.Sort(xs)
	return xs
}

// coverLine blocks the cells that a line passes through. Along a border between
// cells it blocks those to the right or below.
func (c *cutter) coverLine(points []patch.Point, run func(first, last, y int32)) {
	for i, b := range points[1:] {
		a := points[i]
		steps := int(min(4*max(math.Abs(b.X-a.X), math.Abs(b.Y-a.Y)), 1<<30)) + 1
		if !c.spend(steps) {
			return
		}
		for step := range steps {
			part := (float64(step) + .5) / float64(steps)
			x := floor(a.X + (b.X-a.X)*part)
			run(x, x, floor(a.Y+(b.Y-a.Y)*part))
		}
	}
}
