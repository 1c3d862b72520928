package main

import (
	"context"
	"time"

	"github.com/everacre/everacre/api/swarm"
	"github.com/everacre/everacre/world"
)

func addSlowHook(g *game) {
	world.Chat.Handle(&g.Game, world.Say)
	g.OnTick(func(*world.Tx) error {
		time.Sleep(120 * time.Millisecond)
		return nil
	})
}

// slowHook has ten players walk and chat while every tick overruns.
func (b *bench) slowHook(via channel) work {
	l := load{channel: via, players: 10, side: crowdSide, moves: "walk", game: gameOrder{Name: "slow hook"}}
	l.prepare = func(_ context.Context, _ *server, o *swarm.Options) error {
		o.Chat = true
		return nil
	}
	return b.live(l)
}

// badNetwork has another seed in each run, since what is lost decides the error.
func (b *bench) badNetwork() work {
	l := load{channel: overUDP, players: 100, side: crowdSide, moves: "curve"}
	var runs uint64
	l.prepare = func(_ context.Context, _ *server, o *swarm.Options) error {
		runs++
		o.Seed, o.ChangePorts = runs, true
		o.Network = swarm.Network{RoundTrip: 150 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.05}
		return nil
	}
	return b.live(l)
}
