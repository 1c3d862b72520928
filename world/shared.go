package world

import (
	"slices"

	"github.com/everacre/everacre/world/feed"
)

// ShareWith has the members of some groups get the entity at any distance: its
// kind, its name, and its Members and Everyone components, even if it is hidden.
// It replaces the groups of any earlier call.
func (e *Entity) ShareWith(groups []string) {
	e.editTies(func(t *ties) { t.SharedWith = groups })
}

// SharedWith returns the groups that the entity is shared with, in order.
func (e *Entity) SharedWith() []string { return slices.Clone(e.currentTies().SharedWith) }

// publishShared tells an entity's groups how it changed, and takes it from those
// with whom it is no longer shared.
func (w *World) publishShared(e *Entity) {
	before, now := e.ties.told.sharedWith, e.ties.indexed.shared
	if len(before)+len(now) == 0 {
		return
	}
	e.ties.told.sharedWith = now
	changes := w.differences(e.told.components, e.components, Members, Everyone)
	reshared := !slices.Equal(before, now)
	if len(changes) == 0 && !reshared {
		return
	}
	members := w.groups.online.union(now)
	var holding, gaining, losing []ID
	for _, id := range members {
		if hasID(w.online(id).player.shared, e.id) {
			holding = append(holding, id)
		} else {
			gaining = append(gaining, id)
		}
	}
	if reshared {
		losing = keep(w.groups.online.union(before), func(id ID) bool {
			return !hasID(members, id) && hasID(w.online(id).player.shared, e.id)
		})
	}
	if len(changes) > 0 {
		w.tellShared(holding, feed.Owned{ID: uint64(e.id), Components: changes})
	}
	w.share(e, gaining)
	w.unshare(e.id, losing)
}

// publishRegrouped gives those who logged in or changed groups what they lack, and
// takes what is no longer theirs.
func (w *World) publishRegrouped() {
	if len(w.news.out.Regrouped) == 0 {
		return
	}
	gaining := map[ID][]ID{} // by entity, so that each is encoded once
	var gained []ID
	for _, number := range w.news.out.Regrouped {
		e := w.online(ID(number))
		due := w.groups.shared.union(e.ties.Groups)
		for _, id := range slices.Backward(slices.Clone(e.player.shared)) {
			if !hasID(due, id) {
				w.unshare(id, []ID{e.id})
			}
		}
		for _, id := range due {
			if !hasID(e.player.shared, id) {
				gaining[id], gained = append(gaining[id], e.id), append(gained, id)
			}
		}
	}
	for _, id := range sortedSet(gained) {
		w.share(w.entity(id), gaining[id])
	}
}

func (w *World) share(e *Entity, players []ID) {
	if len(players) == 0 {
		return
	}
	for _, id := range players {
		p := w.online(id).player
		p.shared = withID(p.shared, e.id)
	}
	w.tellShared(players, e.whole(w.differences(nil, e.components, Members, Everyone)))
}

func (w *World) unshare(entity ID, players []ID) {
	for _, id := range players {
		p := w.online(id).player
		p.shared = withoutID(p.shared, entity)
	}
	w.tellShared(players, feed.Owned{ID: uint64(entity), Lost: true})
}

func (w *World) tellShared(players []ID, change feed.Owned) {
	if len(players) > 0 {
		w.news.out.Shared = append(w.news.out.Shared, feed.Shared{To: feedIDs(players), Change: change})
	}
}

// whole returns an entity as one who holds it from afar first gets it.
func (e *Entity) whole(components []RawComponent) feed.Owned {
	return feed.Owned{ID: uint64(e.id), Components: components, First: true, Kind: e.kind, Name: e.name}
}
