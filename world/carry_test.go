package world_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

var saddle = world.Point{Y: 0.5}

func (r *rig) carry(carrier, other *world.Entity, offset world.Point) {
	r.t.Helper()
	r.check(r.Run(func(*world.Tx) error { return carrier.Carry(other, offset) }))
	r.ticks(1)
}

// harbour has a wall from x 30 to 32, which a boat at y 10 passes with a passenger over it.
func harbour() *world.MapData {
	m := flat("town", patch.Entity{ID: "ferry", Type: "boat", X: 20.5, Y: 10.5})
	m.Rules.Walls = []patch.Rect{{X: 30, Y: 11, Width: 2, Height: 1}}
	return m
}

func TestABoatTakesItsPassengersAlong(t *testing.T) {
	r, deck := newRig(t, newGame(), harbour()), world.Point{Y: 1}
	boat, ada := r.all()[0], r.join("Ada")
	r.carry(boat, ada, deck)
	r.do(func(*world.Tx) { boat.Steer(world.Point{X: 10}) })
	r.walk(ada, 0, 10, 9)
	want(t, "a passenger who tries to walk", ada.Place(), at("town", 25.5, 11.5))

	r.Leave(ada.ID())
	r.ticks(10)
	r.restart(harbour())
	r.check(r.Join(ada.ID()))
	boat, ada = r.all()[0], r.all()[1]
	want(t, "back aboard, over the wall", ada.Place(), at("town", 30.5, 11.5))
	r.do(func(*world.Tx) { want(t, "her carrier", ada.Carrier(), boat) })

	r.do(func(*world.Tx) { boat.Remove() })
	r.ticks(1)
	r.do(func(tx *world.Tx) { want(t, "left in the wall", tx.Solid(ada.Place()), false) })
	want(t, "components", len(ada.Components()), 0)
	from := ada.Position().X
	r.walk(ada, -10, 0, 2)
	want(t, "walked", from-ada.Position().X, 1)
}

func TestAMountGoesWhereItsPlayerGoes(t *testing.T) {
	r := newRig(t, newGame(), flat("town"), flat("vault"))
	ada, bo, horse := r.join("Ada"), r.join("Bo"), r.spawn("horse", at("town", 50, 50))
	r.carry(ada, horse, saddle)
	r.carry(horse, bo, saddle)
	r.walk(ada, 10, 0, 4)
	want(t, "horse", horse.Place(), at("town", 12.5, 11))
	r.teleport(ada, at("vault", 5, 5))
	want(t, "horse", horse.Place(), at("vault", 5, 5.5))
	want(t, "pillion", bo.Place(), at("vault", 5, 6))

	r.Leave(ada.ID())
	r.do(func(*world.Tx) {
		want(t, "the pillion of one who left", bo.Carrier(), nil)
		want(t, "her horse waits", horse.Carrier(), ada)
	})
	r.check(r.Join(ada.ID()))
	r.teleport(horse, at("vault", 9, 9))
	r.walk(ada, 10, 0, 4)
	want(t, "a horse that was sent away", horse.Place(), at("vault", 9, 9))
	want(t, "components", len(ada.Components())+len(horse.Components()), 0)
}

func TestAMountComesThroughAWarpAndOutOfAnInstance(t *testing.T) {
	town := flat("town")
	town.Rules.Warps = []world.Warp{{X: 12, Y: 10, Width: 1, Height: 1, Map: "vault"}}
	r := newRig(t, newGame(), town, flat("vault"))
	horse, ada := r.spawn("horse", at("town", 50, 50)), r.join("Ada")
	r.carry(ada, horse, saddle)
	r.walk(ada, 10, 0, 4)
	want(t, "through the warp", horse.Place(), at("vault", 10.5, 11))

	r.do(func(tx *world.Tx) {
		name, err := tx.OpenInstance("town")
		r.check(errors.Join(err, ada.Teleport(at(name, 3, 3))))
		want(t, "in the instance", horse.Place(), at(name, 3, 3.5))
		tx.CloseInstance(name)
		want(t, "out of it", horse.Place(), at("vault", 10.5, 11))
		want(t, "still ridden", horse.Carrier(), ada)
	})
}

func TestACrashStrandsNoPassenger(t *testing.T) {
	r := newRig(t, newGame(), flat("town"))
	ada, bo, cy := r.join("Ada"), r.join("Bo"), r.join("Cy")
	r.carry(ada, bo, saddle)
	r.do(func(tx *world.Tx) {
		raft, err := tx.Spawn(world.Spawn{Kind: "raft", At: at("town", 20, 20), Transient: true})
		r.check(errors.Join(err, raft.Carry(cy, saddle)))
	})
	r.restart(flat("town"))
	for _, e := range r.all()[1:] {
		r.check(r.Join(e.ID()))
		r.ticks(1)
		from := e.Position().X
		r.walk(e, 10, 0, 2)
		want(t, e.Name()+" walked", e.Position().X-from, 1)
		want(t, "components", len(e.Components()), 0)
	}
}

func TestCarryingIsUndoneAndBounded(t *testing.T) {
	r := newRig(t, newGame(), flat("town"))
	var chain []*world.Entity
	for i := range 10 {
		chain = append(chain, r.spawn("turtle", at("town", float64(i), 1)))
	}
	for i := range 8 {
		r.carry(chain[i], chain[i+1], saddle)
	}
	bag := r.spawn("bag", world.Place{})
	before := r.dump()
	for text, try := range map[string]func() error{
		"itself":          func() error { return chain[0].Carry(chain[0], saddle) },
		"that carries it": func() error { return chain[5].Carry(chain[1], saddle) },
		"on a map":        func() error { return bag.Carry(chain[9], saddle) },
		"8 carriers":      func() error { return chain[8].Carry(chain[9], saddle) },
		"64 tiles":        func() error { return chain[0].Carry(chain[9], world.Point{X: math.Inf(1)}) },
		"unknown field":   func() error { return chain[9].SetComponent("everacre.haul", []byte(`{"on":1}`)) },
		"on purpose":      func() error { return errors.Join(chain[9].Carry(chain[3], saddle), errors.New("on purpose")) },
	} {
		if err := r.Run(func(*world.Tx) error { return try() }); err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("%s: got %v", text, err)
		}
		wantLines(t, r.dump(), before...)
	}
	r.do(func(*world.Tx) { chain[0].Steer(world.Point{X: 10}) })
	r.ticks(2)
	want(t, "the top", chain[8].Place(), at("town", 1, 5))
}

func TestAHiddenCarrierIsNotNamed(t *testing.T) {
	r := newRig(t, newGame(), flat("town"))
	ghost, cup := r.spawn("ghost", at("town", 12, 12)), r.spawn("cup", at("town", 12, 12))
	named := func() string { return string(cup.Components()["everacre.carried"]) }
	r.carry(ghost, cup, saddle)
	want(t, "shown", named(), fmt.Sprintf(`{"by":%d,"offset":{"x":0,"y":0.5}}`, ghost.ID()))
	want(t, "saved", string(ghost.Components()["everacre.haul"])+string(cup.Components()["everacre.haul"]),
		`{"cargo":[2]}{"by":1,"offset":{"x":0,"y":0.5}}`)
	r.do(func(*world.Tx) { ghost.ShowOnlyTo(nil) })
	want(t, "hidden", named(), "")
	r.do(func(*world.Tx) { ghost.ShowToAll() })
	want(t, "shown again", named() != "", true)
}
