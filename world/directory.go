package world

import (
	"cmp"
	"slices"
)

// directory finds entities. It names them by id, so they are in it whether they
// are unpacked or rest in the dormitory.
type directory struct {
	nextID   ID
	unpacked map[ID]*Entity
	names    map[string]ID // by Options.NameKey
	accounts map[string][]ID
	owned    map[ID][]ID

	// removed holds those that a map object remembers, so that it spawns no other.
	removed map[ID]*Entity
}

func newDirectory() directory {
	return directory{
		nextID: 1, unpacked: map[ID]*Entity{}, names: map[string]ID{}, accounts: map[string][]ID{},
		owned: map[ID][]ID{}, removed: map[ID]*Entity{},
	}
}

func (d *directory) addCharacter(id ID, account, nameKey string) {
	d.names[nameKey], d.accounts[account] = id, append(d.accounts[account], id)
}

func (d *directory) dropCharacter(id ID, account, nameKey string) {
	if d.names[nameKey] == id {
		delete(d.names, nameKey)
	}
	removeFrom(d.accounts, account, id)
}

func (d *directory) changeOwner(id, from, to ID) {
	if from != 0 {
		removeFrom(d.owned, from, id)
	}
	if to != 0 {
		d.owned[to] = append(d.owned[to], id)
	}
}

// remember notes whether an entity that a map object spawned is removed.
func (d *directory) remember(e *Entity) {
	if e.exists || e.origin == nil {
		delete(d.removed, e.id)
	} else {
		d.removed[e.id] = e
	}
}

// entity returns the entity with an id, or nil. It unpacks one that rests.
func (w *World) entity(id ID) *Entity {
	if e := w.directory.unpacked[id]; e != nil || id == 0 {
		return e
	}
	return w.unpack(id)
}

// entities returns the entities with some ids, oldest first.
func (w *World) entities(ids []ID) (found []*Entity) {
	found = slices.Grow(found, len(ids))
	for _, id := range slices.Sorted(slices.Values(ids)) {
		found = append(found, w.entity(id))
	}
	return found
}

// online returns the character with an id if it is being played, or nil.
func (w *World) online(id ID) *Entity {
	if e := w.directory.unpacked[id]; e != nil && e.player != nil {
		return e
	}
	return nil
}

// spawnedBy returns the entity that a map object names, which may be removed. It is
// nil for one of an instance that was.
func (w *World) spawnedBy(id ID) *Entity { return cmp.Or(w.entity(id), w.directory.removed[id]) }

// reindex makes every index agree with an entity's state.
func (w *World) reindex(e *Entity) {
	if e.indexed != e.exists {
		w.enrol(e)
	}
	var owner ID
	if e.exists {
		owner = e.owner
	}
	if owner != e.indexedOwner {
		w.directory.changeOwner(e.id, e.indexedOwner, owner)
		e.indexedOwner = owner
	}
	w.fileGuest(e)
	w.retie(e)
	w.refileBlocker(e)
	w.rezone(e)
}

func (w *World) enrol(e *Entity) {
	d := &w.directory
	if e.indexed = e.exists; e.exists {
		d.unpacked[e.id] = e
		w.dormitory.watch(e)
	} else {
		delete(d.unpacked, e.id)
		w.dormitory.ignore(e)
	}
	w.indexes.enrol(e.id, e.kind, e.components, e.exists)
	switch {
	case e.account == "":
	case e.exists:
		d.addCharacter(e.id, e.account, w.options.NameKey(e.name))
	default:
		d.dropCharacter(e.id, e.account, w.options.NameKey(e.name))
	}
}
