package world_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/feed"
)

func TestAPushMovesAnyoneUntilAWall(t *testing.T) {
	town := flat("town")
	town.Rules.Walls = []patch.Rect{{X: 20, Width: 1, Height: 30}}
	r := newRig(t, newGame(), town)
	// Ada's client never says a word.
	for _, e := range []*world.Entity{r.join("Ada"), r.spawn("slime", at("town", 10.5, 10.5))} {
		r.ticks(30)
		r.do(func(*world.Tx) { e.SetSpeed(0); e.Push(world.Point{X: 20}, 200*time.Millisecond) })
		for _, x := range []float64{11.5, 12.5, 13.5, 14.5, 14.5} {
			want(t, "pushed", e.Pushed(), e.Position().X < 14.5)
			r.ticks(1)
			want(t, e.Kind(), e.Position().X, x)
		}
		want(t, "velocity", e.Velocity(), world.Point{})
		r.do(func(*world.Tx) { e.Push(world.Point{X: 2000}, time.Second) })
		r.ticks(30)
		want(t, "at the wall", e.Position().X, 20-77.0/256)
	}
}

func TestAClientCannotDodgeAPush(t *testing.T) {
	for name, dodge := range map[string]func(r *rig, e *world.Entity){
		"by walking against it": func(r *rig, e *world.Entity) { r.walk(e, -10, 0, 4) },
		"by a clock that is far ahead": func(r *rig, e *world.Entity) {
			for range 5 {
				r.ticks(1)
				r.Input(r.now, e.ID(), &feed.Input{Epoch: r.epochs[e.ID()], Complete: r.now + 100})
			}
		},
	} {
		r := newRig(t, newGame(), flat("town"))
		ada := r.join("Ada")
		r.do(func(*world.Tx) { ada.Push(world.Point{X: 20}, 200*time.Millisecond) })
		dodge(r, ada)
		want(t, name, ada.Position().X, 14.5)
	}
}

func TestAPushIsUndoneReplacedAndEnded(t *testing.T) {
	r := newRig(t, newGame(), flat("town"))
	slime, east := r.spawn("slime", at("town", 10, 10)), world.Point{X: 20}
	_ = r.Run(func(*world.Tx) error { slime.Push(east, time.Second); return errors.New("undo") })
	err := r.Run(func(*world.Tx) error { slime.Push(east, time.Minute); return nil })
	want(t, "a limit", err != nil && strings.Contains(err.Error(), "0 to 5s"), true)
	r.ticks(1)
	want(t, "undone", slime.Place(), at("town", 10, 10))

	r.do(func(*world.Tx) { slime.WalkTo(world.Point{X: 1, Y: 1}); slime.Push(east, time.Second) })
	r.ticks(2)
	r.do(func(*world.Tx) { slime.Push(world.Point{Y: 20}, time.Millisecond) })
	r.ticks(5)
	want(t, "replaced", slime.Place(), at("town", 12, 11))

	r.do(func(*world.Tx) { slime.Push(east, time.Second) })
	r.teleport(slime, at("town", 50, 50))
	want(t, "teleported", slime.Place(), at("town", 50, 50))
}

func TestAPushCrossesAreas(t *testing.T) {
	d, town := diary{}, flat("town")
	town.Rules.Objects = []patch.Entity{{ID: "lava", X: 12, Y: 10, Width: 0.25, Height: 1}}
	g := newGame()
	g.OnEnterArea(func(_ *world.Tx, _ *world.Entity, area patch.Entity) error { return d.add("%s", area.ID) })
	r := newRig(t, g, town)
	ada := r.join("Ada")
	r.do(func(*world.Tx) { ada.Push(world.Point{X: 100}, 50*time.Millisecond) })
	r.ticks(1)
	wantLines(t, d.take(), "lava")
}
