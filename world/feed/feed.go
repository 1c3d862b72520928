// Package feed holds the values that pass between a world and the code that
// connects it to clients. Games do not need it, and it may change in any release.
package feed

import (
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world/move"
)

// Window is how many ticks a player's confirmed position may trail the clock,
// and how far back others' movement is remembered.
const Window = 20

// MaxMessage bounds the JSON of a Message.
const MaxMessage = 64 << 10

// MaxInputLegs is the most legs in one Input.
const MaxInputLegs = 48

// Component is a component as JSON. In a list of changes, nil JSON removes it.
type Component struct {
	Name string
	JSON []byte
}

// Input is what a client says of its own movement.
type Input struct {
	Epoch    uint32     // of the last Correction that it applied
	Complete int64      // its record is complete up to this tick,
	Position move.Vec   // at which it is here
	Shown    int64      // the moment at which it draws others, in milliseconds
	Legs     []move.Leg // all that are unacknowledged, without From
}

// Cause says why a client gets a Correction.
type Cause uint8

// The causes of a Correction. After the first two, the client replays its newer
// legs. After the others, it forgets them.
const (
	Disagreed Cause = iota // the client was not where it said
	Adjusted               // game code changed the body's limits
	Placed                 // it joined, or was teleported
	TooEarly               // its clock is far ahead of the server's
)

// Forgets reports whether the client's newer legs are void.
func (c Cause) Forgets() bool { return c >= Placed }

// Correction tells a client the true state of its body at a tick.
type Correction struct {
	Cause Cause
	Epoch uint32
	Tick  int64
	Body  move.Body
	Push  move.Push // that has yet to end at that tick, or zero
}

// Entity is all that a client gets of an entity that comes into view.
type Entity struct {
	Handle     uint32 // a short name for it while it is in view
	ID         uint64
	Kind, Name string
	Components []Component
	Track      move.Track
}

// Owned changes the components of an entity that a player gets at any distance, as
// its owner or as a member of a group.
type Owned struct {
	ID         uint64
	Lost       bool // the player gets it no more
	Components []Component

	First      bool // the player did not have it, and is told what it is
	Kind, Name string
}

// Message is a game's message or event. From is the entity that it is about, or 0.
type Message struct {
	Name string
	From uint64
	JSON []byte
}

// ZoneVersion says which version of a static zone is published.
type ZoneVersion struct {
	Coord   patch.Coord
	Version uint64
	Hash    patch.Hash
}
