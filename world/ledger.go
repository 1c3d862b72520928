package world

import (
	"fmt"
	"slices"
	"strings"

	"github.com/everacre/everacre/world/move"
)

// saving says how much of an entity differs from what is saved.
type saving uint8

const (
	savePlacement saving = iota + 1
	saveAll
)

// sourceSeparator joins the map's name, the object's id and its centre in
// Record.Source. No file name holds it. A shelved entity's shelving comes last.
const sourceSeparator = "\x00"

// ledger is what has yet to be saved, and who waits for that.
type ledger struct {
	unsaved  []*Entity
	renaming uint64 // the last one's number

	afterSave, afterThisSave []func(*Tx) error
}

// Load adds a saved entity, at rest. Load all before the first map or tick, and
// then call SetNextID.
func (w *World) Load(r Record) {
	w.SetNextID(r.ID + 1)
	if r.Kind == instanceKind && r.Source == "" {
		w.loadInstance(&r)
		return
	}
	if !r.Consumed {
		w.agenda.follow(r.ID, nil, r.Components)
	}
	if r.Kind == realmKind && r.Source == "" {
		w.lifecycle.realm = r.ID
	}
	switch inRoom := w.loadIntoRoom(&r); {
	case inRoom && r.Consumed:
		return
	case !inRoom && (r.Source != "" || r.Consumed):
		w.loadSpawned(w.entityOf(r))
		return
	}
	w.dormitory.put(&r, unsavedState{})
	w.directory.changeOwner(r.ID, 0, r.Owner)
	w.groups.load(&r)
	w.indexes.enrol(r.ID, r.Kind, r.Components, true)
	if r.Account != "" {
		w.directory.addCharacter(r.ID, r.Account, w.options.NameKey(r.Name))
	}
	if r.Map != "" {
		w.lodge(&r)
	}
	if w.isSharded() && r.Map != "" && w.atlas.named(r.Map).isForeign() {
		w.checkBelonging(w.entity(r.ID)) // it was saved in an instance that has ended with its server
	}
}

// lodge notes where a loaded entity rests.
func (w *World) lodge(r *Record) {
	if r.Account != "" {
		if isRoomName(r.Map) {
			rm := w.atlas.named(r.Map).room
			rm.characters = append(rm.characters, r.ID)
		}
		return
	}
	a, at := w.atlas.named(r.Map), zoneAt(r.Position.Tile())
	if a.packed() {
		_, blocks := findComponent(r.Components, Blocks.name)
		a.room.resting = append(a.room.resting, lodger{r.ID, at, blocks})
		return
	}
	z := a.zone(at)
	z.resting = append(z.resting, r.ID)
	w.blockers.load(r, a)
	if z.listeners > 0 {
		w.unpackZone(z)
	}
}

// loadSpawned adds an entity that its map object will soon look at.
func (w *World) loadSpawned(e *Entity) {
	switch o := e.origin; {
	case o == nil:
	case o.shelved.revision != 0:
		w.atlas.byID[o.area].putOnShelf(e)
	default:
		w.atlas.byID[o.area].spawned[o.object] = e.id
	}
	w.directory.remember(e)
	w.reindex(e)
	e.assumeTold()
	w.checkBelonging(e)
	if e.exists && e.origin != nil && isSecretName(e.name) {
		w.followSecrecy(e, true) // an older save does not say so, and its map may be withdrawn
	}
}

// entityOf returns a saved entity, which is in no index yet.
func (w *World) entityOf(r Record) *Entity {
	e := &Entity{w: w, id: r.ID, account: r.Account, name: r.Name, kind: r.Kind, stored: true, behavior: w.game.behaviors[r.Kind]}
	e.state = state{
		exists: !r.Consumed, placings: 1, owner: r.Owner, components: r.Components, pose: move.Pose{Facing: r.Facing},
		body: move.Body{Position: r.Position, Size: r.Size, Speed: r.Speed, MinZ: r.MinZ, MaxZ: r.MaxZ},
	}
	// To a character, no map is like one that is withdrawn.
	if r.Map != "" || r.Account != "" {
		e.area = w.atlas.named(r.Map)
	}
	e.origin, e.haul = w.originOf(r), readHaul(r.Components)
	return e
}

// SetNextID keeps new entities from having an id below next.
func (w *World) SetNextID(next ID) { w.directory.nextID = max(w.directory.nextID, next) }

