package realm

import (
	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/world"
)

// SetGame swaps the game, between two ticks.
func (r *Realm) SetGame(game *world.Game) { r.change(func(w *world.World) { w.SetGame(game) }) }

// Announce tells every player what has been published of the game.
func (r *Realm) Announce(news []wire.Published) {
	r.change(func(*world.World) { r.shard.Announce(news) })
}
