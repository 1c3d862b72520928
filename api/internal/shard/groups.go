package shard

import (
	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/world/feed"
)

// tellGroups encodes shared entities and groups' messages, each once.
func (s *Shard) tellGroups(t *feed.Tick) {
	for _, shared := range t.Shared {
		s.scratch = wire.AppendShared(s.scratch[:0], shared.Change)
		kind := News
		if shared.Change.First {
			kind = Arrivals
		}
		s.out.add(Part{Ops: s.out.keep(s.scratch), Kind: kind}, s.seatsOf(shared.To))
	}
	for _, m := range t.Multicasts {
		s.multicast(m.Message, s.seatsOf(m.To))
	}
}

func (s *Shard) multicast(m feed.Message, seats []Seat) {
	if len(seats) > 0 {
		s.scratch = wire.AppendMessage(s.scratch[:0], m)
		s.out.add(Part{Ops: s.out.keep(s.scratch), Kind: Broadcasts, Broadcasts: 1}, seats)
	}
}
