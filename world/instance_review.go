package world

import (
	"slices"
	"sort"

	"github.com/everacre/everacre/world/move"
)

// instanceWait is for how many ticks an instance waits for its first player.
const instanceWait = 60_000 / move.TickMillis

// reviews are the instances that may have to open, close or be packed. A tick looks at
// no others.
type reviews struct {
	now   []*instance
	later []review // earliest first
}

type review struct {
	tick int64
	of   *instance
}

// soon has an instance reviewed at the tick's end.
func (rs *reviews) soon(in *instance) {
	if !in.isInReview {
		in.isInReview, rs.now = true, append(rs.now, in)
	}
}

// by has an instance reviewed at a tick, unless it will be before.
func (rs *reviews) by(tick int64, in *instance) {
	if in.reviewAt == 0 || tick < in.reviewAt {
		i := sort.Search(len(rs.later), func(i int) bool { return rs.later[i].tick > tick })
		in.reviewAt, rs.later = tick, slices.Insert(rs.later, i, review{tick, in})
	}
}

// checkVacancy notes that a player may have come to an area, or left it.
func (w *World) checkVacancy(a *area) {
	if a != nil && a.instance {
		w.instances.reviews.soon(a.room.of)
	}
}

func (w *World) reviewInstances() {
	rs := &w.instances.reviews
	for len(rs.later) > 0 && rs.later[0].tick <= w.tick {
		if due := rs.later[0]; due.of.reviewAt == due.tick {
			due.of.reviewAt = 0
			rs.soon(due.of)
		}
		rs.later[0] = review{}
		rs.later = rs.later[1:]
	}
	due := rs.now
	rs.now = nil
	for _, in := range due {
		in.isInReview = false
		if !in.ended && len(in.rooms) > 0 {
			w.review(in)
		}
	}
}

func (w *World) review(in *instance) {
	occupied := slices.ContainsFunc(in.rooms, func(a *area) bool { return slices.ContainsFunc(a.guests, (*Entity).Online) })
	if occupied {
		in.open, in.stale = true, in.stale || !in.open
	} else if in.occupied {
		in.closeAt = w.tick + in.lingerTicks()
	}
	in.occupied = occupied
	if in.stale {
		w.catchUp(in)
	}
	switch {
	case occupied:
	case in.open && w.tick < in.closeAt:
		w.instances.reviews.by(in.closeAt, in)
	case !in.saved:
		w.hook("closing an instance", func(tx *Tx) error { tx.CloseInstance(in.name()); return nil })
	case in.open || slices.ContainsFunc(in.guests(), func(e *Entity) bool { return e.transient }):
		w.hook("closing an instance", func(tx *Tx) error { tx.closeSaved(in); return nil })
	case !w.packRooms(in):
		w.instances.reviews.by(w.tick+restTicks, in)
	}
}

// catchUp gives an instance that opens the objects that its maps have by now.
func (w *World) catchUp(in *instance) {
	in.stale = false
	for _, a := range in.rooms {
		w.unpackRoom(a)
		if a.terrain != nil {
			w.spawnObjects(a)
		}
	}
}

// guests returns the entities in an instance that do not rest.
func (in *instance) guests() (guests []*Entity) {
	for _, a := range in.rooms {
		guests = append(guests, a.guests...)
	}
	return guests
}

func (in *instance) players() []*Entity { return keep(in.guests(), (*Entity).Online) }
