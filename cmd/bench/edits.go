package main

import (
	"context"
	"errors"

	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/move"
)

// addEditing has each player change the tile under its feet once a second, if it edits.
func addEditing(g *game, edits bool) {
	const ticksInSecond = 1000 / move.TickMillis
	made, tick := g.counters.NewCounter("edits"), 0
	g.OnTick(func(tx *world.Tx) error {
		tick++
		for i, player := range tx.Players() {
			if !edits || (i+tick)%ticksInSecond != 0 {
				continue
			}
			at := player.Place()
			info, _ := tx.Map(at.Map)
			layer := info.Layers[0]
			tx.SetTile(at, layer, world.Tile{Tileset: info.Tilesets[0], Index: (tx.Tile(at, layer).Index + 1) % 2})
			made.Inc()
		}
		return nil
	})
}

// editing measures a crowd in one place, first without edits and then with them.
func (b *bench) editing(via channel) work {
	return func(ctx context.Context) (figures, error) {
		l := load{channel: via, players: b.scaled(500), side: crowdSide, moves: "walk", game: gameOrder{Name: "not editing"}}
		without, _, err := b.swarm(ctx, l)
		if err != nil {
			return nil, err
		}
		l.game.Name = "editing"
		f, measured, err := b.swarm(ctx, l)
		if err != nil {
			return nil, err
		}
		f["edits"], f["more cores"], f["more bytes"] = measured.rate("edits"), f["cores"]-without["cores"], f["client"]-without["client"]
		if f["edits"] == 0 {
			return nil, errors.New("no edit was made")
		}
		return f, nil
	}
}
