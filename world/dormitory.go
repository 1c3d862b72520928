package world

import (
	"slices"
	"weak"

	"github.com/everacre/everacre/world/move"
)

// restTicks is for how long an entity must go unused to rest.
const restTicks = 10_000 / move.TickMillis

// maxSearched is how many resting entities a zone may have for one to wake alone.
const maxSearched = 4096

// dormitory holds the entities that nobody can touch soon as their saved bytes:
// offline characters, their bags, and what lies where no player is near. They
// are unpacked at first use, so a hook cannot tell.
type dormitory struct {
	bytes   idTable
	scratch []byte

	// watched holds the unpacked entities that might come to rest. A tick looks at
	// a few, from next on.
	watched []*Entity
	next    int

	// A game may have kept a pointer to an entity that rests. Until the collector
	// says that it has not, unpacking gives that same value.
	held     map[ID]weak.Pointer[Entity]
	heldFrom []ID // oldest first
}

func newDormitory() dormitory {
	return dormitory{bytes: idTable{}, held: map[ID]weak.Pointer[Entity]{}}
}

func (d *dormitory) watch(e *Entity) {
	if !e.transient {
		e.usedAt, e.watchedSlot, d.watched = e.w.tick, int32(len(d.watched)), append(d.watched, e)
	}
}

func (d *dormitory) ignore(e *Entity) {
	if !e.transient {
		last := d.watched[len(d.watched)-1]
		d.watched[e.watchedSlot], last.watchedSlot = last, e.watchedSlot
		d.watched = shortened(d.watched, len(d.watched)-1)
	}
}

// unsavedState is what a resting entity keeps that a restart does not.
type unsavedState struct {
	animation, viewDistance uint8
	disowned                bool
}

const unsavedBytes = 3

func (d *dormitory) put(r *Record, u unsavedState) {
	var flags uint8
	if u.disowned {
		flags |= 1
	}
	d.scratch = r.AppendFields(append(d.scratch[:0], u.animation, u.viewDistance, flags))
	d.bytes.set(r.ID, string(d.scratch))
}

func (d *dormitory) read(id ID) (r Record, u unsavedState) {
	saved, _ := d.bytes.get(id)
	b := []byte(saved)
	r.ID = id
	must(r.ReadFields(b[unsavedBytes:]))
	return r, unsavedState{b[0], b[1], b[2]&1 != 0}
}

// restSome looks at this tick's share of the unpacked entities.
func (w *World) restSome() {
	d := &w.dormitory
	for n := len(d.watched)/restTicks + 1; n > 0 && len(d.watched) > 0; n-- {
		d.next %= len(d.watched)
		switch e := d.watched[d.next]; {
		case e.inUse():
			e.usedAt = w.tick
		case w.tick-e.usedAt >= restTicks:
			w.rest(e)
			continue // another has its slot
		}
		d.next++
	}
	for n := min(len(d.heldFrom)/restTicks+1, len(d.heldFrom)); n > 0; n-- {
		id := d.heldFrom[0]
		if d.heldFrom = d.heldFrom[1:]; d.held[id].Value() != nil {
			d.heldFrom = append(d.heldFrom, id)
		} else {
			delete(d.held, id)
		}
	}
}

// inUse reports whether an entity has, or may soon have, more than its record holds.
func (e *Entity) inUse() bool {
	if e.player != nil || e.isMoving || e.isChanged || e.unsaved != 0 || e.mind != nil || e.Walking() || e.velocity != (move.Vec{}) {
		return true
	}
	if e.area.temporary() || e.origin != nil && e.origin.instance != "" {
		return true
	}
	return e.zone != nil && e.zone.listeners > 0 || e.w.online(e.owner) != nil
}

func (w *World) rest(e *Entity) {
	d, r := &w.dormitory, e.record()
	d.put(&r, unsavedState{e.pose.Animation, uint8(e.viewDistance), e.disowned})
	d.ignore(e)
	d.held[e.id], d.heldFrom = weak.Make(e), append(d.heldFrom, e.id)
	delete(w.directory.unpacked, e.id)
	if z := e.zone; z != nil {
		z.resting = append(z.resting, e.id)
	} else if a := e.indexedInstance; a != nil {
		a.room.characters = append(a.room.characters, e.id)
	}
	e.resting, e.motion, e.body.Spent = true, nil, 0
	w.fileGuest(e)
	w.rezone(e)
	w.news.releaseHandle(e)
	if e.ties != nil {
		w.sightings.file(e, sighting{})
	}
}

// unpack returns nil if no entity with the id rests.
func (w *World) unpack(id ID) *Entity {
	d := &w.dormitory
	if _, rests := d.bytes.get(id); !rests {
		return nil
	}
	e := d.held[id].Value()
	if e == nil {
		r, u := d.read(id)
		e = w.entityOf(r)
		e.pose.Animation, e.viewDistance, e.disowned = u.animation, int32(u.viewDistance), u.disowned
	}
	e.behavior = w.game.behaviors[e.kind] // the game may have been swapped
	w.unpackRoom(e.area)
	d.bytes.remove(id)
	delete(d.held, id)
	e.resting, e.indexed, e.indexedOwner, w.directory.unpacked[id] = false, true, e.owner, e
	d.watch(e)
	w.fileGuest(e)
	if a := e.indexedInstance; a != nil && e.account != "" {
		a.room.characters = without(a.room.characters, id)
	}
	w.refileBlocker(e)
	w.rezone(e)
	e.assumeTold()
	if e.zone != nil {
		w.unlist(e.zone, id)
	}
	return e
}

// unlist keeps a zone's list to those that rest. A heap of them is unpacked whole,
// since searching it for each would take the square of its size.
func (w *World) unlist(z *zone, id ID) {
	if len(z.resting) > maxSearched {
		w.unpackZone(z)
	} else if i := slices.Index(z.resting, id); i >= 0 {
		z.resting = slices.Delete(z.resting, i, i+1)
	}
}

// unpackZone returns all of a zone's entities.
func (w *World) unpackZone(z *zone) []*Entity {
	resting := z.resting
	z.resting = nil
	for _, id := range resting {
		w.unpack(id)
	}
	return z.entities
}
