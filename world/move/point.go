package move

import "math"

// Point is a position in tiles, or a velocity in tiles a second.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
	Z float64 `json:"z,omitempty"`
}

// Add returns p + q.
func (p Point) Add(q Point) Point { return Point{p.X + q.X, p.Y + q.Y, p.Z + q.Z} }

// Sub returns p - q.
func (p Point) Sub(q Point) Point { return Point{p.X - q.X, p.Y - q.Y, p.Z - q.Z} }

// Scale returns p times k.
func (p Point) Scale(k float64) Point { return Point{p.X * k, p.Y * k, p.Z * k} }

// Distance returns the length of the straight line from p to q.
func (p Point) Distance(q Point) float64 {
	d := p.Sub(q)
	return math.Sqrt(d.X*d.X + d.Y*d.Y + d.Z*d.Z)
}

// Vec returns the position nearest to p. An axis that is not a number is 0.
func (p Point) Vec() Vec { return Vec{Steps(p.X), Steps(p.Y), Steps(p.Z)} }

// PerTick returns the velocity nearest to p tiles a second.
func (p Point) PerTick() Vec { return p.Scale(TickMillis / 1000.0).Vec().bounded() }

// Steps converts tiles to the nearest number of steps within MaxCoordinate.
func Steps(tiles float64) int32 {
	if math.IsNaN(tiles) {
		return 0
	}
	return int32(min(max(math.Floor(tiles*Unit+0.5), -MaxCoordinate), MaxCoordinate))
}
