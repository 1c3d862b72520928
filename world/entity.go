package world

import (
	"fmt"
	"slices"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world/feed"
	"github.com/everacre/everacre/world/move"
)

// Entity is a character, an NPC, an item or anything else that lives in a world.
// Its methods may be called only in a hook.
type Entity struct {
	// What a tick reads of every entity that it passes comes first, and shares a
	// cache line.
	id                                  ID
	handle                              uint32
	edited, isMoving, isChanged, stored bool
	hasBlock, hasStoppers               bool    // the components Blocks and StoppedBy
	motion                              *motion // nil until it first moves
	player                              *player // nil unless it is online

	// What clients have been told.
	told struct {
		spot       feed.Spot
		owner      ID
		components []RawComponent
	}

	w                   *World
	account, name, kind string
	behavior            *Behavior
	transient           bool
	listener            bool // unseen, and always awake

	origin *origin   // nil unless a map object spawned it
	ties   *tieState // nil for an entity that all see, and that has no group

	state
	lastRead lastRead

	// What the indexes hold, which reindex keeps in step with state.
	zone            *zone
	zoneSlot        int32
	cell            uint8
	indexed         bool
	indexedOwner    ID
	indexedInstance *area

	resting     bool // its bytes are in the dormitory, and a game still holds it
	watchedSlot int32
	usedAt      int64

	mind      *mind // nil while it sleeps
	hasErrand bool  // it is in errands.waiting
	mark      uint64
	editedIn  uint64 // the attempt that last journalled it
	unsaved   saving
}

// state is all of an entity that a hook can change, and so all that is undone.
// What it points to is replaced, never written to, while a hook runs.
type state struct {
	exists bool
	area   *area // nil when it is nowhere
	body   move.Body
	pose   move.Pose

	placings uint32 // counts teleports, even to the same place
	velocity move.Vec
	route    *move.Route
	errand   *move.Vec // where it will walk, once its way has been searched
	toward   bool      // its errand is to get as near as it can
	push     *move.Push
	haul     *haul // as its components have it

	owner        ID
	disowned     bool // it has lost an owner since it was loaded
	viewDistance int32
	components   []RawComponent

	// In an instance that is not saved, back is where it came from and is saved.
	// Without that, it was made there and ends with it.
	back *outside
}

// origin is the map object that spawned an entity.
type origin struct {
	area   uint32
	object string
	centre move.Vec // where the object was when last seen, even before a restart

	instance string        // the area's name, if it is one that is not saved
	kept     *patch.Entity // the object, once that is closed
	shelved  shelving
}

type outside struct {
	area     uint32 // 0 for nowhere
	position move.Vec
}

// edit returns the entity's state for the open hook to change.
func (e *Entity) edit() *state {
	if !e.exists {
		panic(fmt.Sprintf("world: entity %d was changed after its removal", e.id))
	}
	e.journal()
	return &e.state
}

func (e *Entity) journal() {
	tx := e.w.current()
	if e.resting {
		e.w.unpack(e.id)
	}
	switch a := &tx.attempts; {
	case !e.edited:
		e.edited, tx.edits = true, append(tx.edits, edit{e, e.state})
	case a.current != 0 && a.current != e.editedIn:
		a.edits = append(a.edits, edit{e, e.state})
	}
	e.editedIn = tx.attempts.current
}

// ID returns the entity's id.
func (e *Entity) ID() ID { return e.id }

// Name returns the name that it was made with.
func (e *Entity) Name() string { return e.name }

// Kind returns what sort of entity it is. A character's is PlayerKind.
func (e *Entity) Kind() string { return e.kind }

// Account returns the id of a character's account, and "" for other entities.
func (e *Entity) Account() string { return e.account }

// Online reports whether it is a character that is being played. An offline
// character can be read and changed, but nobody sees it.
func (e *Entity) Online() bool { return e.player != nil }

// Removed reports whether the entity has been removed.
func (e *Entity) Removed() bool { return !e.exists }

