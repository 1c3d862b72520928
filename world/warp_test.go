package world_test

import (
	"fmt"
	"testing"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

func TestNoSpeedSkipsAThinWarp(t *testing.T) {
	for _, speed := range []float64{3, 10, 37, 400, 2559} {
		home := flat("home")
		home.Rules.Warps = []world.Warp{
			{X: 40.3, Y: 0, Width: 1, Height: 20, Map: "home"}, // listed first, and met second
			{X: 40.07, Y: 0, Width: 0.001, Height: 20, Map: "inn"},
		}
		r := newRig(t, newGame(), home, flat("inn"))
		ada := r.join("Ada")
		r.do(func(*world.Tx) { ada.SetSpeed(speed) })
		r.ticks(1)
		r.walk(ada, speed, 0, 250)
		want(t, fmt.Sprint("at speed ", speed), ada.Place().Map, "inn")
	}
}

func TestNoSpeedSkipsAnArea(t *testing.T) {
	var d diary
	town := flat("town")
	town.Rules.Objects = []patch.Entity{
		{ID: "polygon", Shape: "polygon", X: 70, Y: 10, Points: []patch.Point{{}, {X: 0.1, Y: 1}, {Y: 1}}},
		{ID: "line", X: 20, Y: 0, Width: 0.01, Height: 20},
		{ID: "turned", X: 30, Y: 5, Width: 20, Height: 0.01, Rotation: 45},
		{ID: "ellipse", Shape: "ellipse", X: 40, Y: 10.4, Width: 0.1, Height: 4},
		{ID: "missed", Shape: "ellipse", X: 45, Y: 10.6, Width: 4, Height: 4},
		{ID: "capsule", Shape: "capsule", X: 50, Y: 10.48, Width: 0.1, Height: 4},
		{ID: "beyond the warp", X: 90, Y: 0, Width: 200, Height: 20},
	}
	town.Rules.Warps = []world.Warp{{X: 80, Y: 0, Width: 1, Height: 20, Map: "yard"}}
	r := newRig(t, areaGame(&d), town, flat("yard"))
	ada := r.join("Ada")
	r.do(func(*world.Tx) { ada.SetSpeed(2000) })
	r.ticks(1)
	r.walk(ada, 2000, 0, 1)
	wantLines(t, d.take(), "enter line", "leave line", "enter turned", "leave turned", "enter ellipse", "leave ellipse",
		"enter capsule", "leave capsule", "enter polygon", "leave polygon")
	want(t, "map", ada.Place().Map, "yard")
}

func TestAFastSlideFollowsTheWall(t *testing.T) {
	// The way is down to the wall, along it, and down again; not the straight line.
	for to, warp := range map[string]world.Warp{"home": {X: 24, Y: 14, Width: 4, Height: 6}, "inn": {X: 28, Y: 11, Width: 0.1, Height: 1}} {
		home := flat("home")
		warp.Map = "inn"
		home.Rules.Warps, home.Rules.Walls = []world.Warp{warp}, []patch.Rect{{Y: 12, Width: 30, Height: 1}}
		r := newRig(t, newGame(), home, flat("inn"))
		ada := r.join("Ada")
		r.do(func(*world.Tx) { ada.SetSpeed(2000) })
		r.ticks(1)
		r.walk(ada, 800, 800, 1)
		want(t, "map", ada.Place().Map, to)
	}
}

func TestPushingAgainstAWarp(t *testing.T) {
	door := world.Warp{X: 14, Y: 10, Width: 1, Height: 1}
	for name, c := range map[string]struct {
		warp         world.Warp
		x, y, vx, vy float64
		fires        bool
	}{
		"a door in the wall":        {door, 12, 10.5, 5, 0, true},
		"from its other side":       {door, 17, 10.5, -5, 0, true},
		"at a slant":                {door, 13, 10, 5, 2, true},
		"drawn deep in its tile":    {world.Warp{X: 14.7, Y: 10.4, Width: 0.2, Height: 0.1}, 12, 10.7, 5, 0, true},
		"at the map's edge":         {world.Warp{X: 0, Y: 0, Width: 10, Height: 0.25}, 5, 2, 0, -5, true},
		"just off the map":          {world.Warp{X: -1, Y: 5, Width: 1, Height: 1}, 2, 5.5, -5, 0, true},
		"the wall beside the door":  {door, 12, 11.5, 5, 0, false},
		"along the wall":            {door, 13.699, 8, 0, 5, false},
		"sliding along the wall":    {door, 13.699, 8, 5, 5, false},
		"along the edge to its end": {world.Warp{X: 0, Y: 0, Width: 14, Height: 0.25}, 12, 0.301, 5, 0, false},
		"behind the wall":           {world.Warp{X: 15, Y: 10, Width: 0.2, Height: 1}, 12, 10.5, 5, 0, false},
		"one to walk into, behind":  {world.Warp{X: 14.5, Y: 10, Width: 2, Height: 1}, 12, 10.5, 5, 0, false},
	} {
		home := flat("home")
		c.warp.Map = "inn"
		home.Rules.Warps, home.Rules.Walls = []world.Warp{c.warp}, []patch.Rect{{X: 14, Width: 1, Height: 256}}
		r := newRig(t, newGame(), home, flat("inn"))
		ada := r.join("Ada")
		r.teleport(ada, at("home", c.x, c.y))
		r.walk(ada, c.vx, c.vy, 20)
		want(t, name, ada.Place().Map == "inn", c.fires)
	}
}

func TestAHeldKeyDoesNotBounceBetweenTwoDoors(t *testing.T) {
	floor := func(name, other string) *world.MapData {
		m := flat(name)
		m.Rules.Walls = []patch.Rect{{Width: 256, Height: 10}}
		m.Rules.Warps = []world.Warp{{X: 10, Y: 9, Width: 1, Height: 1, Map: other, To: &patch.Point{X: 10.5, Y: 9.5}}}
		return m
	}
	r := newRig(t, newGame(), floor("ground", "upstairs"), floor("upstairs", "ground"))
	ada := r.join("Ada")
	r.walk(ada, 0, -5, 2)
	want(t, "through the door", ada.Place(), at("upstairs", 10.5, 10.5))
	r.walk(ada, 0, -5, 10)
	want(t, "with the key still down", ada.Place().Map, "upstairs")
	r.ticks(20)
	r.walk(ada, 0, -5, 1)
	want(t, "a push later on", ada.Place().Map, "ground")
}
