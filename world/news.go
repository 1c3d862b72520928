package world

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/everacre/everacre/world/feed"
)

// news is what clients have yet to be told.
type news struct {
	changed []*Entity
	noticed []*Entity // players who have a notice
	out     feed.Tick
	toldBy  *Game // the one that clients last heard from, if its audiences were others

	// Handles are the short names of the entities that clients know.
	lastHandle  uint32
	freeHandles []uint32
}

func (n *news) giveHandle(e *Entity) {
	if last := len(n.freeHandles) - 1; last >= 0 {
		e.handle, n.freeHandles = n.freeHandles[last], n.freeHandles[:last]
	} else {
		n.lastHandle++
		e.handle = n.lastHandle
	}
}

func (n *news) releaseHandle(e *Entity) {
	if e.handle != 0 {
		n.freeHandles, e.handle = append(n.freeHandles, e.handle), 0
	}
}

func (w *World) markChanged(e *Entity) {
	if !e.isChanged {
		e.isChanged, w.news.changed = true, append(w.news.changed, e)
	}
}

// assumeTold takes a loaded entity as no news.
func (e *Entity) assumeTold() {
	e.w.assumeTiesTold(e)
	e.told.spot, e.told.owner, e.told.components = feed.Spot{}, e.ownerID(), e.components
	if e.shown() {
		e.told.spot = e.spot()
	}
}

// publish reports how the world differs from what clients were last told. What
// was undone, or changed and changed back, is therefore never sent.
func (w *World) publish(send func(*feed.Tick)) {
	w.countCrowds()
	w.news.out.Tick = w.tick
	for _, e := range w.news.changed {
		if e.player != nil && e.exists {
			w.look(e)
		}
		w.publishPublic(e)
		w.publishPrivate(e)
		if e.ties != nil {
			w.publishTies(e)
		}
		e.told.components = e.components
	}
	w.publishRegrouped()
	for _, e := range w.news.noticed {
		if p := e.player; p != nil && p.isNoticed {
			w.publishNotice(e)
		}
	}
	if send != nil {
		send(&w.news.out)
	}
	for _, e := range w.news.changed {
		if e.player != nil && !e.exists {
			w.unseat(e)
		}
		if e.motion != nil {
			e.motion.fresh = e.motion.fresh[:0]
		}
		if e.zone == nil {
			w.news.releaseHandle(e)
		}
		e.isChanged = false
	}
	w.news.changed, w.news.noticed = emptied(w.news.changed), emptied(w.news.noticed)
	w.news.out.Changes, w.news.out.Events, w.news.out.Notices = emptied(w.news.out.Changes), emptied(w.news.out.Events), emptied(w.news.out.Notices)
	w.news.out.Chosen, w.news.toldBy = feed.Chosen{}, nil
}

// differences returns how the components of some visibilities changed from a list
// that clients were told to another.
func (w *World) differences(before, after []RawComponent, v ...Visibility) (changes []RawComponent) {
	if sameComponents(before, after) && w.news.toldBy == nil {
		return nil
	}
	shown := func(g *Game, list []RawComponent, name string) []byte {
		if i, has := findComponent(list, name); has && slices.Contains(v, g.visibility(name)) {
			return list[i].JSON
		}
		return nil
	}
	old := cmp.Or(w.news.toldBy, w.game)
	for _, c := range after {
		if slices.Contains(v, w.game.visibility(c.Name)) && !bytes.Equal(shown(old, before, c.Name), c.JSON) {
			changes = append(changes, c)
		}
	}
	for _, c := range before {
		if slices.Contains(v, old.visibility(c.Name)) && shown(w.game, after, c.Name) == nil {
			changes = append(changes, RawComponent{Name: c.Name})
		}
	}
	return changes
}

// shown reports whether all who are near the entity get it.
func (e *Entity) shown() bool { return e.zone != nil && !e.Hidden() }

func (w *World) publishPublic(e *Entity) {
	var to feed.Spot
	if e.shown() {
		to = e.spot()
	}
	if c, isNews := w.change(e, e.told.spot, to); isNews {
		w.news.out.Changes = append(w.news.out.Changes, c)
	}
	e.told.spot = to
}

