package world_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

func (r *rig) arrive(e *world.Entity) world.Point {
	for ticks := 0; e.Walking() && ticks < 5000; ticks++ {
		r.ticks(1)
	}
	return e.Position()
}

func TestWalkTowardGetsAsNearAsItCan(t *testing.T) {
	const half = 77.0 / 256
	town := flat("town")
	town.Rules.Walls = []patch.Rect{{X: 20, Width: 1, Height: 30}, {Y: 60, Width: 256, Height: 1}}
	r := newRig(t, newGame(), town)
	for name, c := range map[string]struct{ goal, end world.Point }{
		"a free place":            {world.Point{X: 25, Y: 5}, world.Point{X: 25, Y: 5}},
		"the far side of a wall":  {world.Point{X: 20.9, Y: 5.5}, world.Point{X: 21 + half, Y: 5.5}},
		"across a river":          {world.Point{X: 40.5, Y: 70}, world.Point{X: 40.5, Y: 60 - half}},
		"far outside the map":     {world.Point{X: 15.5, Y: 1e6}, world.Point{X: 15.5, Y: 60 - half}},
		"just outside its corner": {world.Point{X: -3, Y: -3}, world.Point{X: half, Y: half}},
	} {
		cat := r.spawn("cat", at("town", 15.5, 5.5))
		r.do(func(*world.Tx) { cat.WalkToward(c.goal) })
		want(t, name, r.arrive(cat), c.end)
	}
}

// So many set out at once that most must wait for their search.
func TestWalkTowardEndsAtTheNearestTileThatWalkToReaches(t *testing.T) {
	random, maze := rand.New(rand.NewPCG(3, 4)), flat("maze")
	maze.Bounds = patch.Rect{Width: 24, Height: 24}
	for range 260 {
		maze.Rules.Walls = append(maze.Rules.Walls, patch.Rect{X: random.Int32N(24), Y: random.Int32N(24), Width: 1, Height: 1})
	}
	r, tile := newRig(t, newGame(), maze), func(i int) world.Place { return at("maze", float64(i%24)+0.5, float64(i/24)+0.5) }
	var cats []*world.Entity
	var goals []world.Point
	var least []float64
	for len(cats) < 40 {
		start, solid := tile(random.IntN(24*24)), false
		if r.do(func(tx *world.Tx) { solid = tx.Solid(start) }); solid {
			continue
		}
		cat, goal := r.spawn("cat", start), world.Point{X: random.Float64() * 24, Y: random.Float64() * 24}
		nearest := start.Distance(goal)
		for i := range 24 * 24 {
			r.do(func(*world.Tx) {
				if distance := tile(i).Distance(goal); distance < nearest && cat.WalkTo(tile(i).Point) {
					nearest = distance
				}
				cat.Steer(world.Point{})
			})
		}
		cats, goals, least = append(cats, cat), append(goals, goal), append(least, nearest)
	}
	r.do(func(*world.Tx) {
		for i, cat := range cats {
			cat.WalkToward(goals[i])
		}
	})
	for i, cat := range cats {
		got := r.arrive(cat).Distance(goals[i])
		want(t, fmt.Sprint(got, " tiles from its goal, against ", least[i]), got <= least[i]+0.01, true)
	}
}
