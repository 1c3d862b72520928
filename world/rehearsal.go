package world

import "github.com/everacre/everacre/world/move"

// What package gametest needs of a world, to jump in time and to walk its players.

// NextDue returns the first tick at which a timer or a post is due, which may have
// passed, or latest if that is earlier.
func (w *World) NextDue(latest int64) int64 {
	for component, q := range w.agenda.queues {
		if q.Len() > 0 && w.game.appointments[component] != nil {
			latest = min(latest, (q.slots[0].due-w.clock.ahead+move.TickMillis-1)/move.TickMillis)
		}
	}
	return latest
}

// Terrain returns the walls of a map or an instance, or nil. They are valid until
// the world next changes.
func (w *World) Terrain(mapName string) move.Terrain {
	if a := w.atlas.byName[mapName]; a != nil && a.terrain != nil {
		return a.walls()
	}
	return nil
}
