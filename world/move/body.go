package move

import "github.com/everacre/everacre/patch"

// Terrain says which tiles block movement. It must be solid outside its map.
type Terrain interface {
	Solid(x, y int32) bool
}

const (
	// DefaultSize is the side of a body that was given no other: 0.6 tile.
	DefaultSize = 154

	// MaxSize is the side of the largest body.
	MaxSize = 32 * Unit

	// burst is how far a body may get ahead of its speed, in 1/fine steps.
	burst = Unit / 2 * fine

	// sweepPart is the longest move made along one axis and then the other. It
	// is too short to go round a tile that the straight line would hit.
	sweepPart = Unit / 2
)

// Body is a box on the ground plan, and the limits on its movement.
type Body struct {
	Position   Vec   // of its centre
	Size       int32 // the side of the box, from 2 to MaxSize
	Speed      int32 // the most steps in a tick, on average
	MinZ, MaxZ int32

	// Spent is how far it is ahead of its speed, in 1/256 steps.
	Spent int32

	// Passes are the collision classes that do not stop it. With WholeCells, what
	// is in any part of a tile fills the tile.
	Passes     patch.Classes
	WholeCells bool
}

// Step moves the body for one tick, as far along velocity as its speed and the
// walls allow, and returns how it did move. It slides along what it hits.
func (b *Body) Step(t Terrain, velocity Vec) Vec { return b.Trace(t, velocity, nil) }

// Trace is Step, and calls passed, if not nil, with positions on the body's way.
// They are at most half a tile apart along each axis, and the last is its end.
func (b *Body) Trace(t Terrain, velocity Vec, passed func(Vec)) Vec {
	if velocity == (Vec{}) || b.Speed == 0 {
		b.Rest(1)
		return Vec{}
	}
	v := velocity.bounded()
	spent := int64(b.Spent) + v.fineLength() - int64(b.Speed)*fine
	if spent > burst {
		v = v.Limit(b.Speed)
		spent = int64(b.Spent) + v.fineLength() - int64(b.Speed)*fine
	}
	b.Spent = int32(max(spent, 0))

	from, f := b.Position, b.floor(t)
	parts := (max(abs(v.X), abs(v.Y)) + sweepPart - 1) / sweepPart
	var done Vec
	for i := int64(1); i <= parts; i++ {
		next := v
		if i < parts {
			next = v.scale(i, parts)
		}
		b.Position.X = f.sweep(b.Size/2, b.Position.X, b.Position.Y, next.X-done.X, false)
		b.Position.Y = f.sweep(b.Size/2, b.Position.Y, b.Position.X, next.Y-done.Y, true)
		done = next
		if passed != nil {
			passed(b.Position)
		}
	}
	if v.Z != 0 {
		b.Position.Z = min(max(from.Z+v.Z, b.MinZ), b.MaxZ)
	}
	return b.Position.Sub(from)
}

// Rest is the same as that many Steps with no velocity.
func (b *Body) Rest(ticks int64) {
	b.Spent = int32(max(int64(b.Spent)-min(ticks, Unit)*int64(b.Speed)*fine, 0))
}

// Fits reports whether the body would touch no wall at position p.
func (b *Body) Fits(t Terrain, p Vec) bool {
	f := b.floor(t)
	return f.fits(b.Size, p)
}

// NearestFit returns p if the body fits there, and otherwise the nearest middle
// of a tile at which it does, up to reach tiles away along each axis.
func (b *Body) NearestFit(t Terrain, p Vec, reach int32) (Vec, bool) {
	if b.Fits(t, p) {
		return p, true
	}
	px, py := p.Tile()
	best, bestSquare := p, int64(-1)
	for ring := int32(0); ring <= reach; ring++ {
		// A corner of one ring is further than the sides of the next few.
		if near := int64(ring-1) * Unit; bestSquare >= 0 && near*near > bestSquare {
			break
		}
		for y := -ring; y <= ring; y++ {
			stride := 2 * ring
			if y == -ring || y == ring {
				stride = 1
			}
			for x := -ring; x <= ring; x += stride {
				c := middle(px+x, py+y, p.Z)
				if square := c.Sub(p).square(); (bestSquare < 0 || square < bestSquare) && b.Fits(t, c) {
					best, bestSquare = c, square
				}
			}
		}
	}
	return best, bestSquare >= 0
}

func middle(x, y, z int32) Vec { return Vec{x*Unit + Unit/2, y*Unit + Unit/2, z} }
