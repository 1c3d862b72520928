package world

import (
	"github.com/everacre/everacre/world/feed"
	"github.com/everacre/everacre/world/move"
)

const (
	// stallTicks is the longest gap between two ticks that is not a stall.
	stallTicks = 4

	// maxCatchUp is the most ticks of movement that are played in one go.
	maxCatchUp = 200
)

// movers are the entities that a tick must move.
type movers struct {
	list       []*Entity
	floor      int64 // players' movement before this tick is settled
	graceUntil int64

	// trailing holds the players who were under way when their record ended, by
	// the low bits of that tick. It spans more than maxCatchUp.
	trailing [256][]*Entity
}

func (ms *movers) add(e *Entity) { e.isMoving, ms.list = true, append(ms.list, e) }

// advance raises the floor, and adds the players whose record now trails by the
// whole window, to be stopped.
func (ms *movers) advance(now int64, stalled bool) {
	if stalled {
		// What players sent during a stall may be lost, through no fault of theirs.
		ms.graceUntil = now + feed.Window
	}
	oldFloor := ms.floor
	if now >= ms.graceUntil {
		ms.floor = now - feed.Window
	}
	ms.floor = max(ms.floor, now-maxCatchUp)
	for tick := max(oldFloor, ms.floor-int64(len(ms.trailing))); tick < ms.floor; tick++ {
		waiting := &ms.trailing[uint8(tick)]
		for _, e := range *waiting {
			if !e.isMoving && e.player != nil && e.motion.tick < ms.floor {
				ms.add(e)
			}
		}
		*waiting = emptied(*waiting)
	}
}

// motion is the record of an entity's movement.
type motion struct {
	tick  int64 // at which its body is where it is
	track move.Track

	before move.Leg   // the last leg that clients were told,
	fresh  []move.Leg // and those since

	swept   int64 // how many ticks it was moved on by,
	sweptAt int64 // in this tick of the world
}

// restingTrack is the track of an entity that has not moved since it was loaded.
func restingTrack(s *state) move.Track {
	return move.Track{Legs: []move.Leg{{From: s.body.Position, Pose: s.pose}}}
}

func (w *World) startMotion(e *Entity, from *state) {
	if e.motion == nil {
		e.motion = &motion{tick: w.tick, track: restingTrack(from)}
	}
	if !e.isMoving {
		// While it rested, nothing kept its clock.
		m, now := e.motion, w.tick
		if e.player != nil {
			now = max(m.tick, w.movers.floor)
		}
		e.body.Rest(now - m.tick)
		m.tick = now
		w.movers.add(e)
	}
}

// log adds a leg to the entity's track, unless it says nothing new.
func (w *World) log(e *Entity, from, velocity move.Vec) {
	m := e.motion
	last := &m.track.Legs[len(m.track.Legs)-1]
	if last.Velocity == velocity && last.Pose == e.pose && last.At(m.tick) == from {
		return
	}
	if len(m.fresh) == 0 {
		m.before = *last
	}
	leg := move.Leg{Tick: m.tick, From: from, Velocity: velocity, Pose: e.pose}
	m.fresh = append(m.fresh, leg)
	m.track.Forget(w.tick - feed.Window)
	m.track.Add(leg)
	w.markChanged(e)
}

// settleMotion records what a hook did to an entity's movement.
func (w *World) settleMotion(e *Entity, before *state, placed bool) {
	if !before.exists && e.velocity == (move.Vec{}) && e.route == nil {
		return // a new entity at rest needs no record
	}
	if !before.exists {
		before = &e.state
	}
	w.startMotion(e, before)
	m := e.motion
	if !placed {
		w.log(e, e.body.Position, m.track.Last().Velocity)
		return
	}
	w.halt(e, before.body.Position)
	w.log(e, e.body.Position, move.Vec{})
	if e.area != before.area {
		m.track.Legs = append(m.track.Legs[:0], m.track.Last())
	}
}

// halt stops an entity at its confirmed position, and brings its clock up to now.
func (w *World) halt(e *Entity, at move.Vec) {
	m := e.motion
	w.logStop(e, at)
	e.body.Rest(w.tick - m.tick)
	m.tick = w.tick
}

// logStop ends an entity's last leg, and those of what it carries there.
func (w *World) logStop(e *Entity, at move.Vec) {
	w.log(e, at, move.Vec{})
	if e.haul != nil && at == e.body.Position && !e.isCarried() {
		w.haulAlong(e, e.motion.tick, move.Vec{}, maxCarriers)
	}
}

// step moves an entity for one tick, and reports whether it got anywhere.
func (w *World) step(e *Entity, velocity move.Vec) bool {
	m, from := e.motion, e.body.Position
	var moved move.Vec
	switch {
	case e.area == nil || e.area.terrain == nil:
	case e.push != nil && e.push.Covers(m.tick):
		moved = e.body.Shove(e.walls(), e.push.Velocity)
	default:
		moved = e.body.Step(e.walls(), velocity)
	}
	w.log(e, from, moved)
	m.tick++
	if m.sweptAt != w.tick {
		m.swept, m.sweptAt = 0, w.tick
	}
	m.swept++
	if e.haul != nil {
		w.haulAlong(e, m.tick-1, moved, maxCarriers)
	}
	if moved == (move.Vec{}) {
		return false
	}
	w.noteMove(e)
	return true
}

func (w *World) noteMove(e *Entity) {
	if e.hasBlock {
		w.refileBlocker(e)
	}
	w.rezone(e)
	w.markChanged(e)
	w.markUnsaved(e, savePlacement)
}

func (w *World) moveAll() {
	// Hooks that fire on the way may add to the list.
	for i := 0; i < len(w.movers.list); i++ {
		switch e := w.movers.list[i]; {
		case !e.exists:
		case e.player != nil:
			w.confirm(e)
		case e.account == "":
			w.drive(e)
		}
	}
	w.movers.list = keep(w.movers.list, func(e *Entity) bool {
		m := e.motion
		switch underWay := m.track.Last().Velocity != (move.Vec{}); {
		case !e.present():
			e.isMoving = false
		case e.player == nil:
			e.isMoving = underWay || e.velocity != move.Vec{} || e.route != nil || e.pushAhead()
		case e.pushAhead():
		default:
			// Between two reports of its client, a player costs the tick nothing.
			if e.isMoving = e.player.complete > m.tick; underWay && !e.isMoving {
				w.movers.trailing[uint8(m.tick)] = append(w.movers.trailing[uint8(m.tick)], e)
			}
		}
		return e.isMoving
	})
}

// drive moves an entity that the server steers.
func (w *World) drive(e *Entity) {
	if e.isCarried() {
		e.velocity, e.route = move.Vec{}, nil
		w.ride(e)
		return
	}
	m := e.motion
	for m.tick = max(m.tick, w.tick-maxCatchUp); m.tick < w.tick; {
		if e.push != nil && e.push.Covers(m.tick) {
			w.step(e, move.Vec{})
			continue
		}
		velocity := e.velocity
		if e.route != nil {
			if velocity = e.route.Next(e.body); e.route.Done() {
				e.route = nil
			}
		}
		if !w.step(e, velocity) {
			e.velocity = move.Vec{}
		}
	}
}
