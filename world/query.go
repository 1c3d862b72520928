package world

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world/move"
)

// Entity returns the entity with an id, or nil. It finds offline characters too, and
// fails for a character in another shard, as Character and Characters do.
func (tx *Tx) Entity(id ID) *Entity { return tx.w.reach(id) }

// Character returns the character with a name, online or not, or nil.
func (tx *Tx) Character(name string) *Entity {
	return tx.w.reach(tx.w.idOfName(name))
}

// SearchNames returns the ids of the characters whose names hold some text, online
// or not, oldest first. It compares as Character does, and reads every name.
func (tx *Tx) SearchNames(text string) (found []ID) {
	text = tx.w.options.NameKey(text)
	for key, id := range tx.w.directory.names {
		if strings.Contains(key, text) {
			found = append(found, id)
		}
	}
	slices.Sort(found)
	return found
}

// Characters returns an account's characters, oldest first.
func (tx *Tx) Characters(account string) (found []*Entity) {
	for _, id := range tx.w.idsOfAccount(account) {
		found = append(found, tx.w.reach(id))
	}
	return found
}

// Players returns the characters that are online in this shard.
func (tx *Tx) Players() []*Entity {
	return keep(slices.Clone(tx.w.players.list), func(e *Entity) bool { return e.exists })
}

// OwnedBy returns the entities that a character owns, oldest first.
func (tx *Tx) OwnedBy(character *Entity) []*Entity {
	return tx.w.entities(tx.w.directory.owned[character.id])
}

// All returns every entity of the shard, oldest first. In a large one, it is
// too slow for each tick.
func (tx *Tx) All() []*Entity {
	ids := slices.Collect(maps.Keys(tx.w.directory.unpacked))
	for id := range tx.w.dormitory.bytes.all {
		ids = append(ids, id)
	}
	return tx.w.entities(ids)
}

// OnMap returns the entities on a map or in an instance, oldest first. Like Near,
// it leaves out offline characters and listeners.
func (tx *Tx) OnMap(name string) (found []*Entity) {
	if a := tx.w.atlas.find(name); a != nil {
		for _, at := range a.zonesInOrder() {
			found = append(found, tx.w.unpackZone(a.zones[at])...)
		}
	}
	slices.SortFunc(found, byID)
	return found
}

func byID(a, b *Entity) int { return cmp.Compare(a.id, b.id) }

// Near returns the entities within a radius in tiles of a place, nearest first.
// A crowd does not narrow it.
func (tx *Tx) Near(at Place, radius float64) []*Entity {
	a := tx.w.atlas.find(at.Map)
	if a == nil {
		return nil
	}
	var near []*Entity
	a.eachZoneNear(at.Vec(), move.Steps(radius), func(z *zone) {
		for _, e := range tx.w.unpackZone(z) {
			if e.Position().Distance(at.Point) <= radius {
				near = append(near, e)
			}
		}
	})
	slices.SortFunc(near, func(a, b *Entity) int {
		return cmp.Or(cmp.Compare(a.Position().Distance(at.Point), b.Position().Distance(at.Point)), byID(a, b))
	})
	return near
}

// Maps returns the names of the published maps, in order.
func (tx *Tx) Maps() []string {
	var names []string
	for _, a := range tx.w.atlas.maps {
		if a.terrain != nil {
			names = append(names, a.name)
		}
	}
	slices.Sort(names)
	return names
}

// Start returns where players arrive on a map. For "", it is where new
// characters begin.
func (tx *Tx) Start(mapName string) (Place, bool) {
	a := tx.w.atlas.find(mapName)
	if mapName == "" {
		a = tx.w.atlas.start()
	}
	if a == nil || a.terrain == nil {
		return Place{}, false
	}
	return Place{a.name, a.start().Point()}, true
}

// Objects returns a map's objects, the server's own among them. They must not
// be changed.
func (tx *Tx) Objects(mapName string) []patch.Entity {
	if a := tx.w.atlas.published(mapName); a != nil {
		return a.data.Rules.Objects
	}
	return nil
}

// Solid reports whether a place is outside its map, or in something that stops an
// ordinary body.
func (tx *Tx) Solid(at Place) bool {
	a := tx.w.atlas.published(at.Map)
	a.mustBeHere()
	return a == nil || solidAt(a.walls(), at.Vec())
}
