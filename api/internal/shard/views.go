package shard

import (
	"cmp"
	"slices"

	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/world/feed"
)

// revealBytes is how much of a changed view a client is sent at a time. The rest
// follows, nearest first, as fast as it takes them.
const revealBytes = 32 << 10

// scope is a view, and how much of it a client knows.
type scope struct {
	view   feed.View
	untold []feed.Zone // the zones in it whose entities it has not been told
}

func (sc *scope) knows(spot feed.Spot) bool {
	return sc.view.Has(spot) && (len(sc.untold) == 0 || !slices.Contains(sc.untold, spot.Zone(sc.view.Level)))
}

// moveView has the entities leave that a seat's view has lost, and subscribes it
// to its new zones. Those stay untold until they are revealed.
func (s *Shard) moveView(seat Seat, view feed.View) {
	v := &s.viewers[seat]
	old := v.scope
	if view == old.view {
		return
	}
	v.scope = scope{view: view}
	s.reviewHidden(seat)
	sameLevel, finest := old.view.Level == view.Level, max(old.view.Level, view.Level)
	for key := range old.view.Zones {
		if sameLevel && view.Has(key.Spot) {
			continue
		}
		known := old.knows(key.Spot)
		s.zones.unsubscribe(seat, key, known)
		for piece := range divided(key, finest).Zones {
			if known && !view.Has(piece.Spot) {
				s.tellRoster(seat, piece, false)
			}
		}
	}
	for key := range view.Zones {
		// A zone that it knew in part, at a finer level, is completed at once.
		pieces, known := divided(key, finest), false
		for piece := range pieces.Zones {
			known = known || old.knows(piece.Spot)
		}
		for piece := range pieces.Zones {
			if known && !old.knows(piece.Spot) {
				s.tellRoster(seat, piece, true)
			}
		}
		if !known {
			v.untold = append(v.untold, key)
		}
		if !sameLevel || !old.view.Has(key.Spot) {
			s.zones.subscribe(seat, key, known)
		}
	}
}

// divided returns a zone as a view of zones at a level that is no coarser.
func divided(z feed.Zone, level uint8) feed.View {
	view := viewOf(z)
	view.Level = level
	return view
}

func (s *Shard) tellRoster(seat Seat, zone feed.Zone, entering bool) {
	// A small roster is no burst, and can share a part with the view that needs it.
	switch ops := s.rosters.of(zone, entering); {
	case len(ops) < Large:
		s.out.tell(seat, News, ops)
	case entering:
		s.out.share(seat, Arrivals, ops)
	default:
		s.out.share(seat, News, ops)
	}
}

// reveal tells a seat of the entities in its untold zones: all of them, or as many
// as it is ready for. The zone of its own character never waits.
func (s *Shard) reveal(seat Seat, all bool) {
	v := &s.viewers[seat]
	if v.behind || len(v.untold) == 0 {
		return
	}
	count := len(v.untold)
	if !all && (v.awaited || s.countWithin(v.untold, revealBytes) < count) {
		count = s.chooseNearest(v)
	}
	for _, key := range v.untold[:count] {
		s.zones.setTold(seat, key, true)
		s.tellRoster(seat, key, true)
	}
	if count > 0 {
		s.reviewHidden(seat)
	}
	v.untold = v.untold[count:]
	if len(v.untold) == 0 {
		v.untold = nil
		return
	}
	s.keepRevealing(seat)
	if !v.awaited {
		v.awaited = true
		s.out.note(Note{Seat: seat, Kind: Awaits})
	}
}

// chooseNearest sorts a viewer's untold zones, and returns how many to reveal now.
func (s *Shard) chooseNearest(v *viewer) int {
	own := s.World.Spot(uint64(v.character)).Zone(v.view.Level)
	if v.awaited && !slices.Contains(v.untold, own) {
		return 0
	}
	distance := func(z feed.Zone) int64 {
		x, y := int64(z.X-own.X), int64(z.Y-own.Y)
		return x*x + y*y
	}
	slices.SortStableFunc(v.untold, func(a, b feed.Zone) int { return cmp.Compare(distance(a), distance(b)) })
	if v.awaited {
		return 1
	}
	return max(s.countWithin(v.untold, revealBytes), 1)
}

// countWithin returns how many of some zones, from the first, fit in so many bytes.
func (s *Shard) countWithin(zones []feed.Zone, room int) int {
	for i, key := range zones {
		if room -= len(s.rosters.of(key, true)); room < 0 {
			return i
		}
	}
	return len(zones)
}

func (s *Shard) keepRevealing(seat Seat) {
	if v := &s.viewers[seat]; !v.isRevealing {
		v.isRevealing, s.revealing = true, append(s.revealing, seat)
	}
}

// revealAll goes on with the seats that are owed entities.
func (s *Shard) revealAll() {
	s.revealing = slices.DeleteFunc(s.revealing, func(seat Seat) bool {
		v := &s.viewers[seat]
		afresh := v.behind && !v.awaited
		if afresh {
			// Whole, so that the entities which it holds rightly do not blink.
			v.behind = false
			s.out.tell(seat, News, reset)
			s.followEdits(seat)
			s.Stats.Resets.Add(1)
		}
		s.reveal(seat, afresh)
		v.isRevealing = len(v.untold) > 0 && !v.behind
		return !v.isRevealing
	})
}

var reset = wire.AppendEmpty(nil, wire.OpReset)

// hear takes a report of how a client keeps up.
func (s *Shard) hear(r Report) {
	v := &s.viewers[r.Seat]
	if v.character == 0 {
		return
	}
	v.awaited = r.Behind
	if !r.Behind {
		s.keepRevealing(r.Seat)
		return
	}
	v.behind, v.hidden.held = true, nil
	s.followEdits(r.Seat)
	known := v.scope
	v.untold = slices.Collect(v.view.Zones)
	for _, key := range v.untold {
		if known.knows(key.Spot) {
			s.zones.setTold(r.Seat, key, false)
		}
	}
}
