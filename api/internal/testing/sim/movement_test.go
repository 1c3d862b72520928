package sim

import (
	"fmt"
	"math"
	"testing"

	"github.com/everacre/everacre/api/internal/bots"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/move"
)

// circle has a client steer round and round at its full speed.
func (c *Client) circle() {
	c.OnPoll = func() {
		sin, cos := math.Sincos(float64(c.sim.Now/250) / 2)
		c.steer(10*cos, 10*sin)
	}
}

func (c *Client) stop() {
	c.OnPoll = nil
	c.steer(0, 0)
}

// blameless stops every client, and fails if one was corrected or lost its session.
func (r *rig) blameless() {
	r.t.Helper()
	for _, c := range r.clients {
		c.stop()
	}
	r.settle(2500)
	for _, c := range r.clients {
		if c.corrections() != 0 || c.Sessions != 1 {
			r.t.Fatalf("the client of %d had %d corrections and %d sessions", c.ID, c.corrections(), c.Sessions)
		}
	}
}

func TestLastPacketBeforeAStopIsLost(t *testing.T) {
	for name, cut := range map[string]func(mover, watcher *Client) *bool{
		"to the server":  func(mover, _ *Client) *bool { return &mover.NoUp },
		"to the watcher": func(_, watcher *Client) *bool { return &watcher.NoDown },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, Options{Network: clean})
			mover, watcher := r.join(at(20, 20)), r.join(at(20, 20))
			mover.steer(5, 0)
			r.Run(1000)
			*cut(mover, watcher) = true
			mover.stop()
			r.Run(400)
			*cut(mover, watcher) = false
			if r.blameless(); r.position(mover.ID).X != 25 {
				t.Errorf("it stands at %v", r.position(mover.ID))
			}
		})
	}
}

func TestTeleportIsNotUndone(t *testing.T) {
	eachSeed(t, bad, func(t *testing.T, r *rig) {
		mover := r.join(at(20, 20))
		mover.steer(10, 0)
		r.Run(1000)
		r.teleport(mover.ID, at(200, 200))
		last := 200.0
		r.AfterTick = func() {
			p := r.position(mover.ID)
			if p.X < last || p.X > last+10 || p.Y != 200 {
				t.Fatalf("after x = %v it is at %v", last, p)
			}
			last = p.X
		}
		r.Run(2000)
		if r.blameless(); last < 210 {
			t.Errorf("it only got to x = %v", last)
		}
	})
}

func TestStallPunishesNobody(t *testing.T) {
	for _, socketOverflows := range []bool{false, true} {
		eachSeed(t, bad, func(_ *testing.T, r *rig) {
			r.join(at(50, 50)).circle()
			r.join(at(50, 50)).steer(10, 0)
			r.Run(1000)
			r.Stall(2000)
			if r.Run(1999); socketOverflows {
				r.workers[0].mail = r.workers[0].mail[:3]
			}
			r.Run(3000)
			r.blameless()
		})
	}
}

// The wire holds 16 bits of a millisecond and of a tick, and a tick outgrows 32.
func TestClocksWrap(t *testing.T) {
	for _, tick := range []int64{1 << 16, 1 << 31, 1 << 32, 1 << 36} {
		r := newRig(t, Options{Network: bad, Start: (tick - 100) * move.TickMillis})
		r.join(at(50, 50)).circle()
		r.join(at(50, 50)).circle()
		r.Run(70_000)
		r.blameless()
	}
}

func TestHoursOfPlay(t *testing.T) {
	r := newRig(t, Options{Network: clean})
	mover, idler := r.join(at(50, 50)), r.join(at(50, 50))
	datagrams := 0
	mover.Tap = func([]byte) { datagrams++ }
	mover.circle()
	r.Run(2 * 3600_000)
	idler.steer(5, 0)
	r.Run(1000)
	if r.blameless(); datagrams <= 1<<16 || r.position(idler.ID).X != 55 {
		t.Errorf("%d datagrams were sent, and the idler got to %v", datagrams, r.position(idler.ID))
	}
}

