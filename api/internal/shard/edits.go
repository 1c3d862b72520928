package shard

import (
	"slices"

	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world/feed"
)

// maxLiveChanges bounds one operation. Clients download a larger change to a zone.
const maxLiveChanges = 8 * feed.ZoneCells

// editView is what a client has been told of the map as played.
type editView struct {
	view     feed.View // the zero View while it gets no edits
	mapName  string
	holdsAny bool
	tilesets []patch.TilesetRef
}

// editWatchers are the seats that get each live zone's edits, in rising order. A realm
// has none until its first edit, and so pays nothing for them.
type editWatchers map[feed.Zone][]Seat

func (ws editWatchers) move(seat Seat, from, to feed.View) {
	for key := range from.Zones {
		if !to.Has(key.Spot) {
			i, _ := slices.BinarySearch(ws[key], seat)
			if ws[key] = slices.Delete(ws[key], i, i+1); len(ws[key]) == 0 {
				delete(ws, key)
			}
		}
	}
	for key := range to.Zones {
		if !from.Has(key.Spot) {
			i, _ := slices.BinarySearch(ws[key], seat)
			ws[key] = slices.Insert(ws[key], i, seat)
		}
	}
}

// broadcastEdits encodes each zone's edits once, for all who had it in view.
func (s *Shard) broadcastEdits(t *feed.Tick) {
	if len(t.Edited) == 0 {
		return
	}
	if s.editWatchers == nil {
		s.editWatchers = editWatchers{}
		for seat := range s.viewers {
			s.editWatchers.move(Seat(seat), feed.View{}, s.viewers[seat].edits.view)
		}
	}
	for seat := 0; len(t.NewTilesets) > 0 && seat < len(s.viewers); seat++ {
		if slices.Contains(t.NewTilesets, s.viewers[seat].edits.view.Area) {
			s.tellTilesets(Seat(seat))
		}
	}
	var outdated []Seat
	for _, edited := range t.Edited {
		x, y := feed.TileOf(edited.Zone, 0)
		seats := s.editWatchers[feed.Zone{Spot: feed.Spot{Area: edited.Area, X: x, Y: y}}]
		for _, seat := range seats {
			s.viewers[seat].edits.holdsAny = true
		}
		if len(edited.Changes) > maxLiveChanges {
			outdated = append(outdated, seats...)
		} else if len(seats) > 0 {
			s.scratch = wire.AppendEdits(s.scratch[:0], edited.Zone, edited.Changes)
			s.out.add(Part{Ops: s.out.keep(s.scratch), Kind: News}, seats)
		}
	}
	slices.Sort(outdated)
	for _, seat := range slices.Compact(outdated) {
		s.tellPlayed(seat)
	}
}

// followEdits has a seat get the edits in its view, unless its client is behind.
func (s *Shard) followEdits(seat Seat) {
	v := &s.viewers[seat]
	if !v.features.Has(feed.Edits) || v.behind {
		s.watchEdits(seat, feed.View{})
		return
	}
	changed := v.sight.Wide != v.edits.view || v.sight.Map != v.edits.mapName
	s.watchEdits(seat, v.sight.Wide)
	v.edits.mapName = v.sight.Map
	s.tellTilesets(seat)
	if changed {
		s.tellPlayed(seat)
	}
}

func (s *Shard) watchEdits(seat Seat, view feed.View) {
	v := &s.viewers[seat].edits
	if s.editWatchers != nil && view != v.view {
		s.editWatchers.move(seat, v.view, view)
	}
	v.view = view
}

func (s *Shard) tellPlayed(seat Seat) {
	v := &s.viewers[seat].edits
	versions := s.World.EditsIn(v.view)
	if len(versions) > 0 || v.holdsAny {
		v.holdsAny, s.scratch = len(versions) > 0, wire.AppendPlayed(s.scratch[:0], versions)
		s.out.tell(seat, News, s.scratch)
	}
}

func (s *Shard) tellTilesets(seat Seat) {
	v := &s.viewers[seat].edits
	if tilesets := s.World.SpareTilesets(v.view.Area); !slices.Equal(tilesets, v.tilesets) {
		v.tilesets, s.scratch = tilesets, wire.AppendTilesets(s.scratch[:0], tilesets)
		s.out.tell(seat, News, s.scratch)
	}
}
