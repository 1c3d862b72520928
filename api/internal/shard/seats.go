package shard

import (
	"cmp"
	"errors"

	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/feed"
)

// viewer is what the client at a seat has been told.
type viewer struct {
	scope
	character world.ID // 0 while the seat is empty
	sight     feed.Sight
	hidden    hiddenView
	edits     editView

	features    feed.Features
	welcomed    bool
	crossed     bool
	behind      bool // it gets no news of entities, and holds ones that it must forget
	awaited     bool // it is owed entities, and has yet to take those before them
	isRevealing bool // it is in Shard.revealing
}

func (s *Shard) join(seat Seat, character world.ID, features feed.Features) {
	if missing := int(seat) + 1 - len(s.viewers); missing > 0 {
		s.viewers = append(s.viewers, make([]viewer, missing)...)
	}
	if err := s.World.JoinWith(character, features); errors.Is(err, world.ErrElsewhere) {
		s.out.note(Note{Seat: seat, Kind: Crossed})
		return
	} else if err != nil {
		reason := err.Error()
		if !errors.As(err, new(world.Refusal)) {
			reason = "This character cannot be played: " + reason
		}
		s.out.note(Note{seat, Dismissed, reason})
		return
	}
	s.viewers[seat].character, s.viewers[seat].features, s.seats[character] = character, features, seat
}

func (s *Shard) leave(seat Seat) {
	s.unseat(seat)
	s.out.note(Note{Seat: seat, Kind: Free})
}

func (s *Shard) unseat(seat Seat) {
	v := &s.viewers[seat]
	if v.character == 0 {
		return
	}
	for key := range v.view.Zones {
		s.zones.unsubscribe(seat, key, v.knows(key.Spot))
	}
	s.watchEdits(seat, feed.View{})
	delete(s.seats, v.character)
	if !v.crossed { // else it may be back already, for another session
		s.World.Leave(v.character)
	}
	*v = viewer{isRevealing: v.isRevealing}
}

// dismiss ends the sessions of those who were kicked or crossed in this tick. Their
// characters leave at once, and their seats are free when the sessions say so.
func (s *Shard) dismiss() {
	for _, n := range s.out.frames.Notes {
		if n.Kind == Dismissed || n.Kind == Crossed {
			s.unseat(n.Seat)
		}
	}
}

// notify encodes what one player alone must be told.
func (s *Shard) notify(seat Seat, n *feed.Notice) {
	v := &s.viewers[seat]
	if v.crossed = n.Crossed; n.Kicked {
		s.out.note(Note{seat, Dismissed, n.KickReason})
		return
	}
	first := !v.welcomed
	if first {
		v.welcomed, s.scratch = true, wire.AppendNumber(s.scratch[:0], wire.OpWelcome, n.Player)
		s.out.tell(seat, News, s.scratch)
	}
	if n.Sight != v.sight {
		s.tellSight(seat, n.Sight)
		s.followEdits(seat)
		s.moveView(seat, n.Sight.View)
		s.reveal(seat, first)
	}
	ops := s.scratch[:0]
	if n.Corrected {
		ops = wire.AppendCorrection(ops, n.Correction)
		if n.Correction.Cause == feed.Disagreed {
			s.Stats.Corrections.Add(1)
		}
	}
	for _, owned := range n.Owned {
		ops = wire.AppendOwned(ops, owned)
	}
	for _, m := range n.Messages {
		ops = wire.AppendMessage(ops, m)
	}
	if n.Crossed {
		if v.features.Has(feed.Crossing) {
			ops = wire.AppendNumber(ops, wire.OpCrossed, n.Handled)
		}
		s.out.note(Note{Seat: seat, Kind: Crossed})
	}
	s.out.tell(seat, Personal, ops)
	s.scratch = ops
}

func (s *Shard) tellSight(seat Seat, sight feed.Sight) {
	v, ops := &s.viewers[seat], s.scratch[:0]
	held := v.sight.Zones
	if sight.Instance != v.sight.Instance {
		ops = wire.AppendInstance(ops, sight.Instance)
	}
	if sight.Map != v.sight.Map || sight.Instance != v.sight.Instance || sight.Revision != v.sight.Revision {
		ops, held = wire.AppendMap(ops, sight.Map, sight.Revision), patch.Rect{}
	}
	ops = wire.AppendView(ops, wire.View{Distance: sight.Distance, Tiles: sight.View.Rect(), Zones: sight.Zones})
	if sight.Zones != held {
		var room [32]feed.ZoneVersion
		ops = wire.AppendZones(ops, s.World.ZoneVersions(room[:0], cmp.Or(sight.Instance.Name, sight.Map), sight.Zones, held))
	}
	s.out.tell(seat, News, ops)
	v.sight, s.scratch = sight, ops
}
