package live

import (
	"slices"

	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/feed"
)

// A client's backlog is what it has not acknowledged, apart from its first state
// or the entities that last came into its view all at once.
const (
	// staleBacklog stops its zone frames. Once it is down to freshBacklog, it is
	// sent the state of its view afresh. That leaves room for a steady flow of its
	// own messages, which are never stopped.
	staleBacklog = 256 << 10
	freshBacklog = 64 << 10

	// maxBacklog ends its session, since its own messages cannot be skipped.
	maxBacklog = 4 << 20
)

// stream is what a session has been told.
type stream struct {
	sight  feed.Sight
	report int64

	// Each frame reads these and the head of the link, so they lie together.
	view    feed.View // that it listens to; none while it is stale
	open    bool      // an OpTick awaits its OpEnd
	isStale bool
	tick    int64
	burst   int
	link    wire.Link
}

// write adds operations to a session's part of this tick.
func (h *Hub) write(s *Session, ops []byte) {
	if !s.open {
		var begin [12]byte
		s.link.Write(wire.AppendNumber(begin[:0], wire.OpTick, uint64(h.tick-s.tick)))
		s.open, s.tick, h.written = true, h.tick, append(h.written, s)
	}
	s.link.Write(ops)
}

var endOfTick = wire.AppendEmpty(nil, wire.OpEnd)

// publish queues a tick for every session. Zone frames go by the views as they
// were before the tick; a changed view is then made up from the state after it.
func (h *Hub) publish(now int64, t *feed.Tick) {
	h.forgetEnters(t.Changes)
	for level, zones := range h.levels {
		if zones > 0 {
			h.sortIntoZones(t, uint8(level))
		}
	}
	for _, z := range h.stirred {
		h.broadcast(z)
	}
	for i := range t.Notices {
		if s := h.playing[world.ID(t.Notices[i].Player)]; s != nil {
			h.notify(now, s, &t.Notices[i])
		}
	}
	h.refresh()
	h.setPace()
	for _, s := range h.written {
		s.link.Write(endOfTick)
		s.open = false
		s.burst = min(s.burst, s.link.Backlog())
		if backlog := s.link.Backlog() - s.burst; backlog > maxBacklog {
			h.end(now, s, wire.TooSlow, "")
		} else if backlog > staleBacklog && !s.isStale {
			h.subscribe(s, feed.View{})
			s.isStale, h.stale = true, append(h.stale, s)
		}
	}
	h.stirred, h.written = emptied(h.stirred), emptied(h.written)
}

func (h *Hub) notify(now int64, s *Session, n *feed.Notice) {
	if n.Kicked {
		h.end(now, s, wire.Kicked, n.KickReason)
		return
	}
	ops, first := h.frame[:0], s.report == 0
	if first {
		ops = h.appendPace(wire.AppendNumber(ops, wire.OpWelcome, n.Player), s)
	}
	if old, sight := s.sight, n.Sight; sight != old {
		if sight.Map != old.Map || sight.Revision != old.Revision {
			ops, old.Zones = wire.AppendMap(ops, sight.Map, sight.Revision), patch.Rect{}
		}
		ops = wire.AppendView(ops, wire.View{Distance: sight.Distance, Tiles: sight.View.Rect(), Zones: sight.Zones})
		if sight.Zones != old.Zones {
			var room [32]feed.ZoneVersion
			ops = wire.AppendZones(ops, h.world.ZoneVersions(room[:0], sight.Map, sight.Zones, old.Zones))
		}
		if s.sight = sight; !s.isStale {
			ops = h.appendViewChange(ops, s)
		}
	}
	if n.Corrected {
		ops = wire.AppendCorrection(ops, n.Correction)
		if n.Correction.Cause == feed.Disagreed {
			h.Stats.Corrections.Add(1)
		}
	}
	for _, owned := range n.Owned {
		ops = wire.AppendOwned(ops, owned)
	}
	if first {
		s.burst = len(ops)
	}
	for _, m := range n.Messages {
		ops = wire.AppendMessage(ops, m)
	}
	if n.Corrected || len(n.Messages)+len(n.Owned) > 0 {
		h.hurry(s)
	}
	h.frame = ops
	h.write(s, ops)
}

// appendViewChange moves a session's subscriptions to its sight.
func (h *Hub) appendViewChange(ops []byte, s *Session) []byte {
	old, view, before := s.view, s.sight.View, len(ops)
	if old == view {
		return ops
	}
	h.world.Between(old, view, func(_ uint64, handle uint32) { ops = wire.AppendNumber(ops, wire.OpLeave, uint64(handle)) })
	h.world.Between(view, old, func(id uint64, handle uint32) { ops = h.appendEnter(ops, id, handle) })
	h.subscribe(s, view)
	s.burst = max(s.burst, len(ops)-before)
	return ops
}

// refresh starts again with the slow clients that have caught up.
func (h *Hub) refresh() {
	h.stale = slices.DeleteFunc(h.stale, func(s *Session) bool {
		if s.state == playing && s.link.Backlog() <= freshBacklog {
			h.Stats.Resets.Add(1)
			h.frame = h.appendViewChange(wire.AppendEmpty(h.frame[:0], wire.OpReset), s)
			h.write(s, h.frame)
			s.isStale = false
		}
		return !s.isStale || s.state != playing
	})
}
