package world_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/feed"
	"github.com/everacre/everacre/world/move"
)

func watcher(d *diary, sight float64) world.Behavior {
	return world.Behavior{
		Sight:  sight,
		OnSee:  func(_ *world.Tx, _, other *world.Entity) error { return d.add("see %d", other.ID()) },
		OnLose: func(_ *world.Tx, _, other *world.Entity) error { return d.add("lose %d", other.ID()) },
	}
}

func TestAnNPCSeesAndLoses(t *testing.T) {
	g, d := newGame(), diary{}
	g.Define("guard", watcher(&d, 3))
	r := newRig(t, g, flat("town"))
	ada := r.join("Ada")
	guard := r.spawn("guard", at("town", 33, 10.5)) // across a zone's border from her
	for _, step := range []struct {
		x    float64
		want []string
	}{{29.9, nil}, {30, []string{"see 1"}}, {29.9, nil}, {30, nil}, {29, []string{"lose 1"}}, {35, []string{"see 1"}}} {
		r.teleport(ada, at("town", step.x, 10.5))
		wantLines(t, d.take(), step.want...)
	}
	rock := r.spawn("rock", guard.Place())
	r.ticks(1)
	r.do(func(*world.Tx) { rock.Remove() })
	r.ticks(1)
	wantLines(t, d.take(), "see 3", "lose 3")
	r.teleport(guard, at("town", 50, 10))
	r.teleport(guard, ada.Place())
	r.Leave(ada.ID())
	r.ticks(1)
	wantLines(t, d.take(), "lose 1", "see 1", "lose 1")
}

func TestAPlayerWhoseStepsArriveAtOnceIsStillSeen(t *testing.T) {
	g, d := newGame(), diary{}
	g.Define("coin", watcher(&d, 0.5))
	r := newRig(t, g, flat("town"))
	ada := r.join("Ada")
	r.spawn("coin", at("town", 11.5, 10.5))
	began := r.now
	r.ticks(19)
	r.Input(r.now, ada.ID(), &feed.Input{Epoch: r.epochs[ada.ID()], Complete: r.now, Legs: []move.Leg{leg(began, 10, 0)}})
	r.ticks(2)
	want(t, "x", ada.Position().X, 20)
	wantLines(t, d.take(), "see 1", "lose 1")
}

func TestAnNPCSleepsWhileNoPlayerIsNear(t *testing.T) {
	g, thoughts := newGame(), 0
	g.Define("cat", world.Behavior{ThinkEvery: time.Second, Think: func(*world.Tx, *world.Entity) error { thoughts++; return nil }})
	r := newRig(t, g, flat("town", patch.Entity{ID: "a", Type: "cat", X: 200, Y: 200}))
	inFiveSeconds := func() int { thoughts = 0; r.ticks(100); return thoughts }
	ada := r.join("Ada")
	want(t, "far", inFiveSeconds(), 0)
	r.teleport(ada, at("town", 170, 170))
	want(t, "near", inFiveSeconds(), 5)
	r.Leave(ada.ID())
	want(t, "offline", inFiveSeconds(), 0)
	r.restart(flat("town", patch.Entity{ID: "a", Type: "cat", X: 200, Y: 200}))
	r.check(r.Join(ada.ID()))
	r.ticks(1)
	want(t, "after a restart", inFiveSeconds(), 5)
}

func TestAnNPCWalksRoundWalls(t *testing.T) {
	town := flat("town")
	town.Rules.Walls = []patch.Rect{{X: 20, Width: 1, Height: 30}, {Y: 60, Width: 256, Height: 1}}
	r := newRig(t, newGame(), town)
	cat, goal := r.spawn("cat", at("town", 15, 5)), world.Point{X: 25, Y: 5}
	r.do(func(*world.Tx) {
		want(t, "a way into a wall", cat.WalkTo(world.Point{X: 20.5, Y: 5}), false)
		want(t, "a way through one", cat.WalkTo(world.Point{X: 15, Y: 70}), false)
		want(t, "a way round one", cat.WalkTo(goal), true)
	})
	ticks := 0
	for ; cat.Walking() && ticks < 1000; ticks++ {
		r.ticks(1)
		r.do(func(tx *world.Tx) { want(t, "in a wall", tx.Solid(cat.Place()), false) })
	}
	want(t, "position", cat.Position(), goal)
	want(t, fmt.Sprint(ticks, " ticks are about 53 tiles"), ticks > 100 && ticks < 115, true)

	r.do(func(*world.Tx) { cat.Steer(world.Point{X: -100}) })
	want(t, "velocity", cat.Velocity(), world.Point{X: -10})
	r.ticks(20)
	want(t, "at the wall", cat.Position().X, 21+77.0/256)
	want(t, "velocity", cat.Velocity(), world.Point{})
}

