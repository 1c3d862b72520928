package world

import (
	"github.com/everacre/everacre/world/feed"
	"github.com/everacre/everacre/world/move"
)

// ID names an entity in its realm for good. It is never 0, never reused, and
// below 2^53, so JavaScript holds it exactly.
type ID uint64

// Record is an entity as one self-contained value, as it is saved.
type Record struct {
	ID      ID
	Account string // the owner of a character; empty for any other entity
	Name    string
	Kind    string
	Owner   ID // the character that is sent its private components, or 0

	// Source names the map object that spawned the entity, if one did. Consumed
	// marks such an entity as removed, so that the object does not spawn again.
	// One that went with its object keeps its other fields, for a rollback.
	Source   string
	Consumed bool

	Map      string
	Position move.Vec
	Facing   move.Facing
	Speed    int32 // the most steps in a tick
	Size     int32 // the side of its body, in steps
	MinZ     int32 // the range of its height
	MaxZ     int32

	Components []RawComponent // by rising Name; shared, so never written to
}

// RawComponent is a component as JSON, whether or not this build declares it.
type RawComponent = feed.Component

// Placement is where an entity is that changed in no other way.
type Placement struct {
	ID       ID
	Position move.Vec
	Facing   move.Facing
}

// Changes takes the saved world from the end of one tick to the end of a later
// one. It names an entity at most once.
type Changes struct {
	NextID  ID
	Saved   []Record
	Moved   []Placement
	Deleted []ID

	// Clock is the last Tx.Now in Unix milliseconds, for SetClock. It is 0 if no
	// hook has asked the time since the Changes before.
	Clock int64

	// Renaming is the number of the last one that the entities have followed, or 0.
	Renaming uint64
}