func (w *World) markUnsaved(e *Entity, what saving) {
	if e.unsaved >= what || e.transient {
		return
	}
	if e.unsaved == 0 {
		w.ledger.unsaved = append(w.ledger.unsaved, e)
	}
	e.unsaved = what
}

// countWhole counts the entities that changed in more than their placement.
func (l *ledger) countWhole() (n int) {
	for _, e := range l.unsaved {
		if e.unsaved == saveAll {
			n++
		}
	}
	return n
}

// SaveWanted reports whether a hook or a letter waits for the next save.
func (w *World) SaveWanted() bool { return len(w.ledger.afterSave)+len(w.border.outbox) > 0 }

// Changes returns all that changed since the last call, which shares nothing
// that the world writes to. Call Saved once it is on disk, before calling again.
func (w *World) Changes() Changes {
	c := Changes{NextID: w.directory.nextID, Renaming: w.ledger.renaming, Moved: make([]Placement, 0, len(w.ledger.unsaved))}
	c.Saved = slices.Grow(c.Saved, w.ledger.countWhole())
	for _, e := range w.ledger.unsaved {
		inInstance := e.area.temporary()
		gone := !e.exists || inInstance && e.endsWithInstance()
		switch {
		case e.unsaved == savePlacement:
			if !inInstance {
				c.Moved = append(c.Moved, Placement{e.id, e.body.Position, e.pose.Facing})
			}
		case gone && e.source() != "":
			c.Saved = append(c.Saved, e.consumedRecord())
		case gone:
			if e.stored {
				c.Deleted, e.stored = append(c.Deleted, e.id), false
			}
		default:
			c.Saved = append(c.Saved, e.record())
		}
		e.stored = e.stored || len(c.Saved) > 0 && c.Saved[len(c.Saved)-1].ID == e.id
		e.unsaved = 0
	}
	w.ledger.unsaved = emptied(w.ledger.unsaved)
	w.agenda.noteCheckpoint()
	w.collectEdits(&c)
	w.instances.addChanges(&c)
	w.border.addChanges(&c, &w.options)
	c.Clock, w.clock.unsaved = w.clock.unsaved, 0
	w.ledger.afterThisSave, w.ledger.afterSave = append(w.ledger.afterThisSave, w.ledger.afterSave...), emptied(w.ledger.afterSave)
	return c
}

// Saved runs the hooks that waited for the last Changes to be on disk.
func (w *World) Saved() {
	w.border.saved()
	for _, hook := range w.ledger.afterThisSave {
		w.hook("AfterSave", hook)
	}
	w.ledger.afterThisSave = emptied(w.ledger.afterThisSave)
}

func (e *Entity) source() string {
	o := e.origin
	if o == nil || o.instance != "" || e.w.atlas.byID[o.area] == nil {
		return ""
	}
	source := e.w.atlas.byID[o.area].name + sourceSeparator + o.object + sourceSeparator + fmt.Sprint(o.centre.X, o.centre.Y)
	if o.shelved.revision != 0 {
		source += fmt.Sprintf(" %d %t", o.shelved.revision, o.shelved.existed)
	}
	return source
}

// originOf reads what source wrote.
func (w *World) originOf(r Record) *origin {
	mapName, object, ok := strings.Cut(r.Source, sourceSeparator)
	if !ok {
		return nil
	}
	o := &origin{area: w.atlas.named(mapName).id, object: object}
	if i := strings.LastIndex(object, sourceSeparator); i >= 0 {
		o.object = object[:i]
		// Without the first two, the object seems to have moved. Most lack the others.
		_, _ = fmt.Sscan(object[i+1:], &o.centre.X, &o.centre.Y, &o.shelved.revision, &o.shelved.existed)
	}
	return o
}

func (e *Entity) record() Record {
	b, a := e.body, e.area
	if e.back != nil {
		a, b.Position = e.w.atlas.byID[e.back.area], e.back.position
	}
	r := Record{
		ID: e.id, Account: e.account, Name: e.name, Kind: e.kind, Owner: e.owner, Source: e.source(),
		Position: b.Position, Facing: e.pose.Facing, Speed: b.Speed, Size: b.Size, MinZ: b.MinZ, MaxZ: b.MaxZ,
		Components: e.components,
	}
	if a != nil {
		r.Map = a.name
	}
	return r
}

// consumedRecord is what is saved of a removed entity that a map object remembers.
func (e *Entity) consumedRecord() Record {
	r := Record{ID: e.id, Source: e.source()}
	if e.origin.shelved.existed {
		r = e.record()
	}
	r.Consumed = true
	return r
}
