package world_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/feed"
	"github.com/everacre/everacre/world/move"
)

// These tests are of cases in which two features meet.

var looseSword = patch.Entity{ID: "1", Type: "sword", X: 12, Y: 12}

// revised returns a revision of a map that can be rolled back to its first.
func revised(revision uint64, name string, spawns ...patch.Entity) *world.MapData {
	m := flat(name, spawns...)
	m.Revision, m.Oldest = revision, 1
	return m
}

func (r *rig) savedHouse(key string) (name string) {
	r.t.Helper()
	r.check(r.Run(func(tx *world.Tx) (err error) {
		name, err = tx.Instance(world.Instance{Map: "house", Key: key, Saved: true})
		return err
	}))
	return name
}

func (r *rig) oldestOfKind(kind string) (e *world.Entity) {
	r.t.Helper()
	r.do(func(tx *world.Tx) { e = tx.OfKind(kind)[0] })
	return e
}

func TestAVeryLongStallIsNotPlayedTickByTick(t *testing.T) {
	r := newRig(t, newGame(), flat("field"))
	ann := r.join("ann")
	r.do(func(*world.Tx) { ann.SetSpeed(0.5) })
	r.ticks(1)
	in := feed.Input{Epoch: r.epochs[ann.ID()], Legs: []move.Leg{leg(r.now, 0.5, 0)}, Complete: r.now + 2}
	r.Input(r.now+1, ann.ID(), &in)
	r.ticks(1)

	r.now += 72_000 // an hour
	in.Complete = r.now
	r.Input(r.now, ann.ID(), &in)
	r.ticks(1)
	if walked := ann.Position().X - 10.5; walked > 6 {
		t.Errorf("one tick played %v tiles of a walk, which is over 10 s of it", walked)
	}
}

func TestAnEntityComesOffTheShelfWithTheCurrentGamesBehaviour(t *testing.T) {
	var thoughts diary
	thinking := func(thought string) *world.Game {
		g := newGame()
		g.Define("sword", world.Behavior{Think: func(*world.Tx, *world.Entity) error { return thoughts.add("%s", thought) }})
		return g
	}
	r := newRig(t, thinking("old"), revised(1, "field", looseSword))
	r.join("ann")
	r.SetMap(revised(2, "field"))
	r.SetGame(thinking("new"))
	r.SetMap(revised(3, "field", looseSword))
	thoughts.take()
	r.ticks(1)
	wantLines(t, thoughts.take(), "new")
}

func TestAnItemComesOffTheShelfIntoItsBagIfItsHouseIsGone(t *testing.T) {
	for _, restarts := range []bool{false, true} {
		r := newRig(t, newGame(), revised(1, "field", looseSword), flat("house"))
		ann, sword, house := r.character("ann"), r.oldestOfKind("sword"), r.savedHouse("ann")
		r.do(func(*world.Tx) { sword.SetOwner(ann) })
		r.teleport(sword, at(house, 5, 5))
		r.SetMap(revised(2, "field"))
		r.do(func(tx *world.Tx) { tx.DeleteInstance(house) })
		if restarts {
			r.restart(revised(2, "field"), flat("house"))
		}
		r.SetMap(revised(3, "field", looseSword))
		sword = r.oldestOfKind("sword")
		want(t, "its map", sword.Place().Map, "")
		want(t, "its owner", sword.Owner().ID(), ann.ID())
	}
}

func TestAHouseOutlivesADeletionThatIsUndone(t *testing.T) {
	published := []*world.MapData{flat("field"), flat("house", looseSword)}
	r := newRig(t, newGame(), published...)
	house := r.savedHouse("ann")
	var sword *world.Entity
	r.do(func(tx *world.Tx) { sword = tx.OnMap(house)[0] })
	r.teleport(sword, world.Place{})
	r.restart(published...)
	_ = r.Run(func(tx *world.Tx) error {
		tx.DeleteInstance(house)
		tx.Entity(sword.ID())
		return world.Refusal("no")
	})
	r.do(func(tx *world.Tx) {
		_, hasObject := tx.Entity(sword.ID()).Object()
		want(t, "the sword has its object", hasObject, true)
		_, stands := tx.InstanceAt(house)
		want(t, "the house stands", stands, true)
	})
}

