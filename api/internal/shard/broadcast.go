package shard

import (
	"cmp"
	"slices"

	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/world/feed"
)

const (
	// maxMovers keeps one operation well below what a client accepts.
	maxMovers = 256

	// broadcastBytes ends a part of events, which a client gets or misses whole.
	broadcastBytes = 16 << 10
)

// broadcast encodes a zone's part of the tick, once for all who have it in view.
func (s *Shard) broadcast(z *zone) {
	if len(z.told) > 0 {
		s.broadcastChanges(z)
		s.broadcastCrossings(z.told, z.departures, News)
		s.broadcastCrossings(z.told, z.arrivals, Arrivals)
	}
	for events := z.events; len(events) > 0; {
		if len(events[0].Only) > 0 {
			s.broadcastHidden(z, events[0])
			events = events[1:]
			continue
		}
		ops, count := s.scratch[:0], 0
		for ; count < len(events) && len(events[count].Only) == 0 && len(ops) < broadcastBytes; count++ {
			ops = wire.AppendMessage(ops, events[count].Message)
		}
		s.out.add(Part{Ops: s.out.keep(ops), Kind: Broadcasts, Broadcasts: int32(count)}, z.told, z.untold)
		s.scratch, events = ops, events[count:]
	}
}

func (s *Shard) broadcastChanges(z *zone) {
	if len(z.changes) == 0 {
		return
	}
	ops := s.scratch[:0]
	for _, c := range z.changes {
		if len(c.Components) > 0 {
			ops = wire.AppendComponents(ops, c.Handle, c.Components)
		}
	}
	movers := slices.DeleteFunc(z.changes, func(c *feed.Change) bool { return len(c.Legs) == 0 })
	slices.SortFunc(movers, func(a, b *feed.Change) int { return cmp.Compare(a.Handle, b.Handle) })
	for some := range slices.Chunk(movers, maxMovers) {
		ops = wire.AppendMoves(ops, s.tick, some)
	}
	s.out.add(Part{Ops: s.out.keep(ops), Kind: News}, z.told)
	s.scratch = ops
}

// stretch is the crossings that share their other zone, and where their operations
// end.
type stretch struct {
	other feed.Zone
	end   int
}

// broadcastCrossings encodes crossings side by side, in order of their other zone.
// A seat gets the runs of them whose other zone it does not know, so a crowd that
// comes from everywhere is still one part.
func (s *Shard) broadcastCrossings(seats []Seat, crossings []crossing, kind Kind) {
	if len(crossings) == 0 {
		return
	}
	slices.SortStableFunc(crossings, func(a, b crossing) int {
		return cmp.Or(cmp.Compare(a.other.Area, b.other.Area), cmp.Compare(a.other.Y, b.other.Y), cmp.Compare(a.other.X, b.other.X))
	})
	var room [8]stretch
	stretches, ops := room[:0], s.scratch[:0]
	for _, x := range crossings {
		if kind == Arrivals {
			ops = s.rosters.appendEnter(ops, x.change.ID, x.change.Handle)
		} else {
			ops = appendLeave(ops, x.change.Handle)
		}
		if n := len(stretches); n > 0 && stretches[n-1].other == x.other {
			stretches = stretches[:n-1]
		}
		stretches = append(stretches, stretch{x.other, len(ops)})
	}
	s.scratch, ops = ops, s.out.keep(ops)
	for _, seat := range seats {
		v, start, end := &s.viewers[seat], 0, 0
		for _, next := range stretches {
			if v.knows(next.other.Spot) {
				s.out.share(seat, kind, ops[start:end])
				start = next.end
			}
			end = next.end
		}
		s.out.share(seat, kind, ops[start:end])
	}
}

func appendLeave(ops []byte, handle uint32) []byte {
	return wire.AppendNumber(ops, wire.OpLeave, uint64(handle))
}
