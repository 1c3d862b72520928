package move

// routeHold is for how many ticks a Route keeps a velocity. Aiming anew at
// every tick would make a leg out of each rounding.
const routeHold = 16

// Route is a walk through waypoints. The zero Route has arrived. A copy goes on
// from the same point by itself.
type Route struct {
	waypoints []Vec

	// The straight stretch to the first waypoint.
	origin      Vec
	speed       int32
	tick, ticks int64

	velocity Vec
	last     Vec // where the body was a tick ago
}

// Done reports whether the walk is over.
func (r *Route) Done() bool { return len(r.waypoints) == 0 }

// Next returns b's velocity for the coming tick. A walk that a new wall stops
// is over.
func (r *Route) Next(b Body) Vec {
	stuck := r.velocity != (Vec{}) && b.Position == r.last
	nearEnough := int64(min(routeHold/2, b.slack())) // a tight body that turns early catches on the corner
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
