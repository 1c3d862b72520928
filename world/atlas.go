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

	instance    bool
	guests      []*Entity // all that are in an instance
	openUntil   int64     // an instance waits so long for its first player
	mayBeVacant bool      // it is in atlas.vacant
}

// areaID returns 0 for nowhere.
func areaID(a *area) uint32 {
	if a == nil {
		return 0
	}
	return a.id
}

// atlas holds the areas. Only an instance ever leaves it.
type atlas struct {
	byName    map[string]*area
	byID      map[uint32]*area
	lastID    uint32
	instances map[uint32]*area
	vacant    []*area // instances that may have no player left
}

func newAtlas() atlas {
	return atlas{byName: map[string]*area{}, byID: map[uint32]*area{}, instances: map[uint32]*area{}}
}

// named returns the area with a name, which it adds if there is none.
func (at *atlas) named(name string) *area {
	a := at.byName[name]
	if a == nil {
		a = at.newArea(name)
		at.add(a)
	}
	return a
}

func (at *atlas) newArea(name string) *area {
	at.lastID++
	return &area{id: at.lastID, name: name, zones: map[patch.Coord]*zone{}, spawned: map[string]ID{}}
}

func (at *atlas) add(a *area) {
	at.byName[a.name], at.byID[a.id] = a, a
	if a.instance {
		at.instances[a.id] = a
	}
}

func (at *atlas) drop(a *area) {
	delete(at.byName, a.name)
	delete(at.byID, a.id)
	delete(at.instances, a.id)
}

// published returns the area with a name if entities can go there, or nil.
func (at *atlas) published(name string) *area {
	if a := at.byName[name]; a != nil && a.terrain != nil {
		return a
	}
	return nil
}

// start returns the map on which new characters begin, or nil.
func (at *atlas) start() (best *area) {
	for _, a := range at.byName {
		if a.terrain == nil || a.instance {
			continue
		}
		if rank := a.data.Rules.StartRank; best == nil || rank > best.data.Rules.StartRank || rank == best.data.Rules.StartRank && a.name < best.name {
			best = a
		}
	}
	return best
}

func (at *atlas) instancesOf(name string) (instances []*area) {
	for _, a := range at.instances {
		if a.data.Name == name {
			instances = append(instances, a)
		}
	}
	slices.SortFunc(instances, func(a, b *area) int { return strings.Compare(a.name, b.name) })
	return instances
}
