package world

import (
	"slices"
	"strings"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world/feed"
)

// room is what makes an area an instance's copy of a map.
//
// Like an entity, a saved room that nobody uses rests: it is packed, with no terrain,
// no zones, and only the ids of what is in it. It is unpacked at first use, so a hook
// cannot tell.
type room struct {
	of       *instance
	template string
	packed   bool

	characters []ID // that rest in it, packed or not

	// While it is packed:
	resting []lodger
	spawned []spawning
	removed []removal
}

type lodger struct {
	id     ID
	zone   patch.Coord
	blocks bool
}

type spawning struct {
	id     ID
	object string
}

// removal is the record of a removed entity that an object remembers.
type removal struct {
	id     ID
	fields string
}

func removalOf(r *Record) removal { return removal{r.ID, string(r.AppendFields(nil))} }

// temporary reports whether an area is in an instance that is not saved, or is a ticket.
func (a *area) temporary() bool {
	return a != nil && (a.instance && !a.room.of.saved || a.ticket != nil)
}

func (a *area) packed() bool { return a != nil && a.instance && a.room.packed }

// generated reports whether an area has a size of its own, and none of its map's zones.
func (a *area) generated() bool { return a.instance && a.room.of.width > 0 && a.room.of.rooms[0] == a }

// asInstance returns what players in an area are told of its instance.
func (a *area) asInstance() (in feed.Instance) {
	if a.instance {
		in.Name = a.name
	}
	if a.generated() {
		in.Width, in.Height = a.room.of.width, a.room.of.height
	}
	return in
}

// isRoomName reports whether a name is an instance's. No map's starts with "_".
func isRoomName(name string) bool { return strings.HasPrefix(name, "_") }

// addRoom gives an instance that is being edited a copy of a published map.
func (tx *Tx) addRoom(in *instance, name, template string) {
	w := tx.w
	a := w.atlas.newArea(name)
	a.instance, a.room, a.spawned = true, &room{of: in, template: template}, map[string]ID{}
	in.rooms = append(slices.Clip(in.rooms), a)
	w.atlas.add(a)
	tx.onUndo = append(tx.onUndo, func() { w.atlas.drop(a) })
	w.followTemplate(a, w.atlas.template(template))
}

// spawnIn gives the objects of some new rooms their entities.
func (tx *Tx) spawnIn(rooms []*area) error {
	for _, a := range rooms {
		for _, id := range a.data.Rules.Spawns {
			if object := a.objects[id]; object != nil {
				if err := tx.spawnObject(a, object); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// followTemplate gives a room the terrain of its map, or none for nil.
func (w *World) followTemplate(a *area, t *terrain) {
	if t != nil && a.generated() {
		t = newTerrain(blank(t.data, a.room.of.width, a.room.of.height))
	}
	a.terrain = t
	if t == nil {
		w.releaseEdits(a)
	} else {
		w.bindEdits(a)
	}
}

// blank returns a map with a size of its own, and nothing on it.
func blank(template *MapData, width, height int32) *MapData {
	data := *template
	data.Bounds, data.Zones = patch.Rect{Width: width, Height: height}, nil
	r := &data.Rules
	r.Start = patch.Point{X: float64(width/2) + 0.5, Y: float64(height/2) + 0.5}
	r.Objects, r.Spawns, r.Unseen, r.Warps, r.Neighbours, r.Walls = nil, nil, nil, nil, nil, nil
	r.Blocks, r.Tiles.Shared = nil, nil
	return &data
}

// fileGuest keeps an entity that is not at rest among the guests of its room.
func (w *World) fileGuest(e *Entity) {
	var a *area
	if e.exists && !e.resting && e.area != nil && e.area.instance {
		a = e.area
	}
	if a == e.indexedInstance {
		return
	}
	if old := e.indexedInstance; old != nil {
		old.guests = without(old.guests, e)
	}
	e.indexedInstance = a
	if a != nil {
		w.unpackRoom(a)
		a.guests = append(a.guests, e)
	}
}

// loadIntoRoom takes the record of an entity that an object of a packed room spawned.
// It reports whether the record is one.
func (w *World) loadIntoRoom(r *Record) bool {
	if !isRoomName(r.Source) {
		return false
	}
	name, rest, _ := strings.Cut(r.Source, sourceSeparator)
	a, end := w.atlas.named(name), strings.LastIndex(rest, sourceSeparator)
	switch {
	case !a.packed() || end < 0:
		return false
	case r.Consumed:
		a.room.removed = append(a.room.removed, removalOf(r))
	default:
		a.room.spawned = append(a.room.spawned, spawning{r.ID, strings.Clone(rest[:end])})
	}
	return true
}

// unpackRoom makes an area ready for use, if it is packed. Its entities rest on.
func (w *World) unpackRoom(a *area) {
	if !a.packed() {
		return
	}
	packed := *a.room
	*a.room = room{of: packed.of, template: packed.template, characters: packed.characters}
	w.atlas.add(a)
	w.followTemplate(a, w.atlas.template(packed.template))
	for _, l := range packed.resting {
		z := a.zone(l.zone)
		z.resting = append(z.resting, l.id)
		if l.blocks {
			r, _ := w.dormitory.read(l.id)
			w.blockers.load(&r, a)
		}
	}
	a.spawned = make(map[string]ID, len(packed.spawned))
	for _, s := range packed.spawned {
		a.spawned[s.object] = s.id
	}
	for _, removed := range packed.removed {
		r := Record{ID: removed.id}
		must(r.ReadFields([]byte(removed.fields)))
		w.loadSpawned(w.entityOf(r))
	}
	w.instances.reviews.by(w.tick+restTicks, packed.of)
}

// packRooms packs those of a closed instance's rooms that are idle, and reports
// whether all are packed.
func (w *World) packRooms(in *instance) (all bool) {
	all = true
	for _, a := range in.rooms {
		if !a.packed() && w.isIdle(a) {
			w.packRoom(a)
		}
		all = all && a.packed()
	}
	return all
}

func (w *World) isIdle(a *area) bool {
	if len(a.guests) > 0 {
		return false
	}
	for _, z := range a.zones {
		if z.listeners > 0 {
			return false
		}
	}
	return !slices.ContainsFunc(a.everSpawned(), func(id ID) bool {
		e := w.directory.removed[id]
		return e != nil && e.unsaved != 0
	})
}

func (w *World) packRoom(a *area) {
	rm := a.room
	for _, at := range a.zonesInOrder() {
		for _, id := range a.zones[at].resting {
			rm.resting = append(rm.resting, lodger{id, at, w.blockers[id] != nil})
			delete(w.blockers, id)
		}
	}
	for object, id := range a.spawned {
		if w.directory.removed[id] == nil {
			rm.spawned = append(rm.spawned, spawning{id, object})
		}
	}
	for _, id := range a.everSpawned() {
		if e := w.directory.removed[id]; e != nil {
			r := e.consumedRecord()
			rm.removed = append(rm.removed, removalOf(&r))
			delete(w.directory.removed, id)
		}
	}
	w.followTemplate(a, nil)
	rm.packed, a.zones, a.spawned, a.shelf, a.guests, a.played = true, nil, nil, nil, nil, nil
	delete(w.atlas.instances, a.id)
}
