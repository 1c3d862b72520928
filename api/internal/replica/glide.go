package replica

import (
	"github.com/everacre/everacre/world/feed"
	"github.com/everacre/everacre/world/move"
)

const (
	// A glide moves at slowestGlide tiles a second at least, and gains on a player
	// who walks on by glideGain. It gives up glideTicks after the push.
	slowestGlide = 2
	glideGain    = 1.25
	glideTicks   = 20
)

// glide draws a player who is pushed. The push began before its client heard of it,
// so the body jumps, and what is drawn follows that at the push's speed.
type glide struct {
	active bool
	push   move.Push
	at     move.Point
	since  int64
}

// follow returns where to draw a player whose body is at a sample, in a tick.
func (g *glide) follow(now, tick int64, body move.Sample) move.Point {
	speed, over := max(g.push.Velocity.PerSecond().Distance(move.Point{}), slowestGlide), tick >= g.push.End()
	if over {
		speed = max(speed, glideGain*body.Velocity.Distance(move.Point{}))
	}
	reach, gap := speed*float64(max(now-g.since, 0))/1000, g.at.Distance(body.Position)
	g.since = max(g.since, now)
	if gap <= reach || tick > g.push.End()+glideTicks {
		g.at, g.active = body.Position, !over
	} else {
		g.at = g.at.Add(body.Position.Sub(g.at).Scale(reach / gap))
	}
	return g.at
}

// takePush applies a correction that has a push. A new push ends a walk or a recorded path.
func (r *Replica) takePush(now int64, c feed.Correction) {
	p, from := &r.pilot, c.Body.Position.Point()
	if c.Cause.Forgets() {
		p.restart(c, tickAt(r.ServerTime(now)))
	} else {
		from = r.predicted(now).Position
	}
	if c.Push != p.push {
		p.route, p.path.active = move.Route{}, false
	}
	p.push, p.blend, p.glide = c.Push, blend{}, glide{active: true, push: c.Push, at: from, since: now}
	p.replay(c)
}

// Pushed reports whether the server is pushing the player.
func (r *Replica) Pushed(now int64) bool {
	r.predicted(now)
	return r.pilot.glide.active
}
