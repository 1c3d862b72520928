package world

import (
	"cmp"
	"slices"
	"time"

	"github.com/everacre/everacre/world/move"
)

const (
	// sightMargin is how much further than Sight an entity must go to be lost.
	sightMargin = move.Unit / 4

	// maxSweep bounds how far beyond Sight an entity may be, and yet be seen for
	// having passed through it during this tick.
	maxSweep = 64 * move.Unit
)

// minds are the entities that are awake.
type minds struct {
	awake    []*Entity
	lastMark uint64 // tells apart the marks of each look
	lookouts lookouts
}

// mind is what an entity with a Behavior has while it is awake.
type mind struct {
	thinkAt int64

	seen       []*Entity
	lookedAt   int64
	lookedFrom move.Vec
	lookedIn   uint32 // an area
}

func (e *Entity) hasAudience() bool {
	return e.listener && e.present() || e.zone != nil && e.zone.listeners > 0
}

func (b *Behavior) thinkTicks() int64 {
	return max(int64(b.ThinkEvery/(move.TickMillis*time.Millisecond)), 1)
}

func (w *World) wake(e *Entity) {
	if b := e.behavior; b != nil && e.mind == nil && (b.Think != nil || b.Sight > 0) && e.hasAudience() {
		// Those that wake together should not all think in the same tick.
		e.mind = &mind{thinkAt: w.tick + int64(e.id)%b.thinkTicks()}
		w.minds.awake = append(w.minds.awake, e)
	}
}

// act lets the entities that are awake look and think.
func (w *World) act() {
	if len(w.minds.awake) == 0 {
		return
	}
	for _, e := range w.news.changed {
		if a, reach := e.area, w.sweep(e); a != nil && (a.sweptAt != w.tick || reach > a.sweep) {
			a.sweep, a.sweptAt = reach, w.tick
		}
	}
	for _, e := range w.minds.awake {
		b := e.behavior
		if b.Sight > 0 {
			w.lookAround(e)
		}
		if b.Think != nil && w.tick >= e.mind.thinkAt && e.hasAudience() {
			e.mind.thinkAt = w.tick + b.thinkTicks()
			_ = w.hookOf("Think of ", e.kind, func(tx *Tx) error { return b.Think(tx, e) })
		}
	}
	w.minds.lookouts.release()
	w.minds.awake = keep(w.minds.awake, func(e *Entity) bool {
		if !e.hasAudience() && len(e.mind.seen) == 0 {
			e.mind = nil
		}
		return e.mind != nil
	})
}

// lookAround runs OnLose and OnSee. An entity that falls asleep loses sight of all.
func (w *World) lookAround(e *Entity) {
	m, b, awake := e.mind, e.behavior, e.hasAudience()
	sight := move.Steps(b.Sight)
	var lost, found []*Entity
	w.minds.lastMark++
	m.seen = keep(m.seen, func(other *Entity) bool {
		if !awake || !other.present() || other.area != e.area || !near(e.body.Position, other.body.Position, sight+sightMargin) {
			lost = append(lost, other)
			return false
		}
		other.mark = w.minds.lastMark
		return true
	})
	if awake {
		moved := m.lookedFrom != e.body.Position || m.lookedIn != e.area.id
		reach := sight
		if e.area.sweptAt == w.tick {
			reach += e.area.sweep
		}
		e.area.eachZoneNear(e.body.Position, reach, func(z *zone) {
			w.unpackZone(z)
			if !moved && z.stirredAt < m.lookedAt {
				return
			}
			elsewhere := len(found)
			w.lookout(z, b.Sees).eachNear(e.body.Position, sight+w.sweep(e), func(other *Entity) {
				if other.mark != w.minds.lastMark && other != e && w.inSight(e, other, sight) {
					found = append(found, other)
				}
			})
			slices.SortFunc(found[elsewhere:], func(a, b *Entity) int { return cmp.Compare(a.zoneSlot, b.zoneSlot) })
		})
		m.lookedAt, m.lookedFrom, m.lookedIn = w.tick, e.body.Position, e.area.id
	} else {
		m.lookedIn = 0
	}
	for _, other := range lost {
		if b.OnLose != nil && e.exists {
			_ = w.hookOf("OnLose of ", e.kind, func(tx *Tx) error { return b.OnLose(tx, e, other) })
		}
	}
	for _, other := range found {
		// An earlier hook may have pocketed either of them, or sent it away.
		if !e.present() || !other.present() || e.area != other.area || !w.inSight(e, other, sight) {
			continue
		}
		m.seen = append(m.seen, other)
		if b.OnSee != nil {
			_ = w.hookOf("OnSee of ", e.kind, func(tx *Tx) error { return b.OnSee(tx, e, other) })
		}
	}
}

func (w *World) inSight(e, other *Entity, sight int32) bool {
	return w.passed(other, e, sight) || w.passed(e, other, sight)
}

// sweep returns how far an entity may have come, if this tick confirmed several
// ticks of its record at once, as it does after a lost packet.
func (w *World) sweep(e *Entity) int32 {
	m := e.motion
	if m == nil || m.sweptAt != w.tick || m.swept < 2 {
		return 0
	}
	return int32(min(m.swept*int64(e.body.Speed)+move.Unit, maxSweep))
}

// passed reports whether a mover is within reach of another entity, or was at
// any of the several ticks of its record that this tick confirmed.
func (w *World) passed(mover, other *Entity, reach int32) bool {
	at, m := other.body.Position, mover.motion
	if near(mover.body.Position, at, reach) {
		return true
	}
	if sweep := w.sweep(mover); sweep == 0 || !near(mover.body.Position, at, reach+sweep) {
		return false
	}
	for back := int64(1); back < m.swept && m.tick-back >= m.track.Legs[0].Tick; back++ {
		if near(m.track.At(m.tick-back), at, reach) {
			return true
		}
	}
	return false
}

func near(a, b move.Vec, steps int32) bool {
	d := a.Sub(b)
	return int64(d.X)*int64(d.X)+int64(d.Y)*int64(d.Y)+int64(d.Z)*int64(d.Z) <= int64(steps)*int64(steps)
}
