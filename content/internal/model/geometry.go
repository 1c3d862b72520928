package model

import (
	"cmp"
	"math"

	"github.com/everacre/everacre/content/internal/limit"
	"github.com/everacre/everacre/patch"
)

// Unit returns how many of an object's pixels make one tile along each axis.
func Unit(l *patch.Layout) (x, y float64) {
	x, y = float64(l.TileWidth), float64(l.TileHeight)
	switch {
	case l.Orientation == "isometric":
		return y, y
	case l.StaggerAxis == "x":
		return (x + float64(l.HexSide)) / 2, y
	case l.StaggerAxis == "y":
		return x, (y + float64(l.HexSide)) / 2
	}
	return x, y
}

// Rotate turns a point clockwise about the origin. Its result is rounded, so
// that it is the same on every processor.
func Rotate(p patch.Point, degrees float64) patch.Point {
	if degrees == 0 {
		return p
	}
	sin, cos := math.Sincos(math.Mod(degrees, 360) * math.Pi / 180)
	round := func(v float64) float64 { return math.Round(v*4096) / 4096 }
	return patch.Point{X: round(p.X*cos - p.Y*sin), Y: round(p.X*sin + p.Y*cos)}
}

// WholeCells rounds a distance in cells to the nearest whole one, and a half
// toward zero.
func WholeCells(cells float64) int32 {
	return int32(math.Copysign(math.Ceil(min(math.Abs(cells), limit.Coordinate)-.5), cells))
}

// A Grid is how many pixels one step in x, and one in y, moves on screen.
type Grid struct{ X, Y patch.Point }

// GridOf returns a map's grid.
func GridOf(l *patch.Layout) Grid {
	if l.Orientation == "isometric" {
		across, down := float64(l.TileWidth)/2, float64(l.TileHeight)/2
		return Grid{patch.Point{X: across, Y: down}, patch.Point{X: -across, Y: down}}
	}
	width, height := Unit(l)
	return Grid{patch.Point{X: width, Y: float64(l.SkewY)}, patch.Point{X: float64(l.SkewX), Y: height}}
}

// Tiles turns a way in pixels into one in tiles.
func (g Grid) Tiles(x, y float64) patch.Point {
	area := cmp.Or(g.X.X*g.Y.Y-g.X.Y*g.Y.X, 1)
	return patch.Point{X: (g.Y.Y*x-g.Y.X*y)/area + 0, Y: (g.X.X*y-g.X.Y*x)/area + 0} // not -0
}
