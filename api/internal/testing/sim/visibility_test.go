package sim

import (
	"fmt"
	"testing"

	"github.com/everacre/everacre/api/internal/replica"
	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/move"
)

func TestLeavingViewInEachOfEightDirections(t *testing.T) {
	for _, d := range [][2]float64{{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}} {
		t.Run(fmt.Sprint(d), func(t *testing.T) {
			r := newRig(t, Options{Network: bad})
			still, walker := r.join(at(144, 144)), r.join(at(144, 144))
			for _, leg := range []struct {
				way     float64
				entered int
			}{{1, 1}, {-1, 2}} {
				walker.steer(7*d[0]*leg.way, 7*d[1]*leg.way)
				r.Run(12_000)
				walker.steer(0, 0)
				r.settle(2000)
				for _, pair := range [][2]*Client{{still, walker}, {walker, still}} {
					if in, out := pair[0].count(replica.Entered, pair[1].ID), pair[0].count(replica.Left, pair[1].ID); in != leg.entered || out != 1 {
						t.Fatalf("%d saw %d enter %d times and leave %d", pair[0].ID, pair[1].ID, in, out)
					}
				}
			}
		})
	}
}

func TestEntityAndWatcherCrossInOneTick(t *testing.T) {
	eachSeed(t, bad, func(t *testing.T, r *rig) {
		watcher, thing := r.join(at(31.9, 31.9)), r.spawn(at(31.9, 31.9))
		r.settle(1500)
		// Over one border, over a corner, to the view's edge and wholly out of it.
		for _, to := range []world.Place{at(32.1, 31.9), at(31.9, 32.1), at(96.1, 96.1), at(290, 290), at(31.9, 31.9)} {
			r.teleport(watcher.ID, to)
			r.teleport(thing, to)
			r.settle(1500)
		}
		r.edit(thing, func(e *world.Entity) { e.Steer(move.Point{X: 5, Y: 5}) })
		watcher.steer(5, 5)
		r.Run(20_000)
		if in, out := watcher.count(replica.Entered, thing), watcher.count(replica.Left, thing); in != 1 || out != 0 {
			t.Errorf("it entered %d times and left %d", in, out)
		}
	})
}

func TestLeavingAndReturningWhilePacketsAreLost(t *testing.T) {
	eachSeed(t, awful, func(t *testing.T, r *rig) {
		watcher, thing := r.join(at(16, 16)), r.spawn(at(20, 20))
		for round := range 4 {
			r.settle(4000)
			watcher.NoDown = true
			r.teleport(thing, at(300, 300))
			r.Run(int64(round) * 200)
			r.spawn(at(21, 21)) // which may get its handle
			r.edit(thing, func(e *world.Entity) { badge.Set(e, fmt.Sprint(round)) })
			r.Run(100)
			r.teleport(thing, at(20, 22))
			r.Run(300)
			watcher.NoDown = false
		}
		if r.settle(4000); !watcher.sees(thing) || watcher.Sessions != 1 {
			t.Error("it did not come back within the session")
		}
	})
}

func TestEveryJoinerGetsAWholeFirstState(t *testing.T) {
	eachSeed(t, bad, func(t *testing.T, r *rig) {
		for i := range 300 {
			r.edit(r.spawn(at(float64(i%60), float64(i/60))), func(e *world.Entity) { badge.Set(e, fmt.Sprint("number ", i)) })
		}
		for players := 1; players <= 3; players++ {
			c := r.connect(r.character(at(16, 16)))
			receive := c.Host.Receive
			c.Host.Receive = func(datagram []byte) {
				if receive(datagram); c.Ready && len(c.Entities) < 300+players {
					t.Fatalf("player %d is ready with %d entities", players, len(c.Entities))
				}
			}
			r.arrived(c)
		}
		r.settle(1500)
	})
}

func TestPacingAlongABorderSubscribesOnce(t *testing.T) {
	r := newRig(t, Options{Network: clean})
	pacer, far := r.connect(r.character(at(94.5, 100))), r.spawn(at(140, 100))
	views := 0
	pacer.OnOp = func(op wire.Op, _ []byte) {
		if op == wire.OpView {
			views++
		}
	}
	r.arrived(pacer)
	for lap := range 20 {
		pacer.steer(float64(5-lap%2*10), 0)
		r.Run(700)
	}
	if views != 2 || pacer.count(replica.Entered, far) != 1 || pacer.count(replica.Left, far) != 0 {
		t.Errorf("it was sent %d views, and the events %+v", views, pacer.Log)
	}
}

func TestNarrowerViewIsAnnouncedFirst(t *testing.T) {
	r := newRig(t, Options{Network: clean, Crowd: 20})
	watcher, far := r.join(at(100, 100)), r.spawn(at(132, 100))
	r.Run(200)
	zones := watcher.View.Zones
	for range 30 {
		r.spawn(at(101, 101))
	}
	r.await("the announcement", 2000, func() bool { return watcher.View.Distance < 32 })
	if r.Run(300); !watcher.sees(far) {
		t.Fatal("an entity left as soon as the narrower view was announced")
	}
	if r.settle(3000); watcher.sees(far) || watcher.View.Distance != 8 || watcher.View.Zones != zones {
		t.Errorf("in a crowd the view is %+v", watcher.View)
	}
}

func TestCrowdInTheMarginDoesNotMakeTheViewFlicker(t *testing.T) {
	r := newRig(t, Options{Network: clean, Crowd: 20})
	watcher := r.join(at(96.5, 100))
	r.teleport(watcher.ID, at(94.5, 100))
	for range 30 {
		r.spawn(at(150, 100))
	}
	r.Run(3000)
	before := len(watcher.Log)
	if r.settle(5000); len(watcher.Log) != before {
		t.Errorf("%d events came while nothing moved", len(watcher.Log)-before)
	}
}
