package world

import (
	"maps"
	"slices"

	"github.com/everacre/everacre/patch"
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
	e := a.spawned[object]
	delete(a.spawned, object)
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
	if a.data.Oldest == 0 || a.instance {
		e.origin = nil
	} else {
		a.putOnShelf(e)
	}
	w.markUnsaved(e, saveAll)
}

func (a *area) putOnShelf(e *Entity) {
	if a.shelf == nil {
		a.shelf = map[string][]*Entity{}
	}
	a.shelf[e.origin.object] = append(a.shelf[e.origin.object], e)
}

// unshelve gives an object that has returned the entity that it had, if there is one.
func (w *World) unshelve(a *area, object *patch.Entity) {
	list := a.shelf[object.ID]
	i := slices.IndexFunc(list, func(e *Entity) bool { return e.origin.shelved.existed && e.isFrom(object) })
	if i < 0 {
		i = slices.IndexFunc(list, func(e *Entity) bool { return !e.origin.shelved.existed })
	}
	if i < 0 {
		return
	}
	e := list[i]
	existed := e.origin.shelved.existed
	a.shelf[object.ID], a.spawned[object.ID], e.origin.shelved = slices.Delete(list, i, i+1), e, shelving{}
	w.markUnsaved(e, saveAll)
	if e.owner != 0 && w.entities[e.owner] == nil {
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
		a.shelf[object] = keep(a.shelf[object], func(e *Entity) bool {
			if e.origin.shelved.revision >= a.data.Oldest {
				return true
			}
			e.origin = nil
			w.markUnsaved(e, saveAll)
			return false
		})
		if len(a.shelf[object]) == 0 {
			delete(a.shelf, object)
		}
	}
}
