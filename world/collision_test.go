package world_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/feed"
)

// riverside is a map with a river in column 14, reeds that only some mind in
// column 12, and a wall in column 20 with gaps in rows 10 and 20.
func riverside(precision int32) *world.MapData {
	m := flat("field")
	m.Bounds = patch.Rect{Width: 32, Height: 32}
	m.Collision = patch.Collision{Precision: precision, Classes: []string{"water", "reeds"}, Walkable: 4}
	zone := world.ZoneData{Solid: make([]bool, 32*32), Blocks: make([]patch.Block, 32*32)}
	for y := range 32 {
		zone.Blocks[y*32+14], zone.Blocks[y*32+12] = patch.Whole(2), patch.Whole(4)
		zone.Solid[y*32+14], zone.Solid[y*32+20] = true, y != 10 && y != 20
	}
	m.Zones = map[patch.Coord]world.ZoneData{{}: zone}
	return m
}

// eastward returns the column that an entity reaches by going east.
func (r *rig) eastward(e *world.Entity) int {
	if e.Online() {
		r.walk(e, 10, 0, 60)
	} else {
		r.do(func(*world.Tx) { e.Steer(world.Point{X: 10}) })
		r.ticks(60)
	}
	return int(e.Position().X)
}

func (r *rig) shutDoor(place world.Place) *world.Entity {
	e := r.spawn("door", place)
	r.do(func(*world.Tx) { world.Blocks.Set(e, world.Block{}) })
	return e
}

func TestEachBodySaysWhichClassesStopIt(t *testing.T) {
	r := newRig(t, newGame(), riverside(0))
	for stoppers, column := range map[string]int{"default": 13, "wall": 19, "wall reeds": 11, "": 31} {
		for _, e := range []*world.Entity{r.spawn("thing", at("field", 1, 1)), r.join("p" + stoppers)} {
			r.teleport(e, at("field", 5.5, 5.5))
			if stoppers != "default" {
				r.do(func(*world.Tx) { world.StoppedBy.Set(e, strings.Fields(stoppers)) })
			}
			r.ticks(1)
			want(t, e.Kind()+" stopped by "+stoppers, r.eastward(e), column)
		}
	}
}

func TestAPlayerWhoLeavesItsBoatIsPutAshoreAndKeepsOneOverARestart(t *testing.T) {
	r := newRig(t, newGame(), riverside(0))
	ada := r.join("ada")
	r.do(func(*world.Tx) { world.StoppedBy.Set(ada, []string{"wall"}) })
	r.teleport(ada, at("field", 14.4, 5.5))
	r.restart(riverside(0))
	r.check(r.Join(ada.ID()))
	r.do(func(tx *world.Tx) {
		ada = tx.Entity(ada.ID())
		want(t, "afloat", int(ada.Position().X), 14)
		world.StoppedBy.Remove(ada)
		want(t, "ashore", ada.Position().X, 13.5)
	})
}

func TestWrongCollisionComponentsNameTheirCause(t *testing.T) {
	r := newRig(t, newGame(), riverside(0))
	e := r.spawn("thing", at("field", 1, 1))
	for cause, f := range map[string]func(*world.Tx){
		`class "watr"`: func(*world.Tx) { world.StoppedBy.Set(e, []string{"watr"}) },
		`class "fire"`: func(*world.Tx) { world.Blocks.Set(e, world.Block{Class: "fire"}) },
		`class "fog"`:  func(tx *world.Tx) { tx.Ray(e.Place(), world.Point{}, "fog") },
		"0 to 32":      func(*world.Tx) { world.Blocks.Set(e, world.Block{Width: 33}) },
	} {
		if err := r.Run(func(tx *world.Tx) error { f(tx); return nil }); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %s", err, cause)
		}
	}
}

func TestADoorBlocksWhileItIsShutRestsOrIsLoaded(t *testing.T) {
	r := newRig(t, newGame(), riverside(0))
	doorway := at("field", 20.5, 10.5)
	door := r.shutDoor(doorway).ID()
	shut := func(when string, wanted bool) {
		t.Helper()
		r.do(func(tx *world.Tx) { want(t, when, tx.Solid(doorway), wanted) })
	}
	open := func(tx *world.Tx) { world.Blocks.Remove(tx.Entity(door)) }
	r.save()
	r.ticks(500)
	shut("at rest", true)
	r.restart(riverside(0))
	shut("loaded", true)
	r.SetMap(riverside(4))
	shut("on a new revision", true)
	_ = r.Run(func(tx *world.Tx) error { open(tx); return errors.New("undo") })
	shut("after an undo", true)

	ada := r.join("ada")
	r.teleport(ada, at("field", 17, 10.5))
	want(t, "her column", r.eastward(ada), 19)
	r.do(open)
	want(t, "her column once it is open", r.eastward(ada), 31)
	r.teleport(ada, doorway)
	r.do(func(tx *world.Tx) { world.Blocks.Set(tx.Entity(door), world.Block{}) })
	want(t, "she is moved out of it", ada.Position() != doorway.Point, true)
	r.do(func(tx *world.Tx) { tx.Entity(door).Remove() })
	shut("removed", false)
}

