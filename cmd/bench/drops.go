package main

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/move"
)

// dropLife is how long a drop lies before another takes its place.
const dropLife = 10 * time.Second

var worth = world.NewComponent[int]("worth", world.Everyone)

// addDrops keeps so many saved drops on the ground from the cue on. Each falls at a
// player's feet, and is shown to that player alone.
func addDrops(g *game, count int) {
	g.Declare(worth)
	dropped, lying := g.counters.NewCounter("dropped"), g.counters.NewGauge("lying", nil)
	var drops []world.ID // oldest first
	var due float64
	var cued bool
	g.cue = func(*world.Tx) (any, error) {
		cued = true
		return nil, nil
	}
	g.OnTick(func(tx *world.Tx) error {
		if !cued || count == 0 {
			return nil
		}
		due += float64(count) * move.TickMillis / float64(dropLife.Milliseconds())
		for ; due >= 1 && len(drops) > 0; due-- {
			tx.Entity(drops[0]).Remove()
			drops = drops[1:]
		}
		for players := tx.Players(); len(drops) < count && len(players) > 0; dropped.Inc() {
			player := players[tx.Rand().IntN(len(players))]
			drop, err := tx.Spawn(world.Spawn{Kind: "loot", Name: "Ruby", At: player.Place()})
			if err != nil {
				return err
			}
			worth.Set(drop, tx.Rand().IntN(1000))
			drop.ShowOnlyTo([]*world.Entity{player})
			drops = append(drops, drop.ID())
		}
		lying.Set(float64(len(drops)))
		return nil
	})
}

// privateDrops has 500 players who all see each other walk among so many drops.
func (b *bench) privateDrops(count int) work {
	return func(ctx context.Context) (figures, error) {
		l := load{channel: overUDP, players: b.scaled(500), side: crowdSide, moves: "walk"}
		l.game = gameOrder{Name: "drops", Drops: int(float64(count) * b.scale), Crowd: -1}
		l.during = func(ctx context.Context, s *server) error {
			_, err := s.call(ctx, http.MethodPost, cuePath)
			return err
		}
		f, measured, err := b.swarm(ctx, l)
		if err != nil {
			return nil, err
		}
		f["lying"], f["dropped"] = measured.to.metrics["lying"], measured.rate("dropped")
		if int(f["lying"]) != l.game.Drops {
			return nil, fmt.Errorf("%v drops lay on the ground, and not %d", f["lying"], l.game.Drops)
		}
		return f, nil
	}
}
