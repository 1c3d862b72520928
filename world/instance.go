package world

import (
	"fmt"

	"github.com/everacre/everacre/world/move"
)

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
	// The time keeps a name that a game has saved from meaning another instance after
	// a restart.
	number := ID(w.atlas.lastID + 1)
	if w.isSharded() {
		number = w.takeID() // which tells its shard
	}
	name := fmt.Sprintf("_%d.%d/%s", tx.Now().UnixMilli()/move.TickMillis, number, source.data.Name)
	in := &instance{}
	if source.generated() {
		in.width, in.height = source.room.of.width, source.room.of.height
	}
	err := tx.attempt(func() error {
		tx.editInstance(in)
		in.open, in.closeAt = true, w.tick+instanceWait
		tx.addRoom(in, name, source.data.Name)
		return tx.spawnIn(in.rooms)
	})
	if err != nil {
		return "", err
	}
	return name, nil
}

// endsWithInstance reports whether an entity in an instance has no place to go back
// to: it was made there, or came from a bag and is nobody's.
func (e *Entity) endsWithInstance() bool {
	return e.back == nil || e.back.area == 0 && e.disowned && e.owner == 0
}

// goBack returns an entity from an instance.
func (e *Entity) goBack() {
	e.place(e.w.atlas.byID[e.back.area], e.back.position)
	if e.player != nil {
		e.rescue()
	}
}