func TestABlockMovesWithItsEntityAndLeavesWallsAsTheyWere(t *testing.T) {
	r := newRig(t, newGame(), riverside(4))
	crate := r.spawn("crate", at("field", 17, 5.5))
	r.do(func(*world.Tx) { world.Blocks.Set(crate, world.Block{Width: 3, Height: 0.5}) })
	want(t, "its own block does not stop it", r.eastward(crate), 19)
	r.do(func(tx *world.Tx) {
		want(t, "where it was", tx.Solid(at("field", 17, 5.5)), false)
		want(t, "where it is", tx.Solid(at("field", 18.5, 5.5)), true)
		want(t, "beside it", tx.Solid(at("field", 18.5, 5.1)), false)
		want(t, "it finds a way", crate.WalkTo(world.Point{X: 25, Y: 5}), true)
	})
	r.ticks(60)
	want(t, "it arrives", crate.Position(), world.Point{X: 25, Y: 5})
	r.do(func(tx *world.Tx) { want(t, "the wall that it reached into", tx.Solid(at("field", 20.5, 5.5)), true) })
}

func TestACarriedBlockDoesNotStopItsCarrier(t *testing.T) {
	r := newRig(t, newGame(), riverside(0))
	ada, crate := r.join("ada"), r.shutDoor(at("field", 5.5, 5.5))
	r.do(func(*world.Tx) { r.check(ada.Carry(crate, world.Point{X: 1})) })
	want(t, "her column", r.eastward(ada), 13)
	r.teleport(ada, at("field", 5.5, 5.5))
	r.do(func(tx *world.Tx) { ada.Drop(crate); want(t, "put down", tx.Solid(crate.Place()), true) })
}

func TestAWalkerFindsAnotherWayWhenADoorShuts(t *testing.T) {
	for _, precision := range []int32{0, 4} {
		r := newRig(t, newGame(), riverside(precision))
		guard, goal := r.spawn("guard", at("field", 15.5, 10.5)), world.Point{X: 25.5, Y: 10.5}
		r.do(func(*world.Tx) { guard.WalkTo(goal) })
		r.ticks(2)
		r.shutDoor(at("field", 20.5, 10.5))
		r.ticks(80)
		want(t, "where it ends", guard.Position(), goal)

		other, back := r.shutDoor(at("field", 20.5, 20.5)), world.Point{X: 15.5, Y: 10.5}
		r.do(func(*world.Tx) {
			want(t, "a way with both shut", guard.WalkTo(back), false)
			other.Remove()
			want(t, "a way with one open", guard.WalkTo(back), true)
		})
	}
}

func TestRaysAndSight(t *testing.T) {
	r := newRig(t, newGame(), riverside(0))
	archer, door := r.spawn("archer", at("field", 5.5, 10.5)), r.shutDoor(at("field", 20.5, 10.5))
	behind := r.spawn("thief", at("field", 25.5, 10.5))
	r.do(func(tx *world.Tx) {
		hit, blocked := tx.Ray(archer.Place(), behind.Position())
		want(t, "over water to the door", blocked && hit == world.Hit{At: world.Point{X: 20, Y: 10.5}, Entity: door}, true)
		hit, _ = tx.Ray(archer.Place(), behind.Position(), "water")
		want(t, "to the water", hit, world.Hit{At: world.Point{X: 14, Y: 10.5}})
		want(t, "the door is in sight", archer.InSight(door), true)
		want(t, "what is behind it", archer.InSight(behind), false)
		world.Blocks.Remove(door)
		want(t, "once it is open", archer.InSight(behind), true)
	})
}

func TestOnlyAClientThatKnowsQuartersPassesBetweenJambs(t *testing.T) {
	m := riverside(4)
	m.Zones[patch.Coord{}].Blocks[10*32+20] = patch.Part(1, 0x000f)
	for features, column := range map[feed.Features]int{0: 19, feed.Collision: 31} {
		r := newRig(t, newGame(), m)
		ada := r.character("ada")
		r.check(r.JoinWith(ada.ID(), features))
		r.teleport(ada, at("field", 17, 10.6))
		want(t, "her column", r.eastward(ada), column)
	}
}