func TestASpawnMayDeleteItsInstanceWhileTheMapChanges(t *testing.T) {
	g := newGame()
	g.Define("bomb", world.Behavior{OnSpawn: func(tx *world.Tx, self *world.Entity) error {
		tx.DeleteInstance(self.Place().Map)
		return nil
	}})
	r := newRig(t, g, flat("field"), flat("house"))
	house := r.savedHouse("ann")
	r.SetMap(flat("house", looseSword))
	sword := r.oldestOfKind("sword")
	want(t, "the sword's map", sword.Place().Map, house)
	r.teleport(sword, world.Place{})
	r.SetMap(flat("house", patch.Entity{ID: "2", Type: "bomb"}, looseSword))
	want(t, "the sword was removed", sword.Removed(), false)
}

func TestACrashPartsARiderFromACarrierThatGoesBackElsewhere(t *testing.T) {
	published := []*world.MapData{flat("field"), flat("harbour"), flat("lake")}
	r := newRig(t, newGame(), published...)
	ann, boat, crate := r.join("ann"), r.spawn("boat", at("harbour", 50, 50)), r.spawn("crate", at("field", 20, 20))
	r.do(func(tx *world.Tx) {
		lake, err := tx.OpenInstance("lake")
		r.check(err)
		r.check(boat.Teleport(at(lake, 5, 5)))
		r.check(boat.Carry(ann, world.Point{}))
		r.check(boat.Carry(crate, world.Point{}))
	})
	r.restart(published...)
	r.check(r.Join(ann.ID()))
	r.do(func(tx *world.Tx) { tx.Entity(boat.ID()).Steer(world.Point{X: 5}) })
	r.ticks(5)
	r.do(func(tx *world.Tx) {
		want(t, "ann is carried", tx.Entity(ann.ID()).Carrier() != nil, false)
		want(t, "ann's place", tx.Entity(ann.ID()).Place(), at("field", 10.5, 10.5))
		want(t, "the crate's place", tx.Entity(crate.ID()).Place(), at("field", 20, 20))
	})
}

func TestTimersOpenFewClosedHousesInOneTick(t *testing.T) {
	g, ripe, fired := newGame(), world.NewTimer[int]("ripe"), 0
	ripe.Handle(g, func(*world.Tx, *world.Entity, int) error { fired++; return nil })
	published := []*world.MapData{flat("field"), flat("house")}
	r := newRig(t, g, published...)
	const houses = 200
	for i := range houses {
		crop := r.spawn("crop", at(r.savedHouse(fmt.Sprint(i)), 5, 5))
		r.do(func(*world.Tx) { ripe.Start(crop, time.Millisecond, 0) })
	}
	r.restart(published...)
	r.ticks(1)
	if fired == 0 || fired > 50 {
		t.Errorf("one tick unpacked %d houses", fired)
	}
	r.ticks(20)
	want(t, "timers that fired", fired, houses)
}

func TestWalkersThatBlockWaitTheirTurnWithoutLearningTheMap(t *testing.T) {
	r := newRig(t, newGame(), flat("field"))
	var ogres []*world.Entity
	for i := range 20 {
		ogre := r.spawn("ogre", at("field", float64(5+3*i), 5))
		r.do(func(*world.Tx) { world.Blocks.Set(ogre, world.Block{}) })
		ogres = append(ogres, ogre)
	}
	r.do(func(tx *world.Tx) { tx.FillSolid("field", patch.Rect{Y: 100, Width: 250, Height: 1}, true) })
	// The run that warms up uses all of the tick's searching.
	allocations := testing.AllocsPerRun(1, func() {
		r.do(func(*world.Tx) {
			for _, ogre := range ogres {
				ogre.WalkTo(world.Point{X: 20, Y: 200})
			}
		})
	})
	if allocations > 200 {
		t.Errorf("20 walkers who must wait made %v allocations", allocations)
	}
}

func TestCargoDoesNotBlockAHiddenCarrier(t *testing.T) {
	r := newRig(t, newGame(), flat("field"))
	ghost, crate := r.spawn("ghost", at("field", 20.5, 20.5)), r.spawn("crate", at("field", 5, 5))
	r.do(func(tx *world.Tx) {
		world.Blocks.Set(crate, world.Block{})
		ghost.ShowOnlyTo(nil)
		r.check(ghost.Carry(crate, world.Point{X: 1}))
		want(t, "it blocks while carried", tx.Solid(crate.Place()), false)
		ghost.Drop(crate)
		want(t, "it blocks once dropped", tx.Solid(crate.Place()), true)
	})
}
