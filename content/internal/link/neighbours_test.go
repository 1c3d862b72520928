package link

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/everacre/everacre/content/internal/model"
	"github.com/everacre/everacre/patch"
)

func placedMap(name string, r patch.Rect) *Summary {
	return &Summary{
		Name: name, Grid: model.GridOf(&patch.Layout{TileWidth: 24, TileHeight: 10}), Bounds: patch.Rect{Width: r.Width, Height: r.Height},
		Site: &model.Site{X: 24 * int64(r.X), Y: 10 * int64(r.Y)},
	}
}

func nowhere(string) (model.Site, bool) { return model.Site{}, false }

func TestEveryNeighbourOfAnySizeIsFound(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	rects, all := map[string]patch.Rect{}, map[string]*Summary{}
	for i := range 400 {
		name, most := fmt.Sprint(i), int32(1)<<random.IntN(7)
		rects[name] = patch.Rect{X: random.Int32N(128) - 64, Y: random.Int32N(128) - 64, Width: 1 + random.Int32N(most), Height: 1 + random.Int32N(most)}
		all[name] = placedMap(name, rects[name])
	}
	index := NewIndex(all, nowhere)
	for name, a := range rects {
		var got, want []string
		for other, b := range rects {
			across, down := min(a.X+a.Width, b.X+b.Width)-max(a.X, b.X), min(a.Y+a.Height, b.Y+b.Height)-max(a.Y, b.Y)
			if other != name && across >= 0 && down >= 0 && across+down > 0 {
				want = append(want, other)
			}
		}
		for _, n := range index.neighbours(all[name]) {
			got = append(got, n.Map)
		}
		if slices.Sort(want); !slices.Equal(got, want) {
			t.Fatalf("%v touches %v, but got %v", a, want, got)
		}
	}
}

func BenchmarkNeighbours(b *testing.B) {
	for _, count := range []int32{1000, 10_000} {
		all := map[string]*Summary{}
		for i := range count {
			all[fmt.Sprint(i)] = placedMap(fmt.Sprint(i), patch.Rect{X: i % 100 * 20, Y: i / 100 * 20, Width: 20, Height: 20})
		}
		b.Run(fmt.Sprint(count, "maps"), func(b *testing.B) {
			for b.Loop() {
				index := NewIndex(all, nowhere)
				for _, s := range all {
					index.neighbours(s)
				}
			}
		})
	}
}
