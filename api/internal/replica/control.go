package replica

import (
	"github.com/everacre/everacre/world/feed"
	"github.com/everacre/everacre/world/move"
)

// SetTerrain supplies the walls of the map that the player is on. Until then,
// it stands still.
func (r *Replica) SetTerrain(now int64, t move.Terrain) {
	r.advance(now)
	r.pilot.terrain = t
}

// Terrain returns what SetTerrain supplied for this map, or nil.
func (r *Replica) Terrain() move.Terrain { return r.pilot.terrain }

// Steer sets the player's velocity from the next tick on. It is shortened to
// the allowed speed.
func (r *Replica) Steer(now int64, velocity move.Vec) {
	r.advance(now)
	r.pilot.endPath()
	r.advance(now)
	r.pilot.steer, r.pilot.route = velocity, move.Route{}
}

// WalkTo steers the player round the walls to a position, at up to a speed, and
// reports whether there is a way.
func (r *Replica) WalkTo(now int64, to move.Vec, speed int32) bool {
	if !r.Ready || r.pilot.terrain == nil {
		return false
	}
	r.Steer(now, move.Vec{})
	var found bool
	r.pilot.routeSpeed = max(speed, 0)
	r.pilot.route, found = move.FindPath(r.pilot.walls(), r.pilot.body, to)
	return found
}

// Walking reports whether the player is still on the way that WalkTo found.
func (r *Replica) Walking() bool { return !r.pilot.route.Done() }

// Record adds to the player's path its position at a moment of the server's
// clock, normally ServerTime(now).
func (r *Replica) Record(millis float64, position move.Point) {
	if r.Ready && r.pilot.terrain != nil && tickAt(millis) >= r.pilot.push.End() && millis-float64(r.pilot.tick*move.TickMillis) < memory*move.TickMillis {
		r.pilot.record(millis, position.Vec().Point())
	}
}

// SetPose sets the player's facing and animation.
func (r *Replica) SetPose(now int64, pose move.Pose) {
	r.advance(now)
	r.pilot.pose = pose
}

// Me returns the player as it should be drawn now.
func (r *Replica) Me(now int64) move.Sample {
	return r.aboard(now, r.Entities[r.Self], r.predicted(now))
}

func (r *Replica) predicted(now int64) move.Sample {
	r.advance(now)
	millis := r.ServerTime(now)
	s := r.pilot.sample(millis)
	if g := &r.pilot.glide; g.active {
		s.Position = g.follow(now, tickAt(millis), s)
	} else {
		s.Position = s.Position.Add(r.pilot.blend.at(now))
	}
	return s
}

// Body returns the player's body, and the tick up to which it has been played.
func (r *Replica) Body() (move.Body, int64) { return r.pilot.body, r.pilot.tick }

func (r *Replica) advance(now int64) {
	if r.Ready && r.Closed == 0 {
		r.pilot.advance(r.ServerTime(now))
	}
}

func (r *Replica) correct(now int64, c feed.Correction) {
	p, millis := &r.pilot, r.ServerTime(now)
	if c.Push.Ticks > 0 {
		r.takePush(now, c)
		return
	}
	if c.Cause.Forgets() {
		p.push, p.glide = move.Push{}, glide{}
		p.restart(c, tickAt(millis))
		return
	}
	r.advance(now)
	p.push = move.Push{}
	was := p.sample(millis).Position
	p.replay(c)
	if !p.glide.active {
		p.blend.cover(now, was, p.sample(millis).Position)
	}
}
