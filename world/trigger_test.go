package world_test

import (
	"testing"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

func areaGame(d *diary) *world.Game {
	g := newGame()
	g.OnEnterArea(func(_ *world.Tx, _ *world.Entity, area patch.Entity) error { return d.add("enter %s", area.ID) })
	g.OnLeaveArea(func(_ *world.Tx, _ *world.Entity, area patch.Entity) error { return d.add("leave %s", area.ID) })
	return g
}

func TestAreas(t *testing.T) {
	var d diary
	town := flat("town")
	town.Rules.Objects = []patch.Entity{{ID: "square", X: 9, Y: 9, Width: 3, Height: 3}, {ID: "road", X: 11, Y: 10, Width: 30, Height: 1}}
	r := newRig(t, areaGame(&d), town)
	ada := r.join("Ada")
	wantLines(t, d.take(), "enter square")
	r.walk(ada, 10, 0, 80)
	wantLines(t, d.take(), "enter road", "leave square", "leave road")
	r.teleport(ada, at("town", 40, 10.5))
	wantLines(t, d.take(), "enter road")

	r.ticks(50)
	r.SetMap(town)
	r.ticks(50)
	wantLines(t, d.take())
	edited := flat("town")
	edited.Rules.Objects = []patch.Entity{{ID: "pond", X: 39, Y: 9, Width: 3, Height: 3}}
	r.SetMap(edited)
	r.ticks(1)
	wantLines(t, d.take(), "leave road", "enter pond")
	r.Leave(ada.ID())
	wantLines(t, d.take(), "leave pond")
}

func TestShapesOfAreas(t *testing.T) {
	for _, c := range []struct {
		shape   patch.Entity
		in, out world.Place
	}{
		{patch.Entity{Width: 10, Height: 2}, at("town", 50, 50), at("town", 60, 51)},
		{patch.Entity{Width: 30, Height: 2, Rotation: 90}, at("town", 49, 79), at("town", 55, 51)},
		{patch.Entity{Shape: "ellipse", Width: 10, Height: 4}, at("town", 59, 52), at("town", 59, 50.2)},
		{patch.Entity{Shape: "capsule", Width: 10, Height: 4}, at("town", 58, 50.2), at("town", 59.8, 50.2)},
		{patch.Entity{Shape: "polygon", Points: []patch.Point{{}, {X: -40}, {Y: -40}}}, at("town", 15, 49), at("town", 25, 25)},
	} {
		var d diary
		town := flat("town")
		c.shape.ID, c.shape.X, c.shape.Y = c.shape.Shape, 50, 50
		town.Rules.Objects = []patch.Entity{c.shape}
		r := newRig(t, areaGame(&d), town)
		ada := r.join("Ada")
		r.teleport(ada, c.out)
		wantLines(t, d.take())
		r.teleport(ada, c.in)
		wantLines(t, d.take(), "enter "+c.shape.ID)
	}
}

func TestWarps(t *testing.T) {
	for name, c := range map[string]struct {
		warp   world.Warp
		stays  bool
		arrive world.Place
	}{
		"to a position":  {warp: world.Warp{Map: "inn", To: &patch.Point{X: 3, Y: 4}}, arrive: at("inn", 3, 4)},
		"to an id":       {warp: world.Warp{Map: "inn", Object: "7"}, arrive: at("inn", 21, 21)},
		"to a name":      {warp: world.Warp{Map: "inn", Object: "bar"}, arrive: at("inn", 21, 21)},
		"to the start":   {warp: world.Warp{Map: "inn"}, arrive: at("inn", 10.5, 10.5)},
		"into a wall":    {warp: world.Warp{Map: "inn", To: &patch.Point{X: 0.5, Y: 50.5}}, arrive: at("inn", 1.5, 50.5)},
		"onto a warp":    {warp: world.Warp{Map: "inn", To: &patch.Point{X: 31, Y: 31}}, arrive: at("inn", 31, 31)},
		"within the map": {warp: world.Warp{Map: "home", To: &patch.Point{X: 99, Y: 9}}, arrive: at("home", 99, 9)},
		"to no map":      {warp: world.Warp{Map: "moon"}, arrive: at("home", 15.5, 10.5)},
		"with no_warps":  {warp: world.Warp{Map: "inn"}, stays: true, arrive: at("home", 15.5, 10.5)},
	} {
		home, inn := flat("home"), flat("inn")
		c.warp.X, c.warp.Y, c.warp.Width, c.warp.Height = 12, 10, 1, 1
		home.Rules.Warps = []world.Warp{c.warp}
		inn.Rules.Objects = []patch.Entity{{ID: "7", Name: "bar", X: 20, Y: 20, Width: 2, Height: 2}}
		inn.Rules.Walls = []patch.Rect{{Width: 1, Height: 256}}
		inn.Rules.Warps = []world.Warp{{X: 30, Y: 30, Width: 2, Height: 2, Map: "home"}}
		r := newRig(t, newGame(), home, inn)
		ada := r.join("Ada")
		r.do(func(*world.Tx) { world.NoWarps.Set(ada, c.stays) })
		r.walk(ada, 5, 0, 20)
		want(t, name, ada.Place(), c.arrive)
		r.walk(ada, 5, 0, 1)
		want(t, name+", and a step on", ada.Place().Map, c.arrive.Map)
	}
}

func TestWalkingOverToANeighbour(t *testing.T) {
	east, west := flat("east"), flat("west")
	east.Rules.Neighbours = []world.Neighbour{{Map: "west", Origin: patch.Point{X: -256, Y: 5}}}
	west.Rules.Neighbours = []world.Neighbour{{Map: "east", Origin: patch.Point{X: 256, Y: -5}}}
	r := newRig(t, newGame(), east, west)
	ada := r.join("Ada")
	const half = 77.0 / 256
	r.walk(ada, -10, 0, 30)
	want(t, "across", ada.Place(), at("west", 256-half, 5.5))
	r.walk(ada, 10, 0, 5)
	want(t, "back", ada.Place(), at("east", half, 10.5))
	r.teleport(ada, at("east", 1, 2))
	r.walk(ada, -10, 0, 5)
	want(t, "where the maps do not touch", ada.Place(), at("east", half, 2))
}

func TestWithdrawingAMap(t *testing.T) {
	r := newRig(t, newGame(), flat("home"), flat("mine"))
	ada, bo, cy, cart := r.join("Ada"), r.character("Bo"), r.character("Cy"), r.spawn("cart", world.Place{})
	for _, e := range r.all() {
		r.teleport(e, at("mine", 50, 50))
	}
	r.WithdrawMap("mine")
	want(t, "a player", ada.Place(), at("home", 10.5, 10.5))
	r.check(r.Join(cy.ID()))
	want(t, "one who joins", cy.Place(), at("home", 10.5, 10.5))
	r.SetMap(flat("mine"))
	r.check(r.Join(bo.ID()))
	want(t, "one who was offline", bo.Place(), at("mine", 50, 50))
	want(t, "the cart", cart.Place(), at("mine", 50, 50))

	r.WithdrawMap("mine")
	r.WithdrawMap("home")
	r.walk(ada, 5, 0, 5)
	r.SetMap(flat("new"))
	r.ticks(1)
	want(t, "after a time with no map", ada.Place(), at("new", 10.5, 10.5))
	want(t, "the log", r.log.String(), "")
}

func TestABuilderWallsPlayersIn(t *testing.T) {
	r := newRig(t, newGame(), flat("town"))
	ada, bo := r.join("Ada"), r.character("Bo")
	walled := flat("town")
	walled.Rules.Walls = []patch.Rect{{X: 5, Y: 5, Width: 7, Height: 20}}
	r.SetMap(walled)
	want(t, "a player", ada.Place(), at("town", 12.5, 10.5))
	r.check(r.Join(bo.ID()))
	want(t, "one who was offline", bo.Place(), at("town", 12.5, 10.5))
}
