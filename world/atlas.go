package world

import (
	"slices"
	"strings"

	"github.com/everacre/everacre/patch"
)

// area is a map, or an instance of one, with the entities on it. Nothing in it
// points into another area: that is named by its id.
type area struct {
	*terrain // nil while the map is not published
	id       uint32
	name     string
	sheet    *sheet // nil while it has no edits

	zones      map[patch.Coord]*zone // only those with an entity or a listener
	denseZones int
	played     *playedWalls    // nil while they are the terrain's
	spawned    map[string]ID   // by map object, even if it was removed since
	shelf      map[string][]ID // by map object that is gone or changed

	sweep   int32 // the furthest that an entity came at once,
	sweptAt int64 // in this tick

	foreign string    // the shard that has it, unless this one does
	ticket  *Instance // nil unless it stands for an instance there

	instance bool
	room     *room     // nil unless it is in an instance
	guests   []*Entity // all that are in an instance, and do not rest
}

// areaID returns 0 for nowhere.
func areaID(a *area) uint32 {
	if a == nil {
		return 0
	}
	return a.id
}

// atlas holds the areas. Only an instance's ever leave it.
type atlas struct {
	byName    map[string]*area
	byID      map[uint32]*area
	lastID    uint32
	maps      []*area          // those that are in no instance
	instances map[uint32]*area // the others, unless they are packed

	unknown *instance // stands in for one whose record has not been loaded
	unpack  func(*area)
	foreign func(mapName string) string
}

func newAtlas(unpack func(*area), foreign func(string) string) atlas {
	return atlas{
		byName: map[string]*area{}, byID: map[uint32]*area{}, instances: map[uint32]*area{},
		unknown: &instance{saved: true}, unpack: unpack, foreign: foreign,
	}
}

// named returns the area with a name, which it adds if there is none. It may be packed.
func (at *atlas) named(name string) *area {
	a := at.byName[name]
	if a != nil {
		return a
	}
	a = at.newArea(strings.Clone(name))
	if isRoomName(name) {
		a.instance, a.room = true, &room{of: at.unknown, packed: true}
	} else {
		a.spawned, a.foreign, at.maps = map[string]ID{}, at.foreign(name), append(at.maps, a)
	}
	at.add(a)
	return a
}

func (at *atlas) newArea(name string) *area {
	at.lastID++
	return &area{id: at.lastID, name: name}
}

// unusedName returns a name, with as many marks after it as make it new.
func (at *atlas) unusedName(name string) string {
	for at.byName[name] != nil {
		name += "+"
	}
	return name
}

func (at *atlas) add(a *area) {
	at.byName[a.name], at.byID[a.id] = a, a
	if a.instance && !a.packed() {
		at.instances[a.id] = a
	}
}

func (at *atlas) drop(a *area) {
	delete(at.byName, a.name)
	delete(at.byID, a.id)
	delete(at.instances, a.id)
}

// find returns the area with a name, ready for use, or nil.
func (at *atlas) find(name string) *area {
	a := at.byName[name]
	if a.packed() {
		at.unpack(a)
	}
	return a
}

// published returns the area with a name if entities can go there, or nil.
func (at *atlas) published(name string) *area {
	if a := at.find(name); a != nil && a.terrain != nil {
		return a
	}
	return nil
}

// template returns the terrain of a published map that is no instance, or nil.
func (at *atlas) template(name string) *terrain {
	if a := at.byName[name]; a != nil && !a.instance && a.ticket == nil {
		return a.terrain
	}
	return nil
}

// beyond returns where a warp or an edge of an area leads, or nil. Between the maps of
// an instance, that is inside it.
func (at *atlas) beyond(from *area, mapName string) *area {
	if from.instance {
		if a := from.room.of.copyOf(mapName); a != nil {
			return at.published(a.name)
		}
	}
	return at.published(mapName)
}

// instanceAt returns the instance that has an area with a name, or nil.
func (at *atlas) instanceAt(name string) *instance {
	if a := at.byName[name]; a != nil && a.instance && a.room.of != at.unknown {
		return a.room.of
	}
	return nil
}

// start returns the map on which new characters begin, or nil.
func (at *atlas) start() (best *area) {
	for _, a := range at.maps {
		if a.terrain == nil {
			continue
		}
		if rank := a.data.Rules.StartRank; best == nil || rank > best.data.Rules.StartRank || rank == best.data.Rules.StartRank && a.name < best.name {
			best = a
		}
	}
	return best
}

// instancesOf returns the copies of a map that are not packed.
func (at *atlas) instancesOf(name string) (instances []*area) {
	for _, a := range at.instances {
		if a.room.template == name {
			instances = append(instances, a)
		}
	}
	slices.SortFunc(instances, func(a, b *area) int { return strings.Compare(a.name, b.name) })
	return instances
}