func TestWanderStaysNearHome(t *testing.T) {
	g := newGame()
	g.Define("npc", world.Wander(3, 2))
	r := newRig(t, g, flat("town", patch.Entity{ID: "a", Type: "npc", X: 20, Y: 20}))
	r.join("Ada")
	npc, furthest := r.all()[0], 0.0
	for range 300 {
		r.ticks(20)
		furthest = max(furthest, math.Abs(npc.Position().X-20), math.Abs(npc.Position().Y-20))
	}
	want(t, fmt.Sprint("furthest ", furthest), furthest > 2 && furthest < 3.1, true)
}

func TestAListenerIsUnseenAndNeverSleeps(t *testing.T) {
	r, d := newRig(t, newGame(), flat("town")), diary{}
	var ear *world.Entity
	r.do(func(tx *world.Tx) {
		ear, _ = tx.Listen(at("town", 100, 100), watcher(&d, 2))
		want(t, "entities there", len(tx.Near(ear.Place(), 5)), 0)
	})
	wantLines(t, r.heard())
	wantLines(t, r.save())
	cart := r.spawn("cart", at("town", 90, 100))
	r.do(func(*world.Tx) { cart.Steer(world.Point{X: 10}) })
	r.ticks(40)
	wantLines(t, d.take(), "see 2", "lose 2")
	r.do(func(*world.Tx) { ear.Remove() })
	r.teleport(cart, at("town", 100, 100))
	wantLines(t, d.take())
}

func TestNearIsNearestFirst(t *testing.T) {
	r := newRig(t, newGame(), flat("town"), flat("cave"))
	for _, p := range []world.Place{at("town", 35, 32), at("town", 31, 31), at("town", 35, 35), at("cave", 32, 32)} {
		r.spawn("rock", p)
	}
	r.do(func(tx *world.Tx) {
		want(t, "within 3", fmt.Sprint(ids(tx.Near(at("town", 32, 32), 3))), "[2 1]")
		want(t, "anywhere", fmt.Sprint(ids(tx.Near(at("town", 32, 32), math.Inf(1)))), "[2 1 3]")
		want(t, "on the map", fmt.Sprint(ids(tx.OnMap("town"))), "[1 2 3]")
		want(t, "to another map", tx.Entity(1).Distance(tx.Entity(4)), math.Inf(1))
	})
}

func TestSeenByLooksBackASecondAtMost(t *testing.T) {
	r := newRig(t, newGame(), flat("town"))
	ada, duck := r.join("Ada"), r.spawn("duck", at("town", 20, 20))
	r.do(func(*world.Tx) { duck.Steer(world.Point{X: 10}) })
	r.ticks(60)
	for ago, behind := range map[int64]float64{0: 0, 200: 2, 1000: 10, 60_000: 10, -500: 0} {
		r.Input(r.now, ada.ID(), &feed.Input{Epoch: r.epochs[ada.ID()], Complete: r.now, Shown: r.now*move.TickMillis - ago})
		want(t, fmt.Sprint(ago, " ms ago"), duck.SeenBy(ada).X, 50-behind)
	}
}

// resting returns a world with many entities at rest, a few of them awake, and a
// tick in which a player paces among them inside an area.
func resting(t testing.TB, entities int) (tick func()) {
	g := areaGame(new(diary))
	g.Define("guard", watcher(new(diary), 5))
	g.Define("cat", world.Behavior{Think: func(*world.Tx, *world.Entity) error { return nil }})
	town := flat("town", patch.Entity{ID: "a", Type: "guard", X: 12, Y: 12}, patch.Entity{ID: "b", Type: "cat", X: 12, Y: 12})
	town.Rules.Objects = append(town.Rules.Objects, patch.Entity{ID: "square", Width: 20, Height: 20})
	r := newRig(t, g, town)
	r.do(func(tx *world.Tx) {
		for i := range entities {
			_, _ = tx.Spawn(world.Spawn{Kind: "cat", At: at("town", float64(100+i%150), float64(i/150%250))})
		}
	})
	ada := r.join("Ada")
	in := feed.Input{Epoch: r.epochs[ada.ID()], Legs: make([]move.Leg, 1)}
	return func() {
		in.Legs[0], in.Complete = leg(r.now, float64(r.now%2*10-5), 0), r.now+1
		r.now++
		r.Input(r.now, ada.ID(), &in)
		r.Tick(r.now, nil)
	}
}

func TestATickAllocatesNothing(t *testing.T) {
	tick := resting(t, 1000)
	for range 100 {
		tick()
	}
	want(t, "allocations", testing.AllocsPerRun(200, tick), 0)
}

// BenchmarkTickWithEntitiesAtRest should take the same time for every number.
func BenchmarkTickWithEntitiesAtRest(b *testing.B) {
	for _, entities := range []int{0, 1_000_000} {
		b.Run(fmt.Sprint(entities), func(b *testing.B) {
			tick := resting(b, entities)
			b.ReportAllocs()
			for b.Loop() {
				tick()
			}
		})
	}
}
