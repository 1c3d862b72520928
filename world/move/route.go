package move

import "github.com/everacre/everacre/patch"

// routeHold is for how many ticks a Route keeps a velocity. Aiming anew at
// every tick would make a leg out of each rounding.
const routeHold = 16

// Route is a walk through waypoints. The zero Route has arrived. A copy goes on
// from the same point by itself.
type Route struct {
	waypoints  []Vec
	inQuarters bool // it was searched in quarters of tiles

	// The straight stretch to the first waypoint.
	origin      Vec
	speed       int32
	tick, ticks int64

	velocity Vec
	last     Vec // where the body was a tick ago
}

// Done reports whether the walk is over.
func (r *Route) Done() bool { return len(r.waypoints) == 0 }

// End returns where a walk that is not Done leads.
func (r *Route) End() Vec { return r.waypoints[len(r.waypoints)-1] }

// Bounds returns tiles that hold all the rest of b's walk.
func (r *Route) Bounds(b Body) patch.Rect {
	low, high := b.Position, b.Position
	for _, p := range r.waypoints {
		low, high = Vec{X: min(low.X, p.X), Y: min(low.Y, p.Y)}, Vec{X: max(high.X, p.X), Y: max(high.Y, p.Y)}
	}
	c := grain{shift: unitShift}.under(b.Size+Unit/8, low, high)
	return patch.Rect{X: c.left, Y: c.top, Width: c.right - c.left + 1, Height: c.bottom - c.top + 1}
}

// Open reports whether the rest of b's walk is certainly clear.
func (r *Route) Open(t Terrain, b Body) bool {
	var effort int64
	f, from := b.floor(t), b.Position
	for _, to := range r.waypoints {
		if !f.sees(b.Size, from, to, &effort) {
			return false
		}
		from = to
	}
	return r.Done() || f.fits(b.Size, from)
}

// Next returns b's velocity for the coming tick. A walk that a new wall stops
// is over.
func (r *Route) Next(b Body) Vec {
	stuck := r.velocity != (Vec{}) && b.Position == r.last
	g := grain{shift: unitShift}
	if r.inQuarters {
		g.shift = quarterShift
	}
	nearEnough := int64(min(routeHold/2, g.gauge(b.Size).slack(b.Size))) // a tight body that turns early catches on the corner
	for !r.Done() && (b.Position == r.waypoints[0] || len(r.waypoints) > 1 && b.Position.within(r.waypoints[0], nearEnough)) {
		r.waypoints, r.tick = r.waypoints[1:], r.ticks
	}
	if r.Done() || stuck || b.Speed == 0 {
		*r = Route{}
		return Vec{}
	}
	if r.tick == r.ticks || r.speed != b.Speed {
		rest := r.waypoints[0].Sub(b.Position)
		length := rest.bounded().fineLength() * rest.longestAxis() / rest.bounded().longestAxis()
		pace := int64(b.Speed) * fine
		r.origin, r.speed, r.tick, r.ticks = b.Position, b.Speed, 0, (length+pace-1)/pace
	}
	if r.tick%routeHold == 0 {
		hold := min(routeHold, r.ticks-r.tick)
		target := r.origin.Add(r.waypoints[0].Sub(r.origin).scale(r.tick+hold, r.ticks))
		r.velocity = target.Sub(b.Position).over(int32(hold))
	}
	r.tick++
	r.last = b.Position
	return r.velocity
}
