package world

import (
	"math"

	"github.com/everacre/everacre/patch"
)

// box is an upright rectangle on the ground, in tiles.
type box struct{ min, max Point }

func (b box) with(p Point) box {
	return box{Point{X: min(b.min.X, p.X), Y: min(b.min.Y, p.Y)}, Point{X: max(b.max.X, p.X), Y: max(b.max.Y, p.Y)}}
}

func (b box) grown(by float64) box {
	return box{b.min.Sub(Point{X: by, Y: by}), b.max.Add(Point{X: by, Y: by})}
}

func (b box) touches(other box) bool {
	return b.min.X <= other.max.X && other.min.X <= b.max.X && b.min.Y <= other.max.Y && other.min.Y <= b.max.Y
}

// boxOf returns a box that holds an object's shape.
func boxOf(o *patch.Entity) box {
	origin := Point{X: o.X, Y: o.Y}
	b := box{origin, origin}
	for _, corner := range corners(o) {
		b = b.with(origin.Add(turned(pointOf(corner), o.Rotation)))
	}
	return b
}

func corners(o *patch.Entity) []patch.Point {
	if o.Shape == "polygon" {
		return o.Points
	}
	return []patch.Point{{}, {X: o.Width}, {X: o.Width, Y: o.Height}, {Y: o.Height}}
}

func turned(p Point, degrees float64) Point {
	if degrees == 0 {
		return p
	}
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	return Point{X: p.X*cos - p.Y*sin, Y: p.X*sin + p.Y*cos}
}

// local returns a position as seen from an object's own corner and axes.
func local(o *patch.Entity, p Point) Point {
	return turned(Point{X: p.X - o.X, Y: p.Y - o.Y}, -o.Rotation)
}

// contains reports whether a position is inside an object's shape.
func contains(o *patch.Entity, at Point) bool {
	p := local(o, at)
	x, y := p.X, p.Y
	switch o.Shape {
	case "ellipse":
		return math.Hypot(2*x/o.Width-1, 2*y/o.Height-1) < 1
	case "capsule":
		r := min(o.Width, o.Height) / 2
		return math.Hypot(x-min(max(x, r), o.Width-r), y-min(max(y, r), o.Height-r)) < r
	case "polygon":
		inside := false
		for i, a := range o.Points {
			b := o.Points[(i+1)%len(o.Points)]
			if (a.Y > y) != (b.Y > y) && x < a.X+(y-a.Y)*(b.X-a.X)/(b.Y-a.Y) {
				inside = !inside
			}
		}
		return inside
	}
	return x >= 0 && x < o.Width && y >= 0 && y < o.Height
}

// appendCuts appends the fractions of a straight way at which it may cross an
// object's outline. None is missed, and a spare one does no harm.
func appendCuts(cuts []float64, o *patch.Entity, from, to Point) []float64 {
	from = local(o, from)
	way := local(o, to).Sub(from)
	cut := func(fraction float64) {
		if fraction > 0 && fraction < 1 { // which no NaN or infinity is
			cuts = append(cuts, fraction)
		}
	}
	cutEllipse := func(middleX, middleY, radiusX, radiusY float64) {
		x, y := (from.X-middleX)/radiusX, (from.Y-middleY)/radiusY
		dx, dy := way.X/radiusX, way.Y/radiusY
		a, b, c := dx*dx+dy*dy, x*dx+y*dy, x*x+y*y-1
		root := math.Sqrt(b*b - a*c)
		cut((-b - root) / a)
		cut((-b + root) / a)
	}
	switch o.Shape {
	case "ellipse":
		cutEllipse(o.Width/2, o.Height/2, o.Width/2, o.Height/2)
		return cuts
	case "capsule":
		r := min(o.Width, o.Height) / 2
		cutEllipse(r, r, r, r)
		cutEllipse(o.Width-r, o.Height-r, r, r)
	}
	outline := corners(o)
	for i, corner := range outline {
		start := pointOf(corner).Sub(from)
		edge := pointOf(outline[(i+1)%len(outline)]).Sub(pointOf(corner))
		const spare = 1e-6 // so that no way slips through a corner
		if along := cross(start, way) / cross(way, edge); along > -spare && along < 1+spare {
			cut(cross(start, edge) / cross(way, edge))
		}
	}
	return cuts
}

func cross(a, b Point) float64 { return a.X*b.Y - a.Y*b.X }
