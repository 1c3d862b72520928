package replica

import (
	"math"
	"slices"

	"github.com/everacre/everacre/world/feed"
	"github.com/everacre/everacre/world/move"
)

// memory is for how many ticks legs are kept for replay. No session outlives a
// longer silence.
const memory = 240

// pilot moves the player's own body by the server's rules, and keeps the legs
// that tell the server of it.
type pilot struct {
	terrain  move.Terrain // nil until the map is loaded
	blockers blockers
	body     move.Body
	tick     int64    // at which the body is where it is
	moved    move.Vec // in the tick before that
	heading  move.Vec
	blend    blend
	push     move.Push
	glide    glide

	steer      move.Vec
	route      move.Route
	routeSpeed int32
	pose       move.Pose
	path       path

	epoch  uint32
	legs   []move.Leg // with the velocity asked for, not the one that walls allow
	acked  int64      // the server has the legs before this tick
	unsent bool
}

func tickAt(millis float64) int64 { return int64(math.Floor(millis / move.TickMillis)) }

// step plays the next tick at a velocity.
func (p *pilot) step(velocity move.Vec) {
	if p.terrain == nil {
		velocity = move.Vec{}
	}
	leg := move.Leg{Tick: p.tick, From: p.body.Position, Velocity: velocity, Pose: p.pose}
	before := p.moved
	p.play(velocity)
	// Meeting a wall makes a leg too, so that the server tells others in time.
	if n := len(p.legs); n == 0 || p.moved != before || p.legs[n-1].Velocity != velocity || p.legs[n-1].Pose != p.pose {
		old := 0
		for old+1 < n && p.legs[old+1].Tick < p.tick-memory {
			old++
		}
		p.legs, p.unsent = append(slices.Delete(p.legs, 0, old), leg), true
	}
}

func (p *pilot) play(velocity move.Vec) {
	if p.push.Covers(p.tick) && p.terrain != nil {
		p.moved = p.body.Shove(p.walls(), p.push.Velocity)
	} else {
		p.moved = p.body.Step(p.walls(), velocity)
	}
	if p.moved.X != 0 || p.moved.Y != 0 {
		p.heading = p.moved
	}
	p.tick++
}

// advance plays up to a moment of the server's clock.
func (p *pilot) advance(millis float64) {
	now := tickAt(millis)
	if now-p.tick > memory {
		p.endPath()
		p.tick = now
	}
	if p.path.active {
		p.holdPath(millis)
		return
	}
	for p.tick <= now {
		if p.route.Done() {
			p.step(p.steer.Limit(p.body.Speed))
		} else {
			walker := p.body
			walker.Speed = min(walker.Speed, p.routeSpeed)
			p.step(p.route.Next(walker))
		}
	}
}

func (p *pilot) still() bool {
	if p.path.active {
		return p.moved == move.Vec{} && p.body.Position == p.path.last.Vec()
	}
	return p.moved == move.Vec{}
}

func (p *pilot) unacknowledged() bool {
	return len(p.legs) > 0 && p.legs[len(p.legs)-1].Tick >= p.acked
}

func (p *pilot) acknowledge(epoch uint32, complete int64) {
	if epoch == p.epoch {
		p.acked = max(p.acked, complete)
	}
}

func (p *pilot) input(shown int64) feed.Input {
	first := len(p.legs)
	for first > 0 && p.legs[first-1].Tick >= p.acked {
		first--
	}
	in := feed.Input{Epoch: p.epoch, Complete: p.tick, Position: p.body.Position, Shown: shown, Legs: p.legs[first:]}
	if len(in.Legs) > feed.MaxInputLegs {
		cut := in.Legs[feed.MaxInputLegs]
		in.Complete, in.Position, in.Legs = cut.Tick, cut.From, in.Legs[:feed.MaxInputLegs]
	}
	p.unsent = false
	return in
}

// restart takes the server's word and forgets what the player did since.
func (p *pilot) restart(c feed.Correction, now int64) {
	p.epoch, p.body, p.tick, p.acked = c.Epoch, c.Body, max(c.Tick, now), c.Tick
	p.body.Rest(p.tick - c.Tick)
	p.legs, p.moved, p.blend, p.route, p.path.active = p.legs[:0], move.Vec{}, blend{}, move.Route{}, false
}

// replay takes the server's word and plays the player's newer legs on top.
func (p *pilot) replay(c feed.Correction) {
	end := p.tick
	p.epoch, p.body, p.tick = c.Epoch, c.Body, max(c.Tick, end-memory)
	if c.Tick > end {
		p.path.active = false
	}
	var velocity move.Vec
	for next := 0; p.tick < end; p.play(velocity) {
		for ; next < len(p.legs) && p.legs[next].Tick <= p.tick; next++ {
			if p.terrain != nil {
				velocity = p.legs[next].Velocity
			}
			if p.legs[next].Tick == p.tick {
				p.legs[next].From = p.body.Position
			}
		}
	}
}

// sample returns the player at a moment to which it has advanced.
func (p *pilot) sample(millis float64) move.Sample {
	legs := [1]move.Leg{{Tick: p.tick - 1, From: p.body.Position.Sub(p.moved), Velocity: p.moved, Pose: p.pose}}
	track := move.Track{Legs: legs[:], Heading: p.heading}
	s := track.Play(min(millis, float64(p.tick*move.TickMillis)))
	if p.path.active && !p.path.refused {
		s.Position = p.path.last
	}
	return s
}
