package realm

import (
	"maps"
	"slices"

	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/world"
)

// content is what has been published, for shards that start later.
type content struct {
	game func() *world.Game
	maps map[string]*world.MapData
}

func (c *content) giveMaps(w *world.World) {
	for _, name := range slices.Sorted(maps.Keys(c.maps)) {
		w.SetMap(c.maps[name])
	}
}

// publish notes a change of content, and passes it to each shard between two ticks.
func (r *Realm) publish(note func(*content), pass func(*runner)) {
	r.arranging.Lock()
	defer r.arranging.Unlock()
	note(&r.content)
	for run := range r.runners {
		pass(run)
	}
}

// SetMap swaps a published map into the world.
func (r *Realm) SetMap(data *world.MapData) {
	r.publish(func(c *content) { c.maps[data.Name] = data }, func(run *runner) {
		run.change(func(w *world.World) { w.SetMap(data) })
	})
}

// WithdrawMap takes a map out of the world.
func (r *Realm) WithdrawMap(name string) {
	r.publish(func(c *content) { delete(c.maps, name) }, func(run *runner) {
		run.change(func(w *world.World) { w.WithdrawMap(name) })
	})
}

// RenameMaps gives maps their new names.
func (r *Realm) RenameMaps(renaming world.Renaming, published []*world.MapData) {
	r.publish(func(c *content) {
		for from := range renaming.Names {
			delete(c.maps, from)
		}
		for _, data := range published {
			c.maps[data.Name] = data
		}
	}, func(run *runner) {
		run.change(func(w *world.World) { w.RenameMaps(renaming, published) })
	})
}

// SetGame swaps the game. Load is called for each shard, since a script's runtime serves one.
func (r *Realm) SetGame(load func() *world.Game) {
	r.publish(func(c *content) { c.game = load }, func(run *runner) {
		if game := load(); game != nil {
			run.change(func(w *world.World) { w.SetGame(game) })
		}
	})
}

// Announce tells every player what has been published of the game.
func (r *Realm) Announce(news []wire.Published) {
	r.publish(func(*content) {}, func(run *runner) {
		run.change(func(*world.World) { run.shard.Announce(news) })
	})
}
