package world_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/move"
)

func TestSightHoldsExactlyTheNearEntitiesOfItsKinds(t *testing.T) {
	type pair struct{ self, other *world.Entity }
	g, seen, random := newGame(), map[pair]bool{}, rand.New(rand.NewPCG(1, 2))
	sees := map[string][]string{"owl": nil, "cat": {"mouse", world.PlayerKind}, "mouse": {"cat"}}
	sights := map[string]float64{"owl": 37, "cat": 6, "mouse": 2.5}
	for kind := range sees {
		g.Define(kind, world.Behavior{
			Sight: sights[kind], Sees: sees[kind],
			OnSee: func(_ *world.Tx, self, other *world.Entity) error {
				want(t, "seen twice", seen[pair{self, other}], false)
				seen[pair{self, other}] = true
				return nil
			},
			OnLose: func(_ *world.Tx, self, other *world.Entity) error {
				want(t, "lost after it was seen", seen[pair{self, other}], true)
				delete(seen, pair{self, other})
				return nil
			},
		})
	}
	town := flat("town")
	town.Bounds, town.Rules.Start = patch.Rect{X: -25, Y: -25, Width: 50, Height: 50}, patch.Point{}
	r := newRig(t, g, town)
	r.join("Ada")
	anywhere := func() world.Place { return at("town", random.Float64()*48-24, random.Float64()*48-24) }
	for i := range 90 {
		r.spawn([]string{"owl", "cat", "mouse"}[i%3], anywhere())
	}
	all := r.all()
	for range 100 {
		r.do(func(*world.Tx) {
			all[1+random.IntN(90)].Steer(anywhere().Point)
			r.check(all[random.IntN(91)].Teleport(anywhere()))
		})
		r.ticks(1)
		for _, self := range all[1:] {
			kinds, sight := sees[self.Kind()], sights[self.Kind()]
			for _, other := range all {
				cares := other != self && (kinds == nil || slices.Contains(kinds, other.Kind()))
				distance, is := self.Distance(other), seen[pair{self, other}]
				if is && (!cares || distance > sight+0.25) || !is && cares && distance <= sight {
					t.Fatalf("a %s sees a %s at %v tiles: %v", self.Kind(), other.Kind(), distance, is)
				}
			}
		}
	}
}

func TestWhatAHookBringsDuringTheLooksIsSeen(t *testing.T) {
	g, d := newGame(), diary{}
	guard := watcher(&d, 3)
	guard.Sees = []string{"rock"}
	guard.Think = func(tx *world.Tx, self *world.Entity) (err error) {
		if len(tx.Near(self.Place(), 1)) == 1 {
			_, err = tx.Spawn(world.Spawn{Kind: "rock", At: self.Place()})
		}
		return err
	}
	g.Define("guard", guard)
	r := newRig(t, g, flat("town"))
	r.join("Ada")
	r.spawn("guard", at("town", 12, 12))
	r.ticks(2)
	wantLines(t, d.take(), "see 3")
}

// BenchmarkMonstersThatLook reports the share of a core that a world takes in which
// monsters stroll, in dens of 100 on 20 by 20 tiles, with 5 players in each.
func BenchmarkMonstersThatLook(b *testing.B) {
	for _, c := range []struct {
		monsters int
		sees     []string
	}{{2000, []string{world.PlayerKind}}, {2000, nil}, {5000, []string{world.PlayerKind}}, {5000, nil}} {
		b.Run(fmt.Sprint(c.monsters, c.sees), func(b *testing.B) {
			g, monster, random := newGame(), world.Wander(4, 1.5), rand.New(rand.NewPCG(1, 2))
			monster.Sight, monster.Sees = 6, c.sees
			monster.OnSee = func(_ *world.Tx, _, _ *world.Entity) error { return nil }
			g.Define("monster", monster)
			inDen := func(den int) world.Place {
				return at("town", float64(10+den%8*28)+20*random.Float64(), float64(10+den/8*28)+20*random.Float64())
			}
			var spawns []patch.Entity
			for i := range c.monsters {
				home := inDen(i / 100)
				spawns = append(spawns, patch.Entity{ID: fmt.Sprint(i), Type: "monster", X: home.X, Y: home.Y})
			}
			r := newRig(b, g, flat("town", spawns...))
			for i := range c.monsters / 20 {
				r.teleport(r.join(fmt.Sprint("Player ", i)), inDen(i/5))
			}
			for b.Loop() {
				r.now++
				r.Tick(r.now, nil)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(time.Duration(b.N)*move.TickMillis*time.Millisecond), "cores")
		})
	}
}
