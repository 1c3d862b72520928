package live

import (
	"cmp"

	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/world/move"
)

// MaxSendRate is a packet in each tick.
const MaxSendRate = 1000 / move.TickMillis

// pace is how often packets go each way. One costs the same whatever it holds, so
// a fuller realm sends fewer.
type pace struct {
	players int   // from this many on,
	rate    int   // a session is sent to so many times a second,
	report  uint8 // and a moving client reports every so many ticks
}

var paces = [...]pace{{0, MaxSendRate, 2}, {150, 10, 5}, {1500, 5, 8}}

// lateTurn is how long after a turn the next begins with no frames, so that
// acknowledgements and repairs go on while a step is slow.
const lateTurn = move.TickMillis * 3 / 2

const (
	// Packets are collected every pollWait milliseconds, which costs less than waking
	// for each one, or every busyWait after finding busyPoll of them.
	pollWait = 17
	busyWait = 3
	busyPoll = 150

	// stepLead is how long before each step they are collected too.
	stepLead = 2
)

// NextPoll returns when to give a hub its packets and Flush it again, after it was
// given so many.
func (hs *Hubs) NextPoll(now int64, received int) int64 {
	beforeStep := ((now+stepLead)/move.TickMillis+1)*move.TickMillis - stepLead
	switch {
	case received >= busyPoll:
		return min(beforeStep, now+busyWait)
	case received > 0 || hs.Stats.Sessions.Load() > 0:
		return min(beforeStep, now+pollWait)
	}
	return beforeStep
}

// schedule says which sessions to send to. A turn comes with each step's frames.
type schedule struct {
	pace     pace
	turn     int
	turnedAt int64

	soon []*Session // in the next turn
	due  []*Session // due[sent:] are left of this one
	sent int
}

// turns is a session's place in the schedule, and what it is owed.
type turns struct{ isSoon, isDue, ackDue, probeDue bool }

// setPace reports whether the pace has changed.
func (h *Hub) setPace(players int) bool {
	before, next := h.pace, paces[0]
	for _, p := range paces {
		// The margin keeps the pace steady while players come and go.
		if players >= p.players || p.players <= before.players && players >= p.players*4/5 {
			next = p
		}
	}
	h.pace = next
	return next != before
}

func (h *Hub) tellPace(s *Session) {
	var room [4]byte
	s.report, s.link.AckWait = h.pace.report, int64(h.pace.report)*move.TickMillis
	s.link.Write(wire.AppendNumber(room[:0], wire.OpPace, uint64(s.report)))
}

// sendNow has a session sent to by the next Flush.
func (h *Hub) sendNow(s *Session) {
	if !s.isDue {
		s.isDue, h.due = true, append(h.due, s)
	}
}

// sendSoon has a session sent to in the next turn, whatever the pace.
func (h *Hub) sendSoon(s *Session) {
	if !s.isSoon {
		s.isSoon, h.soon = true, append(h.soon, s)
	}
}

func (h *Hub) beginTurn(now int64) {
	h.turnedAt = now
	h.turn = (h.turn + 1) % MaxSendRate
	h.due, h.sent = h.due[:copy(h.due, h.due[h.sent:])], 0
	h.readHeldMessages(now)
	for _, s := range h.soon {
		s.isSoon = false
		h.sendNow(s)
	}
	h.soon = emptied(h.soon)

	// Seats take their turns in as many groups as a second has ticks. A group's
	// turns are spread evenly over the second, at any rate.
	rate := cmp.Or(h.options.SendRate, h.pace.rate)
	var chosen [MaxSendRate]bool
	for group := range chosen {
		chosen[group] = (h.turn+group)*rate%MaxSendRate < rate
	}
	for i, s := range h.seated {
		if s != nil && chosen[i%MaxSendRate] {
			h.sendNow(s)
		}
	}
}
