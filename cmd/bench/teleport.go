package main

import (
	"context"
	"fmt"
	"math"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/everacre/everacre/api/swarm"
	"github.com/everacre/everacre/world"
)

const (
	looksBytes = 150

	// The measurement ends teleportTail after all views are whole, or else after
	// teleportPatience.
	teleportTail     = 500 * time.Millisecond
	teleportPatience = 20 * time.Second
)

var looks = world.NewComponent[string]("looks", world.Everyone)

// addMassTeleport gives each player a public component. In the tick after the
// cue, one hook brings all to one spot.
func addMassTeleport(g *game) {
	g.Declare(looks)
	g.OnJoin(func(_ *world.Tx, player *world.Entity) error {
		looks.Set(player, fmt.Sprintf("%0*d", looksBytes-len(`""`), player.ID()))
		return nil
	})
	var due bool
	var lastTick time.Time
	longestGap := g.counters.NewGauge("longest_gap_seconds", nil)
	g.cue = func(*world.Tx) (any, error) {
		due = true
		longestGap.Set(0)
		return nil, nil
	}
	g.OnTick(func(tx *world.Tx) error {
		longestGap.Set(max(longestGap.Get(), time.Since(lastTick).Seconds()))
		lastTick = time.Now()
		if !due {
			return nil
		}
		due = false
		players := tx.Players()
		spot := players[len(players)/2].Place()
		for _, player := range players {
			if err := player.Teleport(spot); err != nil {
				return err
			}
		}
		return nil
	})
}

// massTeleport has the bots stand still, so that a whole view is all of them.
func (b *bench) massTeleport(via channel) work {
	return func(ctx context.Context) (figures, error) {
		l := spread(b.scaled(2000), via)
		l.moves, l.game = "idle", gameOrder{Name: "teleport"}
		var cuedAt atomic.Pointer[time.Time]
		wholeAfter := math.Inf(1)
		l.during = func(ctx context.Context, s *server) error {
			cuedAt.Store(new(time.Now()))
			_, err := s.call(ctx, http.MethodPost, cuePath)
			return err
		}
		l.prepare = func(_ context.Context, _ *server, o *swarm.Options) error {
			enough := make(chan struct{})
			o.Duration, o.Enough = teleportPatience, enough
			o.OnViews = func(fewest, most int) {
				cued := cuedAt.Load()
				if cued != nil && fewest == l.players && most == l.players && math.IsInf(wholeAfter, 1) {
					wholeAfter = time.Since(*cued).Seconds()
					time.AfterFunc(teleportTail, func() { close(enough) })
				}
			}
			return nil
		}
		f, measured, err := b.swarm(ctx, l)
		if err != nil {
			return nil, err
		}
		f["whole"], f["sent MB"] = wholeAfter, measured.growth("sent_bytes_total")/1e6
		f["gap"] = measured.to.metrics["longest_gap_seconds"] * 1000
		return f, nil
	}
}
