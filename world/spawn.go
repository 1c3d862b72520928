package world

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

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

// Spawn makes an entity, and runs its kind's OnSpawn. If that fails, all that it
// did is undone, even if the caller goes on.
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
// start. Without a name, it is called "Guest" and a number. A name is held to
// the same rules as one that a player chooses.
func (tx *Tx) CreateCharacter(account, name string) (*Entity, error) {
	if account == "" {
		return nil, errors.New("a character needs an account")
	}
	if name != "" {
		var err error
		if name, err = tx.w.options.CleanName(name); err != nil {
			return nil, err
		}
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

func cleanName(name string) (string, error) {
	name = strings.Join(strings.Fields(name), " ")
	if name == "" || utf8.RuneCountInString(name) > 64 || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return "", errors.New("a name needs 1 to 64 characters of UTF-8, and no control character")
	}
	return name, nil
}

// bear brings a new entity into the world.
func (tx *Tx) bear(e *Entity, a *area, at move.Vec) (*Entity, error) {
	w := tx.w
	e.w, e.id = w, w.nextID
	w.nextID++
	if e.behavior == nil {
		e.behavior = w.game.behaviors[e.kind]
	}
	err := tx.attempt(func() error {
		e.journal()
		e.exists, e.body = true, move.Body{Size: move.DefaultSize, Speed: defaultSpeed}
		e.place(a, at)
		if e.behavior == nil || e.behavior.OnSpawn == nil {
			return nil
		}
		return e.behavior.OnSpawn(tx, e)
	})
	if err != nil {
		return nil, err
	}
	return e, nil
}

// spawnObjects gives each of an area's spawning objects its one entity, and
// shelves the entities of objects that are gone.
func (w *World) spawnObjects(a *area) {
	wanted := map[string]bool{}
	for _, id := range a.data.Rules.Spawns {
		if object := a.objects[id]; object != nil {
			wanted[id] = true
			w.followObject(a, object)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(a.spawned)) {
		if !wanted[id] {
			w.shelve(a, id)
		}
	}
	w.pruneShelf(a)
}

// followObject makes an object's entity agree with it.
func (w *World) followObject(a *area, object *patch.Entity) {
	if e := a.spawned[object.ID]; e != nil && e.exists && !e.isFrom(object) {
		w.shelve(a, object.ID)
	}
	if a.spawned[object.ID] == nil {
		w.unshelve(a, object)
	}
	e := a.spawned[object.ID]
	if e == nil {
		w.hook("spawn of "+object.Type, func(tx *Tx) error { return tx.spawnObject(a, object) })
		return
	}
	if secret := a.isSecret(object); e.secret != secret {
		e.secret = secret
		w.markChanged(e)
	}
	if e.exists && e.origin.centre != centre(object) {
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
	from := &origin{area: a, object: object.ID, centre: centre(object)}
	e, err := tx.bear(&Entity{kind: object.Type, name: object.Name, origin: from, secret: a.isSecret(object)}, a, from.centre)
	if err == nil {
		tx.w.later(func() { a.spawned[object.ID] = e })
	}
	return err
}

// centre returns the middle of an object.
func centre(o *patch.Entity) move.Vec {
	return Point{X: o.X, Y: o.Y}.Add(turned(Point{X: o.Width / 2, Y: o.Height / 2}, o.Rotation)).Vec()
}
