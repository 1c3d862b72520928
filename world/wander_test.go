package world_test

import (
	"testing"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

// BenchmarkWanderersBesidePens is a tick with 40 wanderers, each beside a pen of
// 5 by 5 tiles. Closed pens should cost at most twice what open ones do.
func BenchmarkWanderersBesidePens(b *testing.B) {
	for name, gate := range map[string]int32{"open": 2, "closed": 0} {
		b.Run(name, func(b *testing.B) {
			var npcs []patch.Entity
			var walls []patch.Rect
			for i := range int32(40) {
				x, y := 80+i%8*12, 100+i/8*12
				npcs = append(npcs, patch.Entity{ID: string('A' + i), Type: "npc", X: float64(x) - 0.5, Y: float64(y) + 2.5})
				walls = append(walls, patch.Rect{X: x, Y: y, Width: 1, Height: 5}, patch.Rect{X: x + 4, Y: y, Width: 1, Height: 5},
					patch.Rect{X: x, Y: y, Width: 5, Height: 1}, patch.Rect{X: x + gate, Y: y + 4, Width: 5 - gate, Height: 1})
			}
			farm, game := flat("farm", npcs...), newGame()
			farm.Rules.Walls, farm.Rules.Start = walls, patch.Point{X: 122, Y: 122}
			game.Define("npc", world.Wander(4, 1.5))
			r := newRig(b, game, farm)
			watcher := r.join("Ada")
			r.do(func(*world.Tx) { watcher.SetViewDistance(128) })
			for b.Loop() {
				r.now++
				r.Tick(r.now, nil)
			}
		})
	}
}
