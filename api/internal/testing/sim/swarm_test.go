package sim

import (
	"os"
	"testing"

	"github.com/everacre/everacre/api/internal/bots"
	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/content"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/move"
)

// swarm is bots spread over the map "field".
type swarm struct {
	*rig
	bots  []*bots.Bot
	hosts []*Host
	judge *bots.Judge
}

func newSwarm(r *rig, n int, moves bots.Moves) *swarm {
	s, grid := &swarm{rig: r}, Grid(r.Maps["field"])
	var movers []bots.Mover
	for i, start := range bots.Spread(grid, n) {
		mover, start := moves(r.Random, grid.Bounds, start)
		id, host := r.character(at(start.X, start.Y)), r.NewHost()
		entry, err := r.HubOf(id).Admit(r.Now, id, 0, "")
		r.must(err)
		bot, err := bots.New(r.Now, uint64(id), entry, grid, r.options.Seed, bots.IsWatcher(i, n))
		r.must(err)
		host.Receive = func(datagram []byte) { bot.Receive(r.Now, datagram) }
		s.bots, s.hosts, movers = append(s.bots, bot), append(s.hosts, host), append(movers, mover)
	}
	s.step()
	r.await("the swarm's joining", 9000, func() bool {
		for _, bot := range s.bots {
			if joined, _ := bot.State(); !joined {
				return false
			}
		}
		return true
	})
	for i, bot := range s.bots {
		bot.Move(movers[i])
	}
	return s
}

func (s *swarm) step() {
	for i, bot := range s.bots {
		bot.Step(s.Now, s.hosts[i].Send)
	}
	if s.judge != nil {
		s.judge.Look(s.Now)
	}
	s.After(move.TickMillis-(s.Now-20)%move.TickMillis, s.step)
}

// measure runs the swarm, stops it, and judges what it holds two seconds later.
func (s *swarm) measure(t *testing.T, millis int64) bots.Result {
	judge := bots.NewJudge(s.Now, s.bots)
	s.judge = judge
	s.Run(millis)
	s.judge = nil
	judge.Stop(s.Now)
	s.Run(2000)
	result := judge.Verdict(s.Now)
	if t.Logf("%+v", result); result.Players != len(s.bots) || result.Ghosts+result.Missing > 0 {
		t.Error("the watchers do not hold the exact state")
	}
	return result
}

func openField(*testing.T) *world.MapData { return square("field", 128) }

func manaField(t *testing.T) *world.MapData {
	m, err := content.ReadMap(apptest.Shared(t, "data/mana"), "maps/001-1")
	if err != nil {
		t.Fatal(err)
	}
	field := NewMap("field", m.Layout.Bounds)
	field.ZoneSize = m.Layout.ZoneSize
	for at, z := range m.Zones {
		field.Zones[at] = world.ZoneData{Version: 1, Hash: patch.Hash{1}, Solid: z.Solid}
	}
	return field
}

func sprints(t *testing.T) bots.Moves {
	file, err := os.Open(apptest.Shared(t, "data/movement/sprints.csv"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	moves, err := bots.ReadTracks(file)
	if err != nil {
		t.Fatal(err)
	}
	return moves
}

func TestSwarmIsSmooth(t *testing.T) {
	walk := func(*testing.T) bots.Moves { return bots.Walk }
	curve := func(*testing.T) bots.Moves { return bots.Curve }
	for _, c := range []struct {
		name         string
		players      int
		network      bots.Network
		field        func(*testing.T) *world.MapData
		moves        func(*testing.T) bots.Moves
		error, delay float64
	}{
		{"bad network", 100, bad, openField, curve, 0.25, 700},
		{"bad network among walls", 100, bad, manaField, curve, 0.25, 700},
		{"bad network at a slower pace", 200, bad, openField, curve, 0.25, 700},
		{"walk", 100, clean, openField, walk, 0.1, 300},
		{"walk among walls", 100, clean, manaField, walk, 0.1, 300},
		{"curve", 100, clean, openField, curve, 0.1, 300},
		{"curve at a slower pace", 200, clean, openField, curve, 0.1, 300},
		{"sprints", 100, clean, openField, sprints, 0.1, 300},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRig(t, Options{Seed: *firstSeed, Network: c.network, Crowd: 500, Maps: []*world.MapData{c.field(t)}})
			got := newSwarm(r, c.players, c.moves(t)).measure(t, 15_000)
			if got.Corrections > 0 || got.ErrorP99 > c.error || got.PlaybackDelayMillis > c.delay || got.MeanVisible < 20 {
				t.Errorf("want no corrections, an error up to %v and a delay up to %v", c.error, c.delay)
			}
		})
	}
}

func TestSwarmEndsExactAtTwentyPercentLoss(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*seeds/2; seed++ {
		r := newRig(t, Options{Seed: seed, Network: awful, Maps: []*world.MapData{openField(t)}})
		newSwarm(r, 100, bots.Curve).measure(t, 3000)
	}
}

func TestCrowdNarrowsViewsUntilItLeaves(t *testing.T) {
	r := newRig(t, Options{Network: clean, Crowd: 500, Maps: []*world.MapData{square("field", 64)}})
	stayer, corner := r.join(at(32, 32)), r.spawn(at(1, 1))
	s := newSwarm(r, 2000, bots.Walk)
	if got := s.measure(t, 2000); got.MeanVisible >= 750 || got.Corrections > 0 || stayer.sees(corner) {
		t.Error("views did not narrow, or honest players were corrected")
	}
	for i, bot := range s.bots {
		bot.Leave(s.hosts[i].Send)
	}
	if r.settle(2000); stayer.View.Distance != 32 || !stayer.sees(corner) {
		t.Errorf("after the crowd, the view is %+v", stayer.View)
	}
}

func TestSwarmIsSmoothWhenEveryAddressChanges(t *testing.T) {
	for _, c := range []struct {
		name   string
		change func(*Host)
		error  float64
	}{{"port", (*Host).ChangePort, 0.15}, {"host", (*Host).Readdress, 0.3}} {
		t.Run(c.name, func(t *testing.T) {
			for seed := *firstSeed; seed < *firstSeed+max(*seeds/5, 1); seed++ {
				r := newRig(t, Options{Seed: seed, Network: bad, Crowd: 500, Maps: []*world.MapData{openField(t)}})
				s := newSwarm(r, 100, bots.Curve)
				r.Run(3000)
				for _, host := range s.hosts {
					r.After(4000, func() { c.change(host) })
				}
				if got := s.measure(t, 8000); got.ErrorP99 > c.error || got.Corrections > 0 {
					t.Errorf("seed %d: the error is %v, with %d corrections", seed, got.ErrorP99, got.Corrections)
				}
			}
		})
	}
}
