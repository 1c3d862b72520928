package world

import (
	"maps"
	"slices"
)

// SetGame has the world play another game from the next hook on. All state stays,
// and no hook runs: it is neither a start nor a join. The game may be nil, and
// must not change afterwards.
func (w *World) SetGame(game *Game) {
	if game == nil {
		game = &Game{}
	}
	old := w.game
	w.game = game
	if game.watchesAreas() != old.watchesAreas() {
		for _, a := range w.atlas.byID {
			if a.terrain != nil {
				a.indexTriggers(game.watchesAreas())
			}
		}
	}
	w.followGameIndexes()
	w.changeMinds()
	w.retell(old)
	if w.lifecycle.started {
		w.warnOfUnhandled()
	}
}

func (g *Game) watchesAreas() bool { return len(g.onEnterArea)+len(g.onLeaveArea) > 0 }

// changeMinds gives each unpacked entity its kind's new behaviour. One that is awake
// goes on seeing what it saw.
func (w *World) changeMinds() {
	var sleepers []*Entity
	for _, e := range w.directory.unpacked {
		if e.listener {
			continue
		}
		e.behavior = w.game.behaviors[e.kind]
		if e.mind == nil && e.behavior.acts() && e.hasAudience() {
			sleepers = append(sleepers, e)
		}
	}
	w.minds.awake = keep(w.minds.awake, func(e *Entity) bool {
		if !e.exists || !e.behavior.acts() {
			e.mind = nil
			return false
		}
		m := e.mind
		m.thinkAt, m.lookedIn = min(m.thinkAt, w.tick+e.behavior.thinkTicks()), 0
		m.seen = keep(m.seen, func(other *Entity) bool { return e.behavior.Sight > 0 && among(e.behavior.Sees, other) })
		return true
	})
	slices.SortFunc(sleepers, byID)
	for _, e := range sleepers {
		w.wake(e)
	}
}

func (b *Behavior) acts() bool { return b != nil && (b.Think != nil || b.Sight > 0) }

// retell has clients gain and lose the components whose audience has changed.
func (w *World) retell(old *Game) {
	if maps.EqualFunc(old.components, w.game.components, func(a, b AnyComponent) bool { return a.seenBy() == b.seenBy() }) {
		return
	}
	for _, e := range w.players.list {
		w.entities(e.player.shared) // those that rest may be among them
	}
	moved := func(c RawComponent) bool { return old.visibility(c.Name) != w.game.visibility(c.Name) }
	for _, e := range slices.SortedFunc(maps.Values(w.directory.unpacked), byID) {
		if slices.ContainsFunc(e.components, moved) {
			w.markChanged(e)
		}
	}
	if w.news.toldBy == nil {
		w.news.toldBy = old
	}
}

func (g *Game) visibility(component string) Visibility {
	if c := g.declared(component); c != nil {
		return c.seenBy()
	}
	return Server
}
