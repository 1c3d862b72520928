package world

import (
	"maps"
	"slices"

	"github.com/everacre/everacre/world/move"
)

// CloseInstance ends an instance now, and sends back what came into it. A saved one
// keeps all that is in it, but for its players, who go to its exit.
func (tx *Tx) CloseInstance(name string) {
	switch in := tx.w.atlas.instanceAt(name); {
	case in == nil:
		tx.w.endByLetter(name, false)
	case in.saved:
		for _, e := range in.players() {
			e.place(tx.w.exitOf(in))
		}
		tx.closeSaved(in)
	default:
		tx.DeleteInstance(name)
	}
}

// closeSaved removes what would keep an instance from resting, as a restart would.
func (tx *Tx) closeSaved(in *instance) {
	tx.editInstance(in)
	in.open, in.occupied, in.closeAt = false, false, 0
	for _, e := range in.guests() {
		if e.transient {
			e.Remove()
		}
	}
}

// DeleteInstance ends an instance for good, with all its maps and their edits. From a
// saved one, characters go to its exit, online or not. What a character owns there
// goes to its bag, and all else is removed. For any other, it is CloseInstance.
func (tx *Tx) DeleteInstance(name string) {
	w := tx.w
	in := w.atlas.instanceAt(name)
	if in == nil {
		w.endByLetter(name, true)
		return
	}
	tx.editInstance(in)
	in.ended = true
	w.instances.drop(in)
	tx.onUndo = append(tx.onUndo, func() { w.instances.add(in) })
	if in.saved {
		w.evict(in)
	} else {
		in.sendAway(func(e *Entity) {
			if e.endsWithInstance() {
				e.Remove()
			} else {
				e.goBack()
			}
		})
	}
	for _, a := range in.rooms {
		delete(w.atlas.byName, a.name)
		tx.onUndo = append(tx.onUndo, func() { w.atlas.byName[a.name] = a })
		w.later(func() { w.dropRoom(a) })
	}
}

// sendAway calls send for each guest that is still in the instance by its turn. A carrier
// goes first, and takes along what it carries.
func (in *instance) sendAway(send func(*Entity)) {
	for _, guest := range slices.Backward(in.guests()) {
		for _, e := range slices.Backward(append([]*Entity{guest}, guest.carriers()...)) {
			if e.exists && slices.Contains(in.rooms, e.area) {
				send(e)
			}
		}
	}
}

// evict empties a saved instance.
func (w *World) evict(in *instance) {
	for _, a := range in.rooms {
		w.unpackRoom(a)
		w.entities(a.room.characters)
		w.entities(a.everSpawned()) // their bytes name the room, which is about to lose its name
		for _, at := range a.zonesInOrder() {
			w.unpackZone(a.zones[at])
		}
	}
	exit, at := w.exitOf(in)
	in.sendAway(func(e *Entity) {
		switch {
		case e.account != "":
			e.place(exit, at)
		case e.owner != 0 && !e.transient:
			e.place(nil, move.Vec{})
		default:
			e.Remove()
		}
	})
	for _, e := range w.awayFrom(in) {
		switch s := e.edit(); {
		case e.account != "":
			s.back = &outside{exit.id, at}
		case e.owner != 0:
			s.back = &outside{}
		default:
			s.back = nil
		}
	}
}

// awayFrom returns the entities that would go back to an instance from another.
func (w *World) awayFrom(in *instance) (away []*Entity) {
	for _, a := range w.atlas.instances {
		for _, e := range a.guests {
			if e.back != nil && slices.Contains(in.rooms, w.atlas.byID[e.back.area]) {
				away = append(away, e)
			}
		}
	}
	slices.SortFunc(away, byID)
	return away
}

// exitOf returns where characters go who must leave a saved instance.
func (w *World) exitOf(in *instance) (*area, move.Vec) {
	if a := w.atlas.published(in.exit.Map); a != nil && !a.temporary() && !slices.Contains(in.rooms, a) {
		return a, in.exit.Vec()
	}
	if start := w.atlas.start(); start != nil {
		return start, start.start()
	}
	return w.atlas.named(""), move.Vec{}
}

// dropRoom forgets an area of an instance that has ended.
func (w *World) dropRoom(a *area) {
	if a.temporary() {
		w.keepOrigins(a)
	} else {
		for _, id := range a.everSpawned() {
			if e := w.spawnedBy(id); e != nil {
				w.forgetOrigin(e)
			}
		}
	}
	w.dropEdits(a)
	w.atlas.drop(a)
}

// everSpawned returns the entities that an area's objects remember, shelved ones too.
func (a *area) everSpawned() []ID {
	ids := slices.Sorted(maps.Values(a.spawned))
	for _, object := range slices.Sorted(maps.Keys(a.shelf)) {
		ids = append(ids, a.shelf[object]...)
	}
	return ids
}

// keepOrigins gives what was carried out of a closed instance a copy of its object.
func (w *World) keepOrigins(a *area) {
	for name, id := range a.spawned {
		if e, object := w.directory.unpacked[id], a.objects[name]; e != nil && object != nil {
			kept := *object
			e.origin.kept = &kept
		}
	}
}

// shows reports whether an area is a map, or a copy of it.
func (a *area) shows(source *area) bool {
	return a == source || a != nil && a.instance && a.room.template == source.name
}

// withdrawCopies takes a map from its instances. One that is not saved ends.
func (w *World) withdrawCopies(source *area) {
	for _, a := range w.atlas.instancesOf(source.name) {
		if !a.temporary() {
			w.followTemplate(a, nil)
			continue
		}
		w.hook("closing an instance", func(tx *Tx) error {
			for _, e := range a.room.of.guests() {
				if e.back != nil && !w.atlas.byID[e.back.area].shows(source) { // the others are told when they are rescued
					e.tellWithdrawn(source.name)
				}
			}
			tx.CloseInstance(a.name)
			return nil
		})
	}
}
