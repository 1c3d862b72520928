package world

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/everacre/everacre/world/feed"
)

// audience says who sees an entity. Its zero value is all who are near.
type audience struct {
	Hidden  bool       `json:"hidden"` // from all but these:
	Players []ID       `json:"players,omitempty"`
	Groups  groupNames `json:"groups,omitempty"`

	// By says who chose this for the entity of a map object. Only the map's choice
	// follows the object's name and layer.
	By string `json:"by,omitempty"`
}

const byMap, byGame = "map", "game"

// hiddenByMap are the ties of an entity whose map object is the server's.
var hiddenByMap = RawComponent{Name: tiesComponent.name, JSON: []byte(`{"audience":{"hidden":true,"by":"map"}}`)}

// IsZero reports whether there is nothing to save.
func (a audience) IsZero() bool { return !a.Hidden && a.By == "" }

func (a *audience) check() error {
	switch {
	case len(a.Players) > maxViewers:
		return fmt.Errorf("an entity can be shown to at most %d players; use a group for more", maxViewers)
	case !a.Hidden && len(a.Players)+len(a.Groups) > 0:
		return errors.New(`an audience with players or groups needs "hidden":true`)
	}
	return nil
}

// ShowOnlyTo hides the entity and its broadcasts from all but some characters, or
// from all if there are none. A player always sees itself, and hooks see everything.
// Like ShowOnlyToGroup and ShowToAll, it replaces any earlier choice.
func (e *Entity) ShowOnlyTo(characters []*Entity) {
	a := audience{Hidden: true}
	for _, c := range characters {
		if c == nil || c.account == "" {
			panic(errors.New("an entity can be shown only to characters"))
		}
		a.Players = append(a.Players, c.id)
	}
	e.chooseAudience(a)
}

// ShowOnlyToGroup hides the entity and its broadcasts from all but a group's
// members, whoever they are at the time.
func (e *Entity) ShowOnlyToGroup(group string) {
	e.chooseAudience(audience{Hidden: true, Groups: groupNames{group}})
}

// ShowToAll shows the entity to all who are near it.
func (e *Entity) ShowToAll() { e.chooseAudience(audience{}) }

func (e *Entity) chooseAudience(a audience) {
	if e.origin != nil {
		a.By = byGame
	}
	e.editTies(func(t *ties) { t.Audience = a })
}

// followSecrecy hides or shows an entity as its map object says, unless the game
// has chosen who sees it.
func (w *World) followSecrecy(e *Entity, secret bool) {
	var wanted audience
	switch now := e.currentTies().Audience; {
	case secret && now.IsZero():
		wanted = audience{Hidden: true, By: byMap}
	case secret || now.By != byMap:
		return
	}
	w.hook("hiding a spawn", func(*Tx) error {
		e.editTies(func(t *ties) { t.Audience = wanted })
		return nil
	})
}

// Hidden reports whether the entity is kept from any who are near it.
func (e *Entity) Hidden() bool { return e.ties != nil && e.ties.Audience.Hidden }

// ShownTo reports whether a character would see the entity if it were near.
func (e *Entity) ShownTo(character *Entity) bool {
	if !e.Hidden() || e == character {
		return true
	}
	a := e.ties.Audience
	return hasID(a.Players, character.id) || slices.ContainsFunc(a.Groups, character.InGroup)
}

// countInCrowd changes an entity's part in its zone's counts. A hidden one has
// none, so it narrows nobody's view.
func (e *Entity) countInCrowd(by int32) {
	if e.zone != nil && !e.Hidden() {
		e.zone.cells[e.cell] += by
	}
}

// sighting is where a hidden entity is, and who may see it. It is zero for one that
// is not hidden, or not on a map.
type sighting struct {
	spot    feed.Spot
	players []ID
	groups  groupNames
}

func (e *Entity) sighting() sighting {
	if e.zone == nil || !e.Hidden() {
		return sighting{}
	}
	return e.sightingAt(e.spot())
}

