package shard

import (
	"maps"
	"slices"

	"github.com/everacre/everacre/api/internal/wire"
)

// Announce tells every player, with the next step, what has been published of the game.
func (s *Shard) Announce(news []wire.Published) {
	for _, p := range news {
		s.announced = wire.AppendPublished(s.announced, p)
	}
}

func (s *Shard) tellAnnounced() {
	if len(s.announced) > 0 && len(s.seats) > 0 {
		s.out.add(Part{Ops: s.out.keep(s.announced), Kind: News}, slices.Sorted(maps.Values(s.seats)))
	}
	s.announced = nil
}
