package main

import (
	"testing"

	"github.com/VictoriaMetrics/metrics"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

func TestMonstersChaseFightAndReturn(t *testing.T) {
	const count = 10
	g := &game{counters: metrics.NewSet()}
	addMonsters(g, count)
	w := world.New(&g.Game, world.Options{Seed: 1})
	w.SetMap(&world.MapData{Name: "cave", ZoneSize: 32, Bounds: patch.Rect{Width: 32, Height: 32}, Rules: world.Rules{
		Start:   patch.Point{X: 8, Y: 8},
		Objects: []patch.Entity{{ID: "1", Type: "spawn", X: 11, Y: 7, Width: 2, Height: 2}},
	}})
	var player world.ID
	err := w.Run(func(tx *world.Tx) error {
		character, err := tx.CreateCharacter("account", "Ada")
		if err == nil {
			player = character.ID()
			_, err = g.cue(tx)
		}
		return err
	})
	if err == nil {
		err = w.Join(player)
	}
	if err != nil {
		t.Fatal(err)
	}
	for tick := range int64(400) {
		w.Tick(tick+1, nil)
	}
	for _, name := range []string{"thoughts", "chases", "blows", "deaths"} {
		if n := g.counters.GetOrCreateCounter(name).Get(); n < count {
			t.Errorf("%d %s in 20 s", n, name)
		}
	}
	_ = w.Run(func(tx *world.Tx) error {
		if left := len(tx.OnMap("cave")) - 1; left != count {
			t.Errorf("%d monsters are left", left)
		}
		return nil
	})
}
