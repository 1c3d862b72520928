package world_test

import (
	"testing"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

func TestManyLongWalksSetOutOverSeveralTicks(t *testing.T) {
	town := flat("town")
	town.Rules.Walls = []patch.Rect{{X: 50, Width: 1, Height: 100}, {X: 200, Y: 200, Width: 56, Height: 1}, {X: 200, Y: 200, Width: 1, Height: 56}}
	r := newRig(t, newGame(), town)
	var walkers []*world.Entity
	for range 40 {
		walkers = append(walkers, r.spawn("ant", at("town", 40.5, 10.5)))
	}
	start, goal := walkers[0].Position(), world.Point{X: 60.5, Y: 10.5}
	stopped, neighbour := walkers[38], r.spawn("ant", at("town", 40.5, 10.5))
	r.do(func(*world.Tx) {
		for _, e := range walkers {
			want(t, "a way is found", e.WalkTo(goal) && e.Walking(), true)
		}
		want(t, "a way into the closed corner", neighbour.WalkTo(world.Point{X: 220, Y: 220}), false)
		neighbour.WalkTo(world.Point{X: 35.5, Y: 10.5})
		stopped.Steer(world.Point{})
	})
	r.ticks(2)
	want(t, "the first has set out", walkers[0].Position() != start, true)
	want(t, "the shortest walk has begun", neighbour.Position() != start, true)
	want(t, "the last still waits", walkers[39].Position() == start && walkers[39].Walking(), true)

	r.ticks(500)
	for _, e := range walkers {
		want(t, "it has arrived", e.Position() == goal, e != stopped)
	}
}
