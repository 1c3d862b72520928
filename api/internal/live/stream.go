package live

import (
	"fmt"
	"slices"

	"github.com/everacre/everacre/api/internal/shard"
	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/world/feed"
)

// A client's backlog is what it has not acknowledged, apart from its first state
// and bursts of entities that came into its view.
const (
	// staleBacklog stops the news of entities. Once the client is down to
	// freshBacklog, it is sent the state of its view afresh. That leaves room for a
	// steady flow of messages.
	staleBacklog = 256 << 10
	freshBacklog = 64 << 10

	// broadcastBacklog stops broadcasts too. The client is told how many it missed.
	broadcastBacklog = 2 << 20

	// maxBacklog ends its session, since its own messages cannot be skipped.
	maxBacklog = 4 << 20

	// maxBursts bounds what is set apart from a backlog, unless it came in one tick.
	maxBursts = 4 << 20
)

// missedMessage tells a client how many broadcasts it was not sent.
const missedMessage = "everacre.missed"

// stream is what a session has been told.
type stream struct {
	open    bool // an OpTick awaits its OpEnd
	behind  bool // the shard has been told so
	awaited bool // the shard wants to hear when it has caught up
	report  uint8
	missed  uint32 // broadcasts, of which it has yet to hear

	burst, arrived int32 // bytes set apart from its backlog, before this tick and in it
	tick           int64
}

// streams is a hub's state while it copies frames.
type streams struct {
	tick    int64
	written []*Session // that were told something in this tick
	missing []*Session // that have missed broadcasts
}

// Deliver adds a step's frames to the sessions' streams. Flush next.
func (h *Hub) Deliver(now int64, f *shard.Frames) {
	h.steps++
	h.tick = f.Tick
	h.tellMissed()
	for i := range f.Parts {
		part := &f.Parts[i]
		for _, seat := range part.To {
			if s := h.at(seat); s != nil {
				h.writePart(s, part)
			}
		}
	}
	if h.setPace(f.Players) {
		for _, s := range h.seated {
			if s != nil && s.state == playing {
				h.open(s)
			}
		}
	}
	for _, s := range h.written {
		h.close(now, s)
	}
	h.written = emptied(h.written)
	for _, note := range f.Notes {
		h.takeNote(now, note)
	}
	h.beginTurn(now)
}

// open begins a session's part of this tick, if it has none yet.
func (h *Hub) open(s *Session) {
	if !s.open {
		var begin [12]byte
		s.link.Write(wire.AppendNumber(begin[:0], wire.OpTick, uint64(h.tick-s.tick)))
		s.open, s.tick, h.written = true, h.tick, append(h.written, s)
	}
}

func (s *Session) backlog() int { return s.link.Backlog() - int(s.burst+s.arrived) }

func (h *Hub) writePart(s *Session, part *shard.Part) {
	large := len(part.Ops) >= shard.Large
	switch part.Kind {
	case shard.Broadcasts:
		if s.missed > 0 || s.backlog() > broadcastBacklog {
			h.miss(s, part.Broadcasts)
			return
		}
	case shard.Arrivals:
		if large {
			s.arrived += int32(len(part.Ops))
		}
	case shard.Personal:
		h.sendSoon(s)
	}
	h.open(s)
	if large {
		s.link.Share(part.Ops)
	} else {
		s.link.Write(part.Ops)
	}
}

func (h *Hub) miss(s *Session, count int32) {
	if s.missed == 0 {
		h.missing = append(h.missing, s)
	}
	s.missed += uint32(count)
	h.Stats.MissedBroadcast.Add(uint64(count))
}

// tellMissed tells those who have room for broadcasts again how many they missed.
func (h *Hub) tellMissed() {
	h.missing = slices.DeleteFunc(h.missing, func(s *Session) bool {
		if s.state == playing && s.backlog() <= broadcastBacklog/2 {
			h.open(s)
			s.link.Write(wire.AppendMessage(nil, feed.Message{Name: missedMessage, JSON: fmt.Appendf(nil, `{"count":%d}`, s.missed)}))
			s.missed = 0
		}
		return s.missed == 0 || s.state != playing
	})
}

var endOfTick = wire.AppendEmpty(nil, wire.OpEnd)

// close ends a session's part of this tick, and judges its backlog.
func (h *Hub) close(now int64, s *Session) {
	if s.report != h.pace.report {
		h.tellPace(s)
	}
	s.link.Write(endOfTick)
	unacknowledged := int32(s.link.Backlog())
	if s.state == joining {
		s.state, s.arrived = playing, unacknowledged
	}
	s.burst = min(s.burst+s.arrived, max(maxBursts, s.burst, s.arrived), unacknowledged)
	s.open, s.arrived = false, 0
	switch backlog := s.backlog(); {
	case backlog > maxBacklog:
		h.end(now, s, wire.TooSlow, "")
	case backlog > staleBacklog && !s.behind:
		s.behind, s.awaited = true, true
		h.inputs.Reports = append(h.inputs.Reports, shard.Report{Seat: s.seat, Behind: true})
	}
}

func (h *Hub) takeNote(now int64, note shard.Note) {
	switch s := h.at(note.Seat); {
	case note.Kind == shard.Free && h.owns(note.Seat):
		h.freeSeats = append(h.freeSeats, note.Seat)
	case s == nil:
	case note.Kind == shard.Dismissed:
		h.end(now, s, wire.Kicked, note.Text)
	case note.Kind == shard.Crossed:
		h.cross(now, s)
	case note.Kind == shard.Awaits:
		s.awaited = true
		h.reportIfCaughtUp(s)
	}
}

func (h *Hub) reportIfCaughtUp(s *Session) {
	if s.awaited && s.link.Backlog() <= freshBacklog {
		s.awaited, s.behind = false, false
		h.inputs.Reports = append(h.inputs.Reports, shard.Report{Seat: s.seat})
	}
}
