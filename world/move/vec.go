// Package move holds the rules of movement that the server and its clients
// share: speed, collision, path compaction, path-finding and playback.
//
// The rules use integers only, and no product exceeds 2^53, so Go and
// JavaScript agree to the bit. Time is counted in ticks of TickMillis.
package move

import "math"

const (
	// Unit is the number of position steps in a tile.
	Unit      = 1 << unitShift
	unitShift = 8

	// TickMillis is the length of a tick.
	TickMillis = 50

	// MaxSpeed is the most steps in a tick along any axis: 2,560 tiles a second.
	MaxSpeed = 1<<15 - 1

	// MaxCoordinate bounds each axis of a position, at about 2 million tiles.
	MaxCoordinate = 1 << 29
)

// Vec is a position in 1/Unit of a tile, or a velocity in those steps for each
// tick. Y grows downward and Z is height.
type Vec struct{ X, Y, Z int32 }

// Add returns v + u.
func (v Vec) Add(u Vec) Vec { return Vec{v.X + u.X, v.Y + u.Y, v.Z + u.Z} }

// Sub returns v - u.
func (v Vec) Sub(u Vec) Vec { return Vec{v.X - u.X, v.Y - u.Y, v.Z - u.Z} }

// Tile returns the tile in which position v lies.
func (v Vec) Tile() (x, y int32) { return v.X >> unitShift, v.Y >> unitShift }

// Point returns position v in tiles.
func (v Vec) Point() Point {
	return Point{float64(v.X) / Unit, float64(v.Y) / Unit, float64(v.Z) / Unit}
}

// PerSecond returns velocity v in tiles a second.
func (v Vec) PerSecond() Point { return v.Point().Scale(1000 / TickMillis) }

// Limit shortens velocity v to at most speed, keeping its direction.
func (v Vec) Limit(speed int32) Vec {
	v = v.bounded()
	if length := v.fineLength(); length > int64(speed)*fine {
		return v.scale(int64(speed)*fine, length)
	}
	return v
}

// bounded shortens v until no axis exceeds MaxSpeed, so that squares are safe.
func (v Vec) bounded() Vec {
	if longest := v.longestAxis(); longest > MaxSpeed {
		return v.scale(MaxSpeed, longest)
	}
	return v
}

func (v Vec) longestAxis() int64 { return max(abs(v.X), abs(v.Y), abs(v.Z)) }

// scale multiplies by a fraction, rounding toward zero.
func (v Vec) scale(num, den int64) Vec {
	return Vec{int32(int64(v.X) * num / den), int32(int64(v.Y) * num / den), int32(int64(v.Z) * num / den)}
}

// over divides by n, rounding halves away from zero.
func (v Vec) over(n int32) Vec {
	round := func(a int32) int32 {
		if a < 0 {
			return (a - n/2) / n
		}
		return (a + n/2) / n
	}
	return Vec{round(v.X), round(v.Y), round(v.Z)}
}

func (v Vec) square() int64 {
	x, y, z := int64(v.X), int64(v.Y), int64(v.Z)
	return x*x + y*y + z*z
}

// within reports whether u is at most distance steps from v.
func (v Vec) within(u Vec, distance int64) bool {
	d := v.Sub(u)
	return d.longestAxis() <= distance && d.square() <= distance*distance
}

// fine is the number of parts of a step in which lengths are measured, so that
// rounding them up costs an honest mover next to nothing.
const fine = 256

// fineLength is the length of a bounded vector in 1/fine steps, rounded up.
func (v Vec) fineLength() int64 {
	n := v.square() * fine * fine
	root := int64(math.Sqrt(float64(n)))
	if root*root < n {
		root++
	}
	return root
}

func abs(a int32) int64 { return max(int64(a), -int64(a)) }
