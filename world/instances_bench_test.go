package world_test

import (
	"math/rand/v2"
	"testing"

	"github.com/everacre/everacre/world"
)

// BenchmarkGenerateDungeon makes an instance of 256 by 256 tiles in one hook. It sets
// each cell's ground, one by one, and puts a rock that blocks on half of them. The tick
// that publishes it and the checkpoint's encoding are included.
func BenchmarkGenerateDungeon(b *testing.B) {
	const side = 256
	r, random := newRig(b, newGame(), newFarm().publish()), rand.New(rand.NewPCG(1, 1))
	grass := world.Tile{Class: "grass"}
	for b.Loop() {
		var name string
		r.do(func(tx *world.Tx) {
			name, _ = tx.Instance(world.Instance{Map: "farm", Key: "k", Saved: true, Width: side, Height: side})
			for i := range side * side {
				cell := at(name, float64(i%side), float64(i/side))
				tx.SetTile(cell, "Ground", grass)
				if random.IntN(2) == 0 {
					tx.SetTile(cell, "Fringe", rock)
				}
			}
		})
		r.ticks(1)
		r.save()
		b.StopTimer()
		r.do(func(tx *world.Tx) { tx.DeleteInstance(name) })
		r.save()
		b.StartTimer()
	}
	b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N), "ms/dungeon")
}
