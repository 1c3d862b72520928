package shard

import (
	"sync"

	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/feed"
	"github.com/everacre/everacre/world/move"
)

// Seat is a small number that stands for a session. Whoever keeps the sessions
// chooses it, and may use it again once the shard has said that it is Free.
type Seat uint32

// Inputs are what some sessions have for the next step, each list in order.
type Inputs struct {
	Messages []Message
	Reports  []Report
	Seatings []Seating

	moves []movement
	legs  []move.Leg
}

// Message is a player's message to the game.
type Message struct {
	Character world.ID
	feed.Message
}

// Report says how a client keeps up with what it is sent.
type Report struct {
	Seat Seat

	// Behind stops the news of entities for it. Otherwise it has caught up, after
	// falling behind or after a note that the shard Awaits that.
	Behind bool
}

// Seating brings a character online at a seat, or with no character empties it.
type Seating struct {
	Seat      Seat
	Character world.ID
	Features  feed.Features
}

type movement struct {
	character world.ID
	tick      int64 // in which it came
	input     feed.Input
}

var spareInputs = sync.Pool{New: func() any { return new(Inputs) }}

// NewInputs returns empty Inputs.
func NewInputs() *Inputs { return spareInputs.Get().(*Inputs) }

// AddMove adds a copy of what a client said of its movement in a tick.
func (in *Inputs) AddMove(character world.ID, tick int64, input feed.Input) {
	first := len(in.legs)
	in.legs = append(in.legs, input.Legs...)
	input.Legs = in.legs[first:]
	in.moves = append(in.moves, movement{character, tick, input})
}

// Empty reports whether there is nothing for a step.
func (in *Inputs) Empty() bool {
	return len(in.moves)+len(in.Messages)+len(in.Reports)+len(in.Seatings) == 0
}

func (in *Inputs) release() {
	clear(in.Messages)
	*in = Inputs{in.Messages[:0], in.Reports[:0], in.Seatings[:0], in.moves[:0], in.legs[:0]}
	spareInputs.Put(in)
}