// Object returns the map object that spawned the entity, if there is one.
func (e *Entity) Object() (patch.Entity, bool) {
	o := e.origin
	if o == nil {
		return patch.Entity{}, false
	}
	object := o.kept
	a := e.w.atlas.byID[o.area]
	e.w.unpackRoom(a)
	if a != nil && a.terrain != nil {
		object = a.objects[o.object]
	}
	if object == nil {
		return patch.Entity{}, false
	}
	return *object, true
}

// Home returns the middle of the map object that spawned the entity, if one did.
func (e *Entity) Home() (Place, bool) {
	switch o := e.origin; {
	case o == nil:
		return Place{}, false
	case o.instance != "":
		return Place{o.instance, o.centre.Point()}, true
	default:
		return Place{e.w.atlas.byID[o.area].name, o.centre.Point()}, true
	}
}

// Owner returns the character that is sent the entity's Owner components, or
// nil. A character owns itself. It fails for one in another shard.
func (e *Entity) Owner() *Entity { return e.w.reach(e.ownerID()) }

// OwnerID returns the id of its Owner, in any shard, or 0.
func (e *Entity) OwnerID() ID { return e.ownerID() }

func (e *Entity) ownerID() ID {
	switch {
	case !e.exists:
		return 0
	case e.account != "":
		return e.id
	}
	return e.owner
}

// SetOwner gives the entity to a character, or to nobody if that is nil.
func (e *Entity) SetOwner(character *Entity) {
	if e.account != "" || character != nil && (character.account == "" || !character.exists) {
		panic("world: only a character can own an entity, and nobody can own a character")
	}
	s := e.edit()
	s.owner, s.disowned = 0, s.disowned || s.owner != 0
	if character != nil {
		e.owner = character.id
	}
	e.w.reindex(e)
}

// Remove takes the entity out of the world for good. A map object does not spawn
// it again. Removing a character ends its session, and removes the entities that
// it owns that are nowhere.
func (e *Entity) Remove() {
	if e.exists && e.account != "" {
		e.w.announceDeletion(e)
	}
	if !e.exists {
		return
	}
	for _, item := range slices.Backward(e.w.entities(e.w.directory.owned[e.id])) {
		if item.area == nil || item.back != nil && item.back.area == 0 {
			item.Remove()
		} else {
			item.SetOwner(nil)
		}
	}
	if e.player != nil {
		e.Kick("This character was deleted.")
	}
	e.unload()
	e.edit().exists = false
	e.w.reindex(e)
}

// Kick ends a player's session, and tells it why. Its client does not come back
// by itself.
func (e *Entity) Kick(reason string) {
	e.w.later(func() {
		if e.player != nil {
			n := e.notice()
			n.Kicked, n.KickReason = true, reason
		}
	})
}

// settle does what follows from a hook's changes to an entity, now that they
// cannot be undone.
func (w *World) settle(e *Entity, before *state) {
	placed := e.placings != before.placings || !before.exists
	limits, oldLimits := e.body, before.body
	limits.Position, oldLimits.Position = move.Vec{}, move.Vec{}
	if e.exists && (placed || e.pose != before.pose || e.velocity != before.velocity || e.route != before.route) {
		w.settleMotion(e, before, placed)
	}
	pushed := e.exists && e.push != nil && e.push != before.push
	if pushed {
		w.startMotion(e, &e.state)
	}
	if e.player != nil && e.exists {
		if placed {
			e.correct(feed.Placed)
		} else if limits != oldLimits || pushed {
			e.correct(feed.Adjusted)
		}
	}
	if before.area != nil && (before.area != e.area || !e.exists) {
		w.checkVacancy(before.area)
	}
	if placed && e.player != nil {
		w.checkVacancy(e.area)
	}
	if e.errand != nil {
		w.errands.add(e)
	}
	if o := e.origin; o != nil && o.instance == "" {
		w.directory.remember(e)
	}
	w.agenda.follow(e.id, before.liveComponents(), e.liveComponents())
	e.usedAt = w.tick
	w.checkBelonging(e)
	w.markChanged(e)
	if e.exists != before.exists || e.area != before.area || e.back != before.back || e.owner != before.owner ||
		limits != oldLimits || !sameComponents(e.components, before.components) {
		w.markUnsaved(e, saveAll)
	} else if placed || e.pose != before.pose {
		w.markUnsaved(e, savePlacement)
	}
}