// change returns what happened to an entity that some saw on one spot, and see on
// another. Either may be nowhere.
func (w *World) change(e *Entity, from, to feed.Spot) (c feed.Change, isNews bool) {
	c = feed.Change{ID: uint64(e.id), Handle: e.handle, From: from, To: to}
	if c.Handle != 0 && (from.Area == to.Area && to.Area != 0 || e.removedInSight(from)) {
		c.Components = w.differences(e.told.components, e.components, Everyone)
		if e.motion != nil {
			c.Before, c.Legs = e.motion.before, e.motion.fresh
		}
	}
	return c, len(c.Legs) > 0 || len(c.Components) > 0 || from.Zone(feed.Levels-1) != to.Zone(feed.Levels-1)
}

// removedInSight reports whether all who saw an entity on a spot may know its last
// moment, which they have yet to draw: the wall that stopped it, or its health at 0.
func (e *Entity) removedInSight(from feed.Spot) bool {
	return !e.exists && from.Area != 0 && from.Area == areaID(e.area) && !e.Hidden()
}

func (w *World) publishPrivate(e *Entity) {
	before, owner := e.told.components, e.ownerID()
	if owner != e.told.owner {
		w.tellOwner(e.told.owner, feed.Owned{ID: uint64(e.id), Lost: true})
		before = nil
	} else if owner == 0 {
		return
	}
	if changes := w.differences(before, e.components, Owner, Members); owner != e.told.owner {
		w.tellOwner(owner, e.newlyOwned(changes))
	} else if len(changes) > 0 {
		w.tellOwner(owner, feed.Owned{ID: uint64(e.id), Components: changes})
	}
	e.told.owner = owner
}

// newlyOwned names an item to its owner. A player knows its own name.
func (e *Entity) newlyOwned(components []RawComponent) feed.Owned {
	if e.account != "" {
		return feed.Owned{ID: uint64(e.id), Components: components}
	}
	return e.whole(components)
}

func (w *World) tellOwner(id ID, owned feed.Owned) {
	if owner := w.online(id); owner != nil && !owner.player.isNew {
		n := owner.notice()
		n.Owned = append(n.Owned, owned)
	}
}

func (w *World) publishNotice(e *Entity) {
	p := e.player
	if p.awaited {
		p.hold()
		return
	}
	n := p.notice
	n.Player, n.Sight = uint64(e.id), p.view.sight
	if p.isNew {
		for _, item := range append(w.entities(w.directory.owned[e.id]), e) {
			n.Owned = append(n.Owned, item.newlyOwned(w.differences(nil, item.components, Owner, Members)))
		}
	}
	w.news.out.Notices = append(w.news.out.Notices, n)
	p.notice, p.isNoticed, p.isNew = feed.Notice{}, false, false
}

// Describe returns an entity as a client first gets it. It is for Tick's publish
// function, during which the result is valid.
func (w *World) Describe(id uint64) feed.Entity {
	e := w.entity(ID(id))
	if e.handle == 0 {
		w.news.giveHandle(e)
	}
	d := feed.Entity{Handle: e.handle, ID: id, Kind: e.kind, Name: e.name, Components: w.differences(nil, e.components, Everyone)}
	if e.motion == nil {
		d.Track = restingTrack(&e.state)
	} else {
		d.Track = e.motion.track.Since(w.tick - feed.Window)
	}
	return d
}

// Between visits the entities that are in one view and not in another. It is for
// Tick's publish function.
func (w *World) Between(in, notIn feed.View, visit func(id uint64, handle uint32)) {
	a := w.atlas.byID[in.Area]
	if a == nil {
		return
	}
	a.eachZone(in.MinX, in.MinY, in.MaxX-1, in.MaxY-1, func(z *zone) {
		const last = 1<<feed.ZoneShift - 1
		x, y := z.at.X<<feed.ZoneShift, z.at.Y<<feed.ZoneShift
		if notIn.Has(feed.Spot{Area: a.id, X: x, Y: y}) && notIn.Has(feed.Spot{Area: a.id, X: x + last, Y: y + last}) {
			return
		}
		for _, e := range z.entities {
			if in.Has(e.told.spot) && !notIn.Has(e.told.spot) {
				visit(uint64(e.id), e.handle)
			}
		}
	})
}

// Spot returns the tile on which an entity is. It is for Tick's publish function.
func (w *World) Spot(id uint64) feed.Spot {
	if e := w.entity(ID(id)); e != nil && e.zone != nil {
		return e.spot()
	}
	return feed.Spot{}
}