func (e *Entity) sightingAt(spot feed.Spot) sighting {
	s := sighting{spot, e.ties.Audience.Players, e.ties.Audience.Groups}
	if e.account != "" {
		s.players = withID(slices.Clone(s.players), e.id)
	}
	return s
}

func (s sighting) sameViewers(other sighting) bool {
	return slices.Equal(s.players, other.players) && slices.Equal(s.groups, other.groups)
}

// viewers returns those who may see a hidden entity and are online, in rising order.
func (w *World) viewers(s sighting) []ID {
	ids := w.groups.online.union(s.groups)
	for _, id := range s.players {
		if w.online(id) != nil {
			ids = withID(ids, id)
		}
	}
	return ids
}

// sightings finds the hidden entities that are unpacked, as clients were last told
// of them. So a player's view costs nothing for what is hidden from it.
type sightings map[sightingKey][]*Entity

// sightingKey is a zone, and either a player or a group.
type sightingKey struct {
	zone   feed.Zone
	player ID
	group  string
}

func (s sighting) keys(yield func(sightingKey) bool) {
	for _, id := range s.players {
		if !yield(sightingKey{zone: s.spot.Zone(0), player: id}) {
			return
		}
	}
	for _, name := range s.groups {
		if !yield(sightingKey{zone: s.spot.Zone(0), group: name}) {
			return
		}
	}
}

func (index sightings) file(e *Entity, now sighting) {
	before := e.ties.told.sighting
	e.ties.told.sighting = now
	if before.spot.Zone(0) == now.spot.Zone(0) && before.sameViewers(now) {
		return
	}
	for key := range before.keys {
		removeFrom(index, key, e)
	}
	for key := range now.keys {
		index[key] = append(index[key], e)
	}
}

// publishHidden is publishPublic for those who see, or saw, a hidden entity.
func (w *World) publishHidden(e *Entity) {
	before, now := e.ties.told.sighting, e.sighting()
	if before.spot.Area == 0 && now.spot.Area == 0 {
		return
	}
	w.sightings.file(e, now)
	c, isNews := w.change(e, before.spot, now.spot)
	hidden := feed.Hidden{Change: c}
	sameViewers := before.sameViewers(now)
	if !isNews && sameViewers {
		return
	}
	viewers := w.viewers(now)
	hidden.Viewers = feedIDs(viewers)
	if !sameViewers {
		hidden.Former = feedIDs(keep(w.viewers(before), func(id ID) bool { return !hasID(viewers, id) }))
	}
	if len(hidden.Viewers)+len(hidden.Former) > 0 {
		w.news.out.Hidden = append(w.news.out.Hidden, hidden)
	}
}

// broadcast queues an event about an entity, for those who may see it now.
func (w *World) broadcast(about *Entity, event feed.Event) {
	if about.Hidden() {
		event.Only = feedIDs(w.viewers(about.sightingAt(event.At)))
		if len(event.Only) == 0 {
			return
		}
	}
	w.news.out.Events = append(w.news.out.Events, event)
}

// HiddenIn returns the hidden entities in a view that a player may see, by rising
// id. It is for Tick's publish function.
func (w *World) HiddenIn(view feed.View, player uint64) (found []feed.Sighting) {
	if len(w.sightings) == 0 {
		return nil
	}
	viewer := sighting{players: []ID{ID(player)}}
	if e := w.online(ID(player)); e != nil {
		viewer.groups = e.currentTies().Groups
	}
	corner, wide := feed.Spot{X: view.MinX, Y: view.MinY}.Zone(0), view
	wide.Level, wide.MinX, wide.MinY = 0, corner.X, corner.Y
	for zone := range wide.Zones {
		viewer.spot = zone.Spot
		for key := range viewer.keys {
			for _, e := range w.sightings[key] {
				if spot := e.ties.told.sighting.spot; view.Has(spot) {
					found = append(found, feed.Sighting{ID: uint64(e.id), Spot: spot})
				}
			}
		}
	}
	slices.SortFunc(found, func(a, b feed.Sighting) int { return cmp.Compare(a.ID, b.ID) })
	return slices.Compact(found)
}
