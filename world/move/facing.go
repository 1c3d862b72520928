package move

import "math"

// Facing is a rotation: a quaternion's x, y, z and w, each scaled by 127. The
// zero Facing means "the way that it moves, or last moved".
type Facing [4]int8

// Quaternion returns the Facing nearest to a quaternion of any length.
func Quaternion(x, y, z, w float64) Facing {
	length := math.Sqrt(x*x + y*y + z*z + w*w)
	if !(length > 0) || math.IsInf(length, 0) {
		return Facing{}
	}
	part := func(a float64) int8 { return int8(math.Floor(a/length*127 + 0.5)) }
	return Facing{part(x), part(y), part(z), part(w)}
}

// Toward returns the upright Facing at an angle in radians from the x axis
// toward the y axis: 0 looks right and π/2 looks down.
func Toward(angle float64) Facing { return Quaternion(0, 0, math.Sin(angle/2), math.Cos(angle/2)) }

// Angle returns the angle at which f looks when seen from above, as in Toward.
func (f Facing) Angle() float64 {
	x, y, z, w := float64(f[0]), float64(f[1]), float64(f[2]), float64(f[3])
	return math.Atan2(2*(w*z+x*y), w*w+x*x-y*y-z*z)
}

// Pose is how an entity looks while it moves. Animation means what the game
// says it does.
type Pose struct {
	Facing    Facing
	Animation uint8
}
