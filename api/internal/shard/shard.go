// Package shard is a world as a state machine. A step takes what players' sessions
// have sent, runs a tick, and hands out the bytes that each session must be sent.
//
// Nothing here performs I/O or reads a clock, and what a step hands out is never
// written to again. So sessions are served while the next step runs, and the
// simulator drives the same code as a realm. One goroutine owns a Shard and its
// World. Times are milliseconds of the server's clock.
package shard

import (
	"slices"
	"sync/atomic"

	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/feed"
	"github.com/everacre/everacre/world/move"
)

// Stats are a shard's running totals. Any goroutine may read them.
type Stats struct {
	Players             atomic.Int64
	Corrections, Resets atomic.Uint64
}

// Shard is a World, the players who are seated at it, and its checkpoints.
type Shard struct {
	Stats Stats

	// World may be called between two steps.
	World *world.World

	tick    int64
	viewers []viewer // by seat
	seats   map[world.ID]Seat
	zones   zones
	rosters rosters
	hidden  hiddenNews
	out     output
	saver   saver

	editWatchers editWatchers

	// revealing holds the seats that are owed entities, and may hold others.
	revealing []Seat

	announced []byte // for every seat
	scratch   []byte
}

// New returns a shard for a world that has been loaded. NextID is the one that is
// on disk.
func New(w *world.World, nextID world.ID) *Shard {
	return &Shard{
		World: w, seats: map[world.ID]Seat{}, zones: zones{live: map[feed.Zone]*zone{}},
		rosters: rosters{world: w, encoded: map[rosterKey][]byte{}}, saver: saver{savedNextID: nextID},
	}
}

// Step runs the tick of a moment, and releases the inputs.
//
// Players leave and join after the tick, so that a leaver's last messages count,
// and a takeover does both between the same two ticks: nobody sees it blink.
func (s *Shard) Step(now int64, inputs []*Inputs) *Frames {
	s.tick = now / move.TickMillis
	s.out.begin(s.tick)
	for _, in := range inputs {
		s.take(in)
	}
	s.seatArrivals(inputs)
	s.World.Tick(s.tick, s.publish)
	s.dismiss()
	for _, in := range inputs {
		for _, change := range in.Seatings {
			if change.Character == 0 {
				s.leave(change.Seat)
			} else {
				s.join(change.Seat, change.Character, change.Features)
			}
		}
		in.release()
	}
	s.Stats.Players.Store(int64(len(s.seats)))
	s.out.frames.Players = len(s.seats)
	return s.out.frames
}

// seatArrivals spares those who follow their character from another shard a tick.
func (s *Shard) seatArrivals(inputs []*Inputs) {
	for _, in := range inputs {
		in.Seatings = slices.DeleteFunc(in.Seatings, func(change Seating) bool {
			awaited := s.World.Awaits(change.Character)
			if awaited {
				s.join(change.Seat, change.Character, change.Features)
			}
			return awaited
		})
	}
}

func (s *Shard) take(in *Inputs) {
	for i := range in.moves {
		m := &in.moves[i]
		s.World.Input(m.tick, m.character, &m.input)
	}
	for _, m := range in.Messages {
		s.World.Deliver(m.Character, m.Message)
	}
	for _, report := range in.Reports {
		s.hear(report)
	}
}

// publish encodes a tick. Zone frames go by the views as they were before the
// tick; a changed view is then made up from the state after it.
func (s *Shard) publish(t *feed.Tick) {
	s.rosters.begin(t)
	s.updateHidden(t)
	s.broadcastEdits(t)
	for _, z := range s.zones.sort(t) {
		s.broadcast(z)
	}
	for i := range t.Notices {
		if seat, seated := s.seats[world.ID(t.Notices[i].Player)]; seated {
			s.notify(seat, &t.Notices[i])
		}
	}
	s.revealAll()
	s.showHidden()
	s.tellGroups(t)
	s.tellAnnounced()
}

// callGap is the least time between two steps, which leaves room for calls however
// slow the steps are.
const callGap = 5

// NextStep returns when to step again after a step that began and ended at these
// times. A late step skips the ticks that it missed.
func NextStep(began, ended int64) int64 {
	return max((began/move.TickMillis+1)*move.TickMillis, ended+callGap)
}
