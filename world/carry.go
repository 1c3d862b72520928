package world

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/everacre/everacre/world/move"
)

const (
	maxCargo    = 1000 // entities that one carries itself
	maxCarriers = 8    // in a chain, each of which carries the next
	maxOffset   = 64   // tiles from a carrier
)

// haul is what an entity carries, and what carries it. A link counts only if both
// ends name each other, so one that is lost, as a transient boat is, binds nobody.
type haul struct {
	berth
	Cargo []ID `json:"cargo,omitempty"`
}

// berth is where an entity is carried.
type berth struct {
	By     ID    `json:"by,omitempty"`
	Offset Point `json:"offset,omitzero"`
}

var (
	haulComponent = builtIn[haul]("everacre.haul", Server)

	// carriedComponent lets clients draw an entity with its carrier, unless that is hidden.
	carriedComponent = builtIn[berth]("everacre.carried", Everyone)
)

// UnmarshalJSON holds what admins and migrations write to the rules of hooks.
func (h *haul) UnmarshalJSON(data []byte) error {
	type fields haul
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode((*fields)(h)); err != nil {
		return err
	}
	h.Cargo = sortedSet(h.Cargo)
	return h.check()
}

func (h *haul) check() error {
	if len(h.Cargo) > maxCargo {
		return fmt.Errorf("an entity can carry at most %d others", maxCargo)
	}
	if within := h.Offset.Distance(Point{}) <= maxOffset; !within {
		return fmt.Errorf("an entity can be carried at most %d tiles from its carrier", maxOffset)
	}
	return nil
}

// readHaul returns nil for components that hold none, or a damaged one.
func readHaul(components []RawComponent) *haul {
	i, has := findComponent(components, haulComponent.name)
	if !has {
		return nil
	}
	h := &haul{}
	if h.UnmarshalJSON(components[i].JSON) != nil {
		return nil
	}
	return h
}

// Carry puts another entity at an offset from this one, and takes it along from then
// on: over walls, through warps and teleports, and across restarts. The other cannot
// move or be pushed meanwhile. The one that steers is the carrier, so a boat carries
// its passengers, and a player its mount.
//
// It fails if this entity is not in the world, or if the other carries it.
func (e *Entity) Carry(other *Entity, offset Point) error {
	carriers := e.carriers()
	switch {
	case !e.present() || slices.ContainsFunc(carriers, (*Entity).isOfflineCharacter):
		return errors.New("a carrier must be on a map, and online if it is a character")
	case other == e || slices.Contains(carriers, other):
		return errors.New("an entity cannot carry itself, or one that carries it")
	case len(carriers)+1+other.cargoDepth(maxCarriers) > maxCarriers:
		panic(fmt.Errorf("a chain of entities that carry each other has at most %d carriers", maxCarriers))
	}
	other.unlink()
	e.editHaul(func(h *haul) { h.Cargo = append(idsOf(e.Cargo()), other.id) })
	other.editHaul(func(h *haul) { h.berth = berth{e.id, offset.Vec().Point()} })
	other.showBerth()
	other.putAt(e.area, e.body.Position.Add(offset.Vec()))
	other.placeCargo(maxCarriers)
	return nil
}

// Drop sets down an entity that this one carries, where it is. A character in a wall
// goes to the nearest free tile. To set one down elsewhere, Teleport it.
func (e *Entity) Drop(other *Entity) {
	if other.Carrier() == e {
		other.unlink()
		other.place(other.area, other.body.Position)
	}
}

// Carrier returns the entity that carries this one, or nil.
func (e *Entity) Carrier() *Entity {
	if e.haul == nil || e.haul.By == 0 {
		return nil
	}
	if carrier := e.w.entity(e.haul.By); carrier != nil && carrier.haul != nil && slices.Contains(carrier.haul.Cargo, e.id) {
		return carrier
	}
	return nil
}

// Cargo returns the entities that this one carries itself, oldest first.
func (e *Entity) Cargo() []*Entity {
	if e.haul == nil {
		return nil
	}
	return keep(e.w.entities(e.haul.Cargo), func(other *Entity) bool {
		return other != nil && other.haul != nil && other.haul.By == e.id
	})
}

func (e *Entity) isCarried() bool { return e.haul != nil && e.Carrier() != nil }

