package world

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world/move"
)

// spawnObjects gives each of an area's spawning objects its one entity, and
// shelves the entities of objects that are gone.
func (w *World) spawnObjects(a *area) {
	if a.ended() {
		return
	}
	wanted := map[string]bool{}
	for _, id := range a.data.Rules.Spawns {
		if object := a.objects[id]; object != nil {
			wanted[id] = true
			w.followObject(a, object)
		}
		if a.ended() {
			return // by a spawn's hook
		}
	}
	for _, id := range slices.Sorted(maps.Keys(a.spawned)) {
		if !wanted[id] {
			w.shelve(a, id)
		}
	}
	w.pruneShelf(a)
}

// ended reports whether an area is of an instance that is gone for good.
func (a *area) ended() bool { return a.instance && a.room.of.ended }

// followObject makes an object's entity agree with it.
func (w *World) followObject(a *area, object *patch.Entity) {
	if e := w.spawnedBy(a.spawned[object.ID]); e != nil && e.exists && !e.isFrom(object) {
		w.shelve(a, object.ID)
	}
	if a.spawned[object.ID] == 0 {
		w.unshelve(a, object)
	}
	if a.spawned[object.ID] == 0 {
		w.hook("spawn of "+object.Type, func(tx *Tx) error { return tx.spawnObject(a, object) })
		return
	}
	e := w.entity(a.spawned[object.ID])
	if e == nil {
		return
	}
	w.followSecrecy(e, a.isSecret(object))
	w.followTile(e, objectTileOf(a, object))
	if e.origin.centre != centre(object) {
		e.origin.centre = centre(object)
		w.markUnsaved(e, saveAll)
		if e.area == a {
			w.hook("moving a spawn", func(*Tx) error { e.place(a, e.origin.centre); return nil })
		}
	}
}

func (e *Entity) isFrom(object *patch.Entity) bool {
	return e.kind == object.Type && e.name == object.Name
}

// isSecret reports whether an object is the server's, by its name or its layer's.
func (t *terrain) isSecret(object *patch.Entity) bool {
	return isSecretName(object.Name) || t.unseen[object.ID]
}

func isSecretName(name string) bool { return strings.HasPrefix(name, "_") }

func (tx *Tx) spawnObject(a *area, object *patch.Entity) error {
	if object.Type == PlayerKind || len(object.Type) > maxLabel || len(object.Name) > maxLabel {
		return fmt.Errorf("object %s of %s cannot spawn: its type is %q, or its type or name is over %d bytes", object.ID, a.name, PlayerKind, maxLabel)
	}
	if a.ended() {
		return nil // an earlier spawn's hook has ended it
	}
	from := &origin{area: a.id, object: object.ID, centre: centre(object)}
	if a.temporary() {
		from.instance = a.name
	}
	e := &Entity{kind: object.Type, name: object.Name, origin: from}
	if a.isSecret(object) {
		e.components = []RawComponent{hiddenByMap}
	}
	if tile := objectTileOf(a, object); tile != nil {
		i, _ := e.find(tileComponent.name)
		e.components = slices.Insert(e.components, i, RawComponent{Name: tileComponent.name, JSON: tile})
	}
	_, err := tx.bear(e, a, from.centre)
	if err == nil {
		tx.w.later(func() { a.spawned[object.ID] = e.id })
	}
	return err
}

// centre returns the middle of an object.
func centre(o *patch.Entity) move.Vec {
	return Point{X: o.X, Y: o.Y}.Add(turned(Point{X: o.Width / 2, Y: o.Height / 2}, o.Rotation)).Vec()
}
