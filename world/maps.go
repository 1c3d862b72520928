package world

import (
	"slices"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world/feed"
)

// SetMap publishes a map or a new revision of one. Its objects spawn, and players
// whom it walls in move to the nearest free tile.
func (w *World) SetMap(data *MapData) {
	t := newTerrain(data)
	t.indexTriggers(w.game.watchesAreas())
	source, copies := w.atlas.named(data.Name), w.atlas.instancesOf(data.Name)
	source.terrain = t
	w.bindEdits(source)
	for _, a := range copies {
		w.followTemplate(a, t)
	}
	for _, a := range append(copies, source) {
		if !a.isForeign() {
			w.spawnObjects(a)
		}
	}
	w.rescuePlayers(data.Name)
	w.announceMap(data.Name)
}

// WithdrawMap takes a map away and moves its players to the start. Its other
// entities and offline characters are there again when it returns.
func (w *World) WithdrawMap(name string) {
	if a := w.atlas.byName[name]; a != nil && !a.instance {
		a.terrain = nil // first, or a room that is unpacked meanwhile would copy it
		w.withdrawCopies(a)
		w.releaseEdits(a)
		w.rescuePlayers(name)
	}
}

func (w *World) rescuePlayers(changed string) {
	for _, e := range w.players.list {
		if e.exists && (e.area.terrain == nil || e.area.data.Name == changed) {
			w.hook("moving a player", func(*Tx) error { e.rescue(); return nil })
			if p := e.player; p != nil && !p.isOutdated {
				p.isOutdated, w.players.outdated = true, append(w.players.outdated, e)
			}
		}
	}
}

// The news of a changed map is spread over ticks, so that none of them is long:
// each tells at least toldAtOnce players, and all know within tellingTicks.
const toldAtOnce, tellingTicks = 200, 20

func (w *World) tellOutdated() {
	share := min(len(w.players.outdated), max(toldAtOnce, len(w.players.list)/tellingTicks+1))
	for _, e := range w.players.outdated[:share] {
		if p := e.player; p != nil && e.exists {
			p.isOutdated = false
			w.markChanged(e)
			w.startMotion(e, &e.state) // areas may have come or gone under its feet
		}
	}
	w.players.outdated = slices.Delete(w.players.outdated, 0, share)
}

// rescue gets a character off a map that is gone, and out of walls.
func (e *Entity) rescue() {
	switch a := e.area; {
	case a.terrain != nil:
		e.unstick()
	case e.w.atlas.start() == nil:
	case a.instance:
		e.tellWithdrawn(a.room.template)
		e.place(e.w.exitOf(a.room.of))
	default:
		start := e.w.atlas.start()
		e.tellWithdrawn(a.name)
		e.place(start, start.start())
	}
}

func (e *Entity) tellWithdrawn(mapName string) {
	if mapName != "" {
		Moved.Send(e, Relocation{Reason: "withdrawn", From: mapName})
	}
}

// ZoneVersions appends the versions of a map's published zones that lie in one
// rectangle of zones and not in another.
func (w *World) ZoneVersions(list []feed.ZoneVersion, mapName string, in, notIn patch.Rect) []feed.ZoneVersion {
	a := w.atlas.published(mapName)
	if a == nil {
		return list
	}
	for y := in.Y; y < in.Y+in.Height; y++ {
		for x := in.X; x < in.X+in.Width; x++ {
			known := x >= notIn.X && x < notIn.X+notIn.Width && y >= notIn.Y && y < notIn.Y+notIn.Height
			if z, ok := a.data.Zones[patch.Coord{X: x, Y: y}]; ok && !known {
				list = append(list, feed.ZoneVersion{Coord: patch.Coord{X: x, Y: y}, Version: z.Version, Hash: z.Hash})
			}
		}
	}
	return list
}
