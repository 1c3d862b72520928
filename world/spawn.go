package world

import (
	"errors"
	"fmt"
	"slices"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world/move"
)

// maxLabel bounds the bytes of an entity's name or kind.
const maxLabel = 1024

// ErrNameTaken reports that another character has a name.
var ErrNameTaken = errors.New("another character has that name")

// Spawn describes an entity to make. Its Kind and Name never change, and all who
// see it get them.
type Spawn struct {
	Kind, Name string
	At         Place

	// Transient entities are never saved.
	Transient bool
}

// Spawn makes an entity, and runs its kind's OnSpawn.
func (tx *Tx) Spawn(s Spawn) (*Entity, error) {
	if s.Kind == PlayerKind || len(s.Kind) > maxLabel || len(s.Name) > maxLabel {
		return nil, fmt.Errorf("an entity's kind and name have at most %d bytes, and the kind %q is for characters", maxLabel, PlayerKind)
	}
	a, err := tx.w.destination(s.At)
	if err != nil {
		return nil, err
	}
	return tx.bear(&Entity{kind: s.Kind, name: s.Name, transient: s.Transient}, a, s.At.Vec())
}

// Listen makes an unseen, transient entity at a place, with a behaviour of its
// own that never sleeps. Remove it to stop listening.
func (tx *Tx) Listen(at Place, b Behavior) (*Entity, error) {
	a, err := tx.w.destination(at)
	if err != nil {
		return nil, err
	}
	return tx.bear(&Entity{kind: "listener", behavior: &b, transient: true, listener: true}, a, at.Vec())
}

// CreateCharacter makes an offline character for an account, at the world's
// start. Without a name, it is called "Guest" and a number.
func (tx *Tx) CreateCharacter(account, name string) (*Entity, error) {
	if account == "" || len(name) > maxLabel {
		return nil, fmt.Errorf("a character needs an account, and a name of at most %d bytes", maxLabel)
	}
	for n := tx.w.nextID; name == ""; n++ {
		if guest := fmt.Sprint("Guest ", n); tx.Character(guest) == nil {
			name = guest
		}
	}
	if tx.Character(name) != nil {
		return nil, ErrNameTaken
	}
	a := tx.w.startArea()
	if a == nil {
		return nil, fmt.Errorf("%w: none is published yet", ErrNoMap)
	}
	return tx.bear(&Entity{kind: PlayerKind, name: name, account: account}, a, a.start())
}

// bear brings a new entity into the world.
func (tx *Tx) bear(e *Entity, a *area, at move.Vec) (*Entity, error) {
	w := tx.w
	e.w, e.id = w, w.nextID
	w.nextID++
	if e.behavior == nil {
		e.behavior = w.game.behaviors[e.kind]
	}
	e.journal()
	e.exists, e.body = true, move.Body{Size: move.DefaultSize, Speed: defaultSpeed}
	e.place(a, at)
	if e.behavior != nil && e.behavior.OnSpawn != nil {
		if err := e.behavior.OnSpawn(tx, e); err != nil {
			e.Remove()
			return nil, err
		}
	}
	return e, nil
}

// spawnObjects gives each of an area's spawning objects its one entity, and
// removes the entities of objects that are gone.
func (w *World) spawnObjects(a *area) {
	wanted := map[string]bool{}
	for _, id := range a.data.Rules.Spawns {
		object, e := a.objects[id], a.spawned[id]
		wanted[id] = object != nil
		switch {
		case object == nil:
		case e == nil || e.exists && (e.kind != object.Type || e.name != object.Name):
			w.dropSpawned(a, id)
			w.hook("spawn of "+object.Type, func(tx *Tx) error { return tx.spawnObject(a, object) })
		case e.exists && e.origin.centre != centre(object):
			e.origin.centre = centre(object)
			w.markUnsaved(e, saveAll)
			if e.area == a {
				w.hook("moving a spawn", func(*Tx) error { e.place(a, e.origin.centre); return nil })
			}
		}
	}
	var gone []string
	for id := range a.spawned {
		if !wanted[id] {
			gone = append(gone, id)
		}
	}
	slices.Sort(gone)
	for _, id := range gone {
		w.dropSpawned(a, id)
	}
}

func (tx *Tx) spawnObject(a *area, object *patch.Entity) error {
	if object.Type == PlayerKind || len(object.Type) > maxLabel || len(object.Name) > maxLabel {
		return fmt.Errorf("object %s of %s cannot spawn: its type is %q, or its type or name is over %d bytes", object.ID, a.name, PlayerKind, maxLabel)
	}
	from := &origin{a, object.ID, centre(object)}
	e, err := tx.bear(&Entity{kind: object.Type, name: object.Name, origin: from}, a, from.centre)
	if err == nil {
		tx.w.later(func() { a.spawned[object.ID] = e })
	}
	return err
}

// dropSpawned removes an object's entity, and the mark that it was spawned.
func (w *World) dropSpawned(a *area, object string) {
	if e := a.spawned[object]; e != nil {
		delete(a.spawned, object)
		w.hook("removing a spawn", func(*Tx) error { e.Remove(); return nil })
		e.origin = nil
		w.markUnsaved(e, saveAll)
	}
}

// centre returns the middle of an object.
func centre(o *patch.Entity) move.Vec {
	return Point{X: o.X, Y: o.Y}.Add(turned(Point{X: o.Width / 2, Y: o.Height / 2}, o.Rotation)).Vec()
}
