package world

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

const (
	// maxComponent bounds the JSON of one component, and maxComponents the names
	// and JSON of all of an entity's.
	maxComponent  = 64 << 10
	maxComponents = 256 << 10

	// maxName bounds the name of a component or message.
	maxName = 64
)

// Visibility says who is sent a component.
type Visibility uint8

// Who is sent a component.
const (
	Server   Visibility = iota // no client
	Owner                      // the player who owns the entity, wherever it is
	Everyone                   // all who see the entity, and the groups that it is shared with
	Members                    // its owner, and the groups that it is shared with, wherever they are
)

// Component is a kind of data that entities can have, of Go type T. It is stored
// and sent as JSON, so only T's exported fields count.
type Component[T any] struct {
	name       string
	visibility Visibility
	flat       bool
	get        func(*Entity) T
	set        func(*Entity, T)
}

// The built-in components need no declaring. Every entity has the first two,
// which clients get as movement.
var (
	// Location is Entity.Place and Entity.Teleport, which panics on a failure.
	Location = Component[Place]{name: "location", get: (*Entity).Place, set: func(e *Entity, to Place) { must(e.Teleport(to)) }}

	// Velocity is Entity.Velocity and Entity.Steer.
	Velocity = Component[Point]{name: "velocity", get: (*Entity).Velocity, set: (*Entity).Steer}

	// NoWarps, when true, keeps warps and map edges from moving a player.
	NoWarps = builtIn[bool]("no_warps", Server)
)

// builtIns are the stored components that every game has.
var builtIns = map[string]AnyComponent{}

func builtIn[T any](name string, visibility Visibility) Component[T] {
	c := Component[T]{name: name, visibility: visibility}
	builtIns[name] = c
	return c
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

// NewComponent describes a component. Its name is how it is saved, so it must
// stay the same when T is renamed. Pass it to Game.Declare.
func NewComponent[T any](name string, visibility Visibility) Component[T] {
	must(checkComponentName(name))
	return Component[T]{name: name, visibility: visibility, flat: isFlat(reflect.TypeFor[T]())}
}

func checkComponentName(name string) error {
	if name == "" || len(name) > maxName || name == Location.name || name == Velocity.name {
		return fmt.Errorf("a component cannot be named %.70q: use 1 to %d bytes, other than location and velocity", name, maxName)
	}
	return nil
}

// AnyComponent is a Component of any type.
type AnyComponent interface {
	Name() string
	seenBy() Visibility
	check(json []byte) error
}

// Declare makes components known to the game. A saved component that is not
// declared is kept as the server's.
func (g *Game) Declare(components ...AnyComponent) {
	for _, c := range components {
		register(&g.components, "component", c.Name(), c)
	}
}

func (g *Game) declared(name string) AnyComponent {
	if c := builtIns[name]; c != nil {
		return c
	}
	return g.components[name]
}

// Name returns the component's stable name.
func (c Component[T]) Name() string { return c.name }

func (c Component[T]) seenBy() Visibility      { return c.visibility }
func (c Component[T]) check(data []byte) error { return json.Unmarshal(data, new(T)) }

// Get returns a copy of an entity's component, or the zero T and false. It
// panics if what was saved does not fit T, rather than let it be overwritten.
func (c Component[T]) Get(e *Entity) (value T, ok bool) {
	if c.get != nil {
		return c.get(e), true
	}
	i, ok := e.find(c.name)
	if ok {
		var err error
		if value, err = decode[T](&e.lastRead, e.components[i].JSON, c.flat); err != nil {
			panic(fmt.Errorf("component %q of entity %d does not fit its type; add a migration: %w", c.name, e.id, err))
		}
	}
	return value, ok
}

// Set gives an entity the component, or changes it. It panics if the component
// is not declared, is over 64 KiB as JSON, or holds a Key that is taken.
func (c Component[T]) Set(e *Entity, value T) {
	if c.set != nil {
		c.set(e, value)
		return
	}
	if e.w.game.declared(c.name) == nil {
		panic(fmt.Sprintf("world: component %q is not declared; pass it to Game.Declare", c.name))
	}
	data, err := json.Marshal(value)
	must(err)
	must(e.setComponent(c.name, data))
}

// Remove takes the component from an entity.
func (c Component[T]) Remove(e *Entity) { must(e.setComponent(c.name, nil)) }

// Components returns all of the entity's components as JSON, declared or not.
func (e *Entity) Components() map[string]json.RawMessage {
	all := make(map[string]json.RawMessage, len(e.components))
	for _, c := range e.components {
		all[c.Name] = bytes.Clone(c.JSON)
	}
	return all
}

// SetComponent sets a component from JSON, or removes it if that is nil. A
// declared one must fit its type.
func (e *Entity) SetComponent(name string, value json.RawMessage) error {
	if err := checkComponentName(name); err != nil {
		return err
	}
	if value == nil {
		return e.setComponent(name, nil)
	}
	var compact bytes.Buffer
	err := json.Compact(&compact, value)
	if err == nil {
		err = e.w.game.checkComponent(name, value)
	}
	if err != nil {
		return fmt.Errorf("component %q: %w", name, err)
	}
	return e.setComponent(name, compact.Bytes())
}

// CheckBuiltIn says why some JSON cannot be one of the server's own components, such
// as a timer. It returns nil for the name of any other.
func CheckBuiltIn(name string, value json.RawMessage) error {
	return new(Game).checkComponent(name, value)
}

func (g *Game) checkComponent(name string, value json.RawMessage) (err error) {
	if c := g.declared(name); c != nil {
		err = c.check(value)
	} else if isAppointment(name) {
		_, err = readAppointment(value)
	}
	return err
}

func (e *Entity) find(name string) (int, bool) { return findComponent(e.components, name) }

func findComponent(list []RawComponent, name string) (int, bool) {
	return slices.BinarySearchFunc(list, name, func(c RawComponent, name string) int { return strings.Compare(c.Name, name) })
}

func (e *Entity) setComponent(name string, data []byte) error {
	i, had := e.find(name)
	if !had && data == nil || had && bytes.Equal(e.components[i].JSON, data) {
		return nil
	}
	next := slices.Clone(e.components)
	if had {
		next = slices.Delete(next, i, i+1)
	}
	if data != nil {
		next = slices.Insert(next, i, RawComponent{Name: name, JSON: data})
		total := 0
		for _, c := range next {
			total += len(c.Name) + len(c.JSON)
		}
		if len(data) > maxComponent || total > maxComponents {
			return fmt.Errorf("component %q is too large: one may have %d KiB of JSON, and an entity %d KiB in all", name, maxComponent>>10, maxComponents>>10)
		}
	}
	if name == Blocks.name || name == StoppedBy.name {
		return e.setCollision(name, data, next)
	}
	if err := e.w.indexes.checkKeys(e, name, data); err != nil {
		return err
	}
	e.replaceComponents(next)
	if name == haulComponent.name {
		e.haul = readHaul(next)
	}
	if e.hasBlock {
		e.w.refileBlocker(e) // it may have been picked up or put down
	}
	if name == tiesComponent.name {
		e.w.retie(e)
		for _, other := range e.Cargo() {
			other.showBerth()
		}
	}
	return nil
}

// sameComponents reports whether two lists are one, which they are until a change.
func sameComponents(a, b []RawComponent) bool {
	return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0])
}