func TestClockDriftsByOnePercent(t *testing.T) {
	for _, drift := range []float64{-0.01, 0.01} {
		r := newRig(t, Options{Network: bad})
		mover, idler := r.connect(r.character(at(50, 50))), r.connect(r.character(at(50, 50)))
		mover.Drift, idler.Drift = drift, -drift
		mover.circle()
		r.Run(5000)
		r.AfterTick = func() {
			for _, c := range r.clients {
				if off := c.ServerTime(c.Now()) - float64(r.Now); math.Abs(off) > 100 {
					t.Fatalf("with a drift of %v, a clock is %.0f ms off", c.Drift, off)
				}
			}
		}
		r.Run(600_000)
		r.blameless()
	}
}

func TestClockThatJumpsRecovers(t *testing.T) {
	for _, jump := range []int64{700, 5000} {
		r := newRig(t, Options{Network: bad})
		c := r.join(at(50, 50))
		c.circle()
		r.Run(1000)
		c.Ahead += jump
		r.Run(3000)
		c.Log = c.Log[:1] // its own arrival
		r.Run(3000)
		if r.blameless(); math.Abs(c.ServerTime(c.Now())-float64(r.Now)) > 100 {
			t.Errorf("after a jump of %d ms, the clock is still off", jump)
		}
	}
}

func TestSilentPlayerStandsStill(t *testing.T) {
	r := newRig(t, Options{Network: clean})
	mover := r.join(at(20, 20))
	r.join(at(20, 20))
	mover.steer(5, 0)
	r.Run(1000)
	mover.NoUp = true
	if r.Run(4000); r.position(mover.ID).X > 25.25 {
		t.Errorf("it went on to %v", r.position(mover.ID))
	}
	mover.stop()
	mover.NoUp = false
	if r.settle(2500); mover.corrections() != 1 {
		t.Errorf("it had %d corrections", mover.corrections())
	}
}

func TestNewSessionKeepsFacingUntilItMoves(t *testing.T) {
	r := newRig(t, Options{Network: clean})
	c, left := r.join(at(20, 20)), move.Toward(math.Pi)
	c.SetPose(c.Now(), move.Pose{Facing: left, Animation: 4})
	r.Run(500)
	c = r.arrived(r.connect(c.ID))
	for _, want := range []move.Pose{{Facing: left}, {}} {
		r.Run(1500)
		if got := c.Entities[c.Self].Track.Last().Pose; got != want {
			t.Errorf("its pose is %v, want %v", got, want)
		}
		c.steer(5, 0)
	}
}

func TestCheatersGainNothing(t *testing.T) {
	const wallX = 100
	fast := move.Vec{X: 3000, Y: 40, Z: 50}
	withPuppet := func(cheat func(p *puppet)) func(r *rig) world.ID {
		return func(r *rig) world.ID {
			p := r.puppet(at(2, 4))
			var again func()
			again = func() { cheat(p); r.After(move.TickMillis, again) }
			again()
			return p.id
		}
	}
	withClient := func(drift float64, noWalls bool) func(r *rig) world.ID {
		return func(r *rig) world.ID {
			c := r.connect(r.character(at(2, 4)))
			c.Drift, c.NoWalls, c.OnPoll = drift, noWalls, func() { c.steer(10, 0.5) }
			return c.ID
		}
	}
	for name, start := range map[string]func(r *rig) world.ID{
		"doubled clock": withClient(1, false),
		"no walls":      withClient(0, true),
		"back-dating":   withPuppet(func(p *puppet) { p.claim(-45, -int64(p.sim.Random.IntN(30)), fast) }),
		"post-dating":   withPuppet(func(p *puppet) { p.claim(18, 19+int64(p.sim.Random.IntN(60)/59*9), fast) }),
		"flood": withPuppet(func(p *puppet) {
			for i := range int64(40) {
				p.claim(i-21, i-20, fast)
			}
		}),
	} {
		for seed, network := range []bots.Network{clean, bad} {
			t.Run(fmt.Sprint(name, " ", seed), func(t *testing.T) {
				r := newRig(t, Options{Seed: uint64(seed), Network: network, Maps: corridor(wallX)})
				id := start(r)
				travelled := r.police(id, wallX)
				r.Run(15_000)
				if t.Logf("it travelled %.1f tiles", *travelled); *travelled < 5 {
					t.Error("the cheater hardly moved, so this shows nothing")
				}
			})
		}
	}
}
