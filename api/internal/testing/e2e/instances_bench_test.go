package e2e

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

const savedHouses = 100_000

func houseNumber(i int) world.Instance {
	return world.Instance{Map: "house", Key: fmt.Sprint("of ", i), Saved: true}
}

// buildHouses gives each house 20 edited cells and three pieces of furniture.
func buildHouses(tx *world.Tx, from, to int) error {
	for i := from; i < to; i++ {
		name, err := tx.Instance(houseNumber(i))
		if err != nil {
			return err
		}
		tx.FillTiles(name, patch.Rect{X: 2, Y: 2, Width: 5, Height: 3}, "Ground", world.Tile{Tileset: "tiles", Index: 99})
		tx.FillSolid(name, patch.Rect{X: 2, Y: 8, Width: 5, Height: 1}, true)
		for x := range 3 {
			at := world.Place{Map: name, Point: world.Point{X: float64(x), Y: 1}}
			if _, err := tx.Spawn(world.Spawn{Kind: "chair", At: at}); err != nil {
				return err
			}
		}
		tx.CloseInstance(name)
	}
	return nil
}

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// BenchmarkSavedHouses times a server's start until it has its maps, and then a hook
// that opens a house and reads all its entities.
func BenchmarkSavedHouses(b *testing.B) {
	dir := filepath.Join(b.TempDir(), "world")
	apptest.NewMap(24, "Ground").Save(b, dir, "house")
	func() {
		server, stop := serveHousing(b, dir)
		defer stop()
		const batch = 5000
		for from := 0; from < savedHouses; from += batch {
			if err := server.Do(b.Context(), func(tx *world.Tx) error { return buildHouses(tx, from, from+batch) }); err != nil {
				b.Fatal(err)
			}
		}
	}()
	for b.Loop() {
		heap, began := liveHeap(), time.Now()
		server, stop := serveHousing(b, dir)
		apptest.Expect(b, 200, server.URL(), "GET /v1/maps/house", "", "")
		b.ReportMetric(time.Since(began).Seconds(), "s-to-ready")
		b.ReportMetric((liveHeap()-heap)/savedHouses, "B/house")
		var took []time.Duration
		for i := 0; i < savedHouses; i += 100 {
			err := server.Apply(func(tx *world.Tx) error {
				began := time.Now()
				name, err := tx.Instance(houseNumber(i))
				if len(tx.OnMap(name)) != 3 || !tx.Solid(world.Place{Map: name, Point: world.Point{X: 2, Y: 8}}) {
					return fmt.Errorf("house %d is not as it was left: %w", i, err)
				}
				took = append(took, time.Since(began))
				return nil
			})
			if err != nil {
				b.Fatal(err)
			}
		}
		slices.Sort(took)
		b.ReportMetric(took[len(took)/2].Seconds()*1000, "ms/open-median")
		b.ReportMetric(took[len(took)*99/100].Seconds()*1000, "ms/open-p99")
		stop()
	}
	b.ReportMetric(0, "ns/op")
}
