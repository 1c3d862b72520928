package world

import (
	"fmt"
	"slices"

	"github.com/everacre/everacre/world/move"
)

// instanceWait is for how many ticks an instance waits for its first player.
const instanceWait = 60_000 / move.TickMillis

// OpenInstance makes a private copy of a map, with its own spawns, and returns
// the name to Teleport to. It closes when its last player leaves, or if none
// comes for a minute.
//
// Nothing in an instance is saved. What was made there ends with it; what came
// from outside is saved at the place that it came from, and goes back there,
// unless it came from a bag and has lost its owner.
func (tx *Tx) OpenInstance(mapName string) (string, error) {
	w := tx.w
	source := w.atlas.published(mapName)
	if source == nil {
		return "", fmt.Errorf("%w: %q", ErrNoMap, mapName)
	}
	// A name that starts with "_" is never a published map's. The time keeps one
	// that a game has saved from meaning another instance after a restart.
	name := fmt.Sprintf("_%d.%d/%s", tx.Now().UnixMilli()/move.TickMillis, w.atlas.lastID+1, source.data.Name)
	if err := tx.attempt(func() error { return tx.openInstance(name, source.terrain) }); err != nil {
		return "", err
	}
	return name, nil
}

func (tx *Tx) openInstance(name string, t *terrain) error {
	w := tx.w
	a := w.atlas.newArea(name)
	a.terrain, a.instance, a.openUntil = t, true, w.tick+instanceWait
	w.atlas.add(a)
	tx.onUndo = append(tx.onUndo, func() { w.atlas.drop(a) })
	w.later(func() { w.atlas.checkVacancy(a) })
	for _, id := range a.data.Rules.Spawns {
		if object := a.objects[id]; object != nil {
			if err := tx.spawnObject(a, object); err != nil {
				return err
			}
		}
	}
	return nil
}

// CloseInstance ends an instance now, and sends back what came into it.
func (tx *Tx) CloseInstance(name string) {
	w := tx.w
	a := w.atlas.byName[name]
	if a == nil || !a.instance {
		return
	}
	for _, e := range slices.Backward(slices.Clone(a.guests)) {
		// A carrier goes first, and takes along what it carries.
		for _, guest := range slices.Backward(append([]*Entity{e}, e.carriers()...)) {
			switch {
			case guest.area != a:
			case guest.endsWithInstance():
				guest.Remove()
			default:
				guest.goBack()
			}
		}
	}
	w.atlas.drop(a)
	tx.onUndo = append(tx.onUndo, func() { w.atlas.add(a) })
	w.later(func() { w.keepOrigins(a); w.dropEdits(a) })
}

// endsWithInstance reports whether an entity in an instance has no place to go back
// to: it was made there, or came from a bag and is nobody's.
func (e *Entity) endsWithInstance() bool {
	return e.back == nil || e.back.area == 0 && e.disowned && e.owner == 0
}

// keepOrigins gives what was carried out of a closed instance a copy of its object.
func (w *World) keepOrigins(a *area) {
	for name, id := range a.spawned {
		if e, object := w.directory.unpacked[id], a.objects[name]; e != nil && object != nil {
			kept := *object
			e.origin.kept = &kept
		}
	}
}

// goBack returns an entity from an instance.
func (e *Entity) goBack() {
	e.place(e.w.atlas.byID[e.back.area], e.back.position)
	if e.player != nil {
		e.rescue()
	}
}

// checkVacancy has an instance closed at the tick's end, if no player is left in it.
func (at *atlas) checkVacancy(a *area) {
	if a.instance && !a.mayBeVacant {
		a.mayBeVacant, at.vacant = true, append(at.vacant, a)
	}
}

func (w *World) closeVacant() {
	candidates := w.atlas.vacant
	w.atlas.vacant = nil
	for _, a := range candidates {
		a.mayBeVacant = false
		switch {
		case w.atlas.byName[a.name] != a || slices.ContainsFunc(a.guests, (*Entity).Online):
			a.openUntil = 0
		case w.tick < a.openUntil:
			w.atlas.checkVacancy(a)
		default:
			w.hook("closing an instance", func(tx *Tx) error { tx.CloseInstance(a.name); return nil })
		}
	}
}
