package world

import (
	"fmt"
	"time"

	"github.com/everacre/everacre/world/move"
)

// Push moves the entity at a velocity in tiles a second, for up to 5 s, as a knock-back
// does. Walls stop it, but its Speed does not, nor does its player. It ends a walk and
// replaces an earlier push, and a teleport ends it. It does nothing to an entity that
// is carried, or is not in the world.
func (e *Entity) Push(velocity Point, duration time.Duration) {
	const tick = move.TickMillis * time.Millisecond
	if duration < 0 || duration > move.MaxPush*tick {
		panic(fmt.Errorf("a push lasts from 0 to %v, not %v", move.MaxPush*tick, duration))
	}
	s := e.edit()
	if !e.present() || e.isCarried() {
		return
	}
	s.route, s.errand = nil, nil
	s.push = &move.Push{Tick: e.w.tick, Ticks: int64((duration + tick - 1) / tick), Velocity: velocity.PerTick().Limit(move.MaxSpeed)}
}

// Pushed reports whether a push has yet to end.
func (e *Entity) Pushed() bool { return e.push != nil && e.present() && e.w.tick < e.push.End() }

// pushAhead reports whether a push has yet to be played to its end.
func (e *Entity) pushAhead() bool { return e.push != nil && e.motion.tick < e.push.End() }

// pushPlayer plays a tick of a player who is pushed, or is about to be. It does not
// wait for the client's record, so a client gains nothing by silence.
func (w *World) pushPlayer(e *Entity) {
	p, m := e.player, e.motion
	before, velocity := e.body, p.velocity
	switch {
	case e.push.Covers(m.tick):
		before, velocity = e.body.Unbound(), e.push.Velocity
	case m.tick >= p.complete && m.track.Last().Velocity == (move.Vec{}):
		// Until the push, it goes on as others have been drawing it.
		velocity = move.Vec{}
	}
	w.step(e, velocity)
	if !e.pushAhead() {
		// Others would draw it flying on until its next report.
		w.logStop(e, e.body.Position)
	}
	w.followStep(e, before, velocity)
}

// positionAt returns where a player was at a tick that its client has reported. A
// push plays it on past that tick.
func (e *Entity) positionAt(tick int64) move.Vec {
	if e.push != nil && tick < e.push.End() && tick < e.motion.tick {
		return e.motion.track.At(tick)
	}
	return e.body.Position
}
