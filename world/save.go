package world

import (
	"fmt"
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

// Load adds a saved entity, at rest. Load all before the first map or tick, and
// then call SetNextID.
func (w *World) Load(r Record) {
	e := &Entity{w: w, id: r.ID, account: r.Account, name: r.Name, kind: r.Kind, stored: true, behavior: w.game.behaviors[r.Kind]}
	e.state = state{
		exists: !r.Consumed, placings: 1, owner: r.Owner, components: r.Components, pose: move.Pose{Facing: r.Facing},
		body: move.Body{Position: r.Position, Size: r.Size, Speed: r.Speed, MinZ: r.MinZ, MaxZ: r.MaxZ},
	}
	// To a character, no map is like one that is withdrawn.
	if r.Map != "" || r.Account != "" {
		e.area = w.area(r.Map)
	}
	e.origin = w.originOf(r)
	switch o := e.origin; {
	case o == nil:
	case o.shelved.revision != 0:
		o.area.putOnShelf(e)
	default:
		o.area.spawned[o.object], e.secret = e, isSecretName(e.name)
	}
	w.reindex(e)
	e.told.owner, e.told.components = e.ownerID(), e.components
	if e.shown() {
		e.told.spot = e.spot()
	}
	w.SetNextID(r.ID + 1)
}

// SetNextID keeps new entities from having an id below next.
func (w *World) SetNextID(next ID) { w.nextID = max(w.nextID, next) }

func (w *World) markUnsaved(e *Entity, what saving) {
	if e.unsaved >= what || e.transient {
		return
	}
	if e.unsaved == 0 {
		w.unsaved = append(w.unsaved, e)
	}
	e.unsaved = what
}

// SaveWanted reports whether a hook waits for the next save.
func (w *World) SaveWanted() bool { return len(w.afterSave) > 0 }

// Changes returns all that changed since the last call, which shares nothing
// that the world writes to. Call Saved once it is on disk, before calling again.
func (w *World) Changes() Changes {
	c := Changes{NextID: w.nextID, Renaming: w.renaming, Moved: make([]Placement, 0, len(w.unsaved))}
	for _, e := range w.unsaved {
		inInstance := e.area != nil && e.area.instance
		gone := !e.exists || inInstance && e.endsWithInstance()
		switch {
		case e.unsaved == savePlacement:
			if !inInstance {
				c.Moved = append(c.Moved, Placement{e.id, e.body.Position, e.pose.Facing})
			}
		case gone && e.source() != "":
			r := Record{ID: e.id, Source: e.source()}
			if e.origin.shelved.existed {
				r = e.record()
			}
			r.Consumed = true
			c.Saved = append(c.Saved, r)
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
	w.unsaved = emptied(w.unsaved)
	c.Clock, w.clock.unsaved = w.clock.unsaved, 0
	w.afterThisSave, w.afterSave = append(w.afterThisSave, w.afterSave...), emptied(w.afterSave)
	return c
}

// Saved runs the hooks that waited for the last Changes to be on disk.
func (w *World) Saved() {
	for _, hook := range w.afterThisSave {
		w.hook("AfterSave", hook)
	}
	w.afterThisSave = emptied(w.afterThisSave)
}

func (e *Entity) source() string {
	o := e.origin
	if o == nil || o.area.instance {
		return ""
	}
	source := o.area.name + sourceSeparator + o.object + sourceSeparator + fmt.Sprint(o.centre.X, o.centre.Y)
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
	o := &origin{area: w.area(mapName), object: object}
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
		a, b.Position = e.back.area, e.back.position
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
