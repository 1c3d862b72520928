package model

import (
	"math"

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