func (e *Entity) isOfflineCharacter() bool { return e.account != "" && e.player == nil }

// carriers returns the entity's carrier, that one's, and so on.
func (e *Entity) carriers() (chain []*Entity) {
	for c := e.Carrier(); c != nil && len(chain) < maxCarriers; c = c.Carrier() {
		chain = append(chain, c)
	}
	return chain
}

// cargoDepth returns the length of the longest chain under the entity, up to a limit.
func (e *Entity) cargoDepth(limit int) (depth int) {
	if limit == 0 {
		return 0
	}
	for _, other := range e.Cargo() {
		depth = max(depth, 1+other.cargoDepth(limit-1))
	}
	return depth
}

func idsOf(entities []*Entity) (ids []ID) {
	for _, e := range entities {
		ids = append(ids, e.id)
	}
	return ids
}

func (e *Entity) editHaul(change func(*haul)) {
	var h haul
	if e.haul != nil {
		h = *e.haul
	}
	change(&h)
	must(h.check())
	if h.By == 0 && len(h.Cargo) == 0 {
		haulComponent.Remove(e)
	} else {
		haulComponent.Set(e, h)
	}
}

// unlink parts an entity from its carrier, and moves neither.
func (e *Entity) unlink() {
	if e.haul == nil || e.haul.By == 0 {
		return
	}
	carrier := e.Carrier()
	e.editHaul(func(h *haul) { h.berth = berth{} })
	e.showBerth()
	if carrier != nil {
		carrier.editHaul(func(h *haul) { h.Cargo = idsOf(carrier.Cargo()) })
	}
}

func (e *Entity) showBerth() {
	if carrier := e.Carrier(); carrier != nil && !carrier.Hidden() {
		carriedComponent.Set(e, e.haul.berth)
	} else {
		carriedComponent.Remove(e)
	}
}

// placeCargo brings what an entity carries to where it has been put. A character
// cannot be nowhere, and is set down instead.
func (e *Entity) placeCargo(depth int) {
	if depth == 0 {
		return
	}
	for _, other := range e.Cargo() {
		if e.area == nil && other.account != "" {
			e.Drop(other)
			continue
		}
		other.putAt(e.area, e.body.Position.Add(other.haul.Offset.Vec()))
		other.placeCargo(depth - 1)
	}
}

// unload parts an entity that is being removed from all that it is linked with.
func (e *Entity) unload() {
	for _, other := range e.Cargo() {
		e.Drop(other)
	}
	e.unlink()
}

// dropPassengers sets down the characters that a player carries, who would be stuck
// once it is offline. Its mount waits for it.
func (e *Entity) dropPassengers(depth int) {
	for _, other := range e.Cargo() {
		if other.account != "" {
			e.Drop(other)
		} else if depth > 0 {
			other.dropPassengers(depth - 1)
		}
	}
}

// checkBerth frees a player who joins from a carrier that a crash left offline, lost or
// on another map.
func (e *Entity) checkBerth() {
	if !e.isCarried() || e.Carrier().area != e.area || slices.ContainsFunc(e.carriers(), (*Entity).isOfflineCharacter) {
		e.unlink()
	}
}

// haulAlong gives what an entity carries the move that it has made since a tick. They
// get legs of their own, so a client that knows nothing of carrying sees them move.
func (w *World) haulAlong(carrier *Entity, since int64, moved move.Vec, depth int) {
	if depth == 0 {
		return
	}
	for _, e := range carrier.Cargo() {
		if e.area != carrier.area {
			continue // a crash in an instance sent each back to where it came from
		}
		w.startMotion(e, &e.state)
		was := e.body.Position
		e.body.Position, e.motion.tick = carrier.body.Position.Add(e.haul.Offset.Vec()), since
		w.log(e, e.body.Position.Sub(moved), moved)
		e.motion.tick = carrier.motion.tick
		if e.body.Position != was {
			w.noteMove(e)
		}
		w.haulAlong(e, since, moved, depth-1)
	}
}

// ride keeps the clock of an entity whose carrier is at rest.
func (w *World) ride(e *Entity) {
	if m := e.motion; m.track.Last().Velocity == (move.Vec{}) {
		m.tick = w.tick
	}
}
