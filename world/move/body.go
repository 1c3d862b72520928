package move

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

	from := b.Position
	parts := (max(abs(v.X), abs(v.Y)) + sweepPart - 1) / sweepPart
	var done Vec
	for i := int64(1); i <= parts; i++ {
		next := v
		if i < parts {
			next = v.scale(i, parts)
		}
		b.Position.X = b.sweep(t, b.Position.X, b.Position.Y, next.X-done.X, false)
		b.Position.Y = b.sweep(t, b.Position.Y, b.Position.X, next.Y-done.Y, true)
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

// sweep moves along one axis by less than a tile. It looks only at the row of
// tiles that the leading edge enters, so a body can walk out of a new wall.
func (b *Body) sweep(t Terrain, along, across, by int32, vertical bool) int32 {
	half := b.Size / 2
	edge := along - half
	if by > 0 {
		edge = along + half - 1
	}
	entered := (edge + by) >> unitShift
	if entered == edge>>unitShift {
		return along + by
	}
	for side := (across - half) >> unitShift; side <= (across+half-1)>>unitShift; side++ {
		x, y := entered, side
		if vertical {
			x, y = side, entered
		}
		if !t.Solid(x, y) {
			continue
		}
		if by > 0 {
			return entered*Unit - half
		}
		return (entered+1)*Unit + half
	}
	return along + by
}

// Fits reports whether the body would touch no wall at position p.
func (b *Body) Fits(t Terrain, p Vec) bool { return b.fitsBetween(t, p, p) }

// fitsBetween reports whether the body fits all over the rectangle from p to q.
func (b *Body) fitsBetween(t Terrain, p, q Vec) bool { return b.tilesUnder(p, q).free(t) }

// tiles is a rectangle that includes its edges.
type tiles struct{ left, top, right, bottom int32 }

func (b *Body) tilesUnder(p, q Vec) tiles {
	half := b.Size / 2
	return tiles{
		left: (min(p.X, q.X) - half) >> unitShift, right: (max(p.X, q.X) + half - 1) >> unitShift,
		top: (min(p.Y, q.Y) - half) >> unitShift, bottom: (max(p.Y, q.Y) + half - 1) >> unitShift,
	}
}

func (r tiles) free(t Terrain) bool {
	for y := r.top; y <= r.bottom; y++ {
		for x := r.left; x <= r.right; x++ {
			if t.Solid(x, y) {
				return false
			}
		}
	}
	return true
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
