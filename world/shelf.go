package world

import (
	"maps"
	"slices"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world/move"
)

// When a builder deletes or renames an object, its entity is removed, but is kept
// on its area's shelf for as long as the map can be rolled back to before that.

// shelving says how an entity came to be on a shelf. The zero value is not on one.
type shelving struct {
	revision uint64 // the first without its object
	existed  bool   // else the game had removed it already, and it stays so
}

// shelve takes an object's entity, or the mark that it was spawned, out of play.
func (w *World) shelve(a *area, object string) {
	e := w.spawnedBy(a.spawned[object])
	delete(a.spawned, object)
	if e == nil {
		return
	}
	e.origin.shelved = shelving{a.data.Revision, e.exists}
	if e.exists {
		// It comes back at rest, and not in an instance that has closed meanwhile.
		w.hook("stopping a spawn", func(*Tx) error {
			if e.back != nil {
				e.goBack()
			}
			e.place(e.area, e.body.Position)
			return nil
		})
		w.hook("removing a spawn", func(*Tx) error { e.Remove(); return nil })
	}
	if a.data.Oldest == 0 || a.temporary() {
		w.forgetOrigin(e)
		return
	}
	a.putOnShelf(e)
	w.markUnsaved(e, saveAll)
}

// forgetOrigin has a removed entity deleted like any other.
func (w *World) forgetOrigin(e *Entity) {
	e.origin = nil
	w.directory.remember(e)
	w.markUnsaved(e, saveAll)
}

func (a *area) putOnShelf(e *Entity) {
	if a.shelf == nil {
		a.shelf = map[string][]ID{}
	}
	a.shelf[e.origin.object] = append(a.shelf[e.origin.object], e.id)
}

// unshelve gives an object that has returned the entity that it had, if there is one.
func (w *World) unshelve(a *area, object *patch.Entity) {
	list, removed := a.shelf[object.ID], w.directory.removed
	i := slices.IndexFunc(list, func(id ID) bool { return removed[id].origin.shelved.existed && removed[id].isFrom(object) })
	if i < 0 {
		i = slices.IndexFunc(list, func(id ID) bool { return !removed[id].origin.shelved.existed })
	}
	if i < 0 {
		return
	}
	e := removed[list[i]]
	existed := e.origin.shelved.existed
	a.shelf[object.ID], a.spawned[object.ID], e.origin.shelved = slices.Delete(list, i, i+1), e.id, shelving{}
	w.markUnsaved(e, saveAll)
	e.behavior = w.game.behaviors[e.kind] // the game may have been swapped
	if e.area != nil && e.area.instance && w.atlas.instanceAt(e.area.name) == nil {
		// Its instance was deleted meanwhile, which leaves only what has an owner.
		e.area, e.body.Position, existed = nil, move.Vec{}, existed && e.owner != 0
	}
	if e.owner != 0 && w.entity(e.owner) == nil {
		// Its owner was deleted meanwhile, and a bag goes with its owner.
		e.owner, existed = 0, existed && e.area != nil
	}
	if existed {
		w.hook("restoring a spawn", func(*Tx) error {
			e.journal()
			e.exists = true
			w.reindex(e)
			return nil
		})
	}
}

// pruneShelf deletes the entities that no kept revision can bring back.
func (w *World) pruneShelf(a *area) {
	for _, object := range slices.Sorted(maps.Keys(a.shelf)) {
		a.shelf[object] = keep(a.shelf[object], func(id ID) bool {
			e := w.directory.removed[id]
			if e.origin.shelved.revision >= a.data.Oldest {
				return true
			}
			w.forgetOrigin(e)
			return false
		})
		if len(a.shelf[object]) == 0 {
			delete(a.shelf, object)
		}
	}
}
