package e2e

import (
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/store"
	"github.com/everacre/everacre/world"
)

// storeCoins writes a database with a coin on every other tile of every other row.
func storeCoins(path string, coins int) error {
	db, err := store.Open(path)
	if err != nil {
		return err
	}
	changes := world.Changes{NextID: world.ID(coins + 1)}
	for i := range coins {
		changes.Saved = append(changes.Saved, world.Record{
			ID: world.ID(i + 1), Kind: "coin", Map: "plain", Size: 154, Speed: 128,
			Position:   world.Point{X: float64(i % 1000 * 2), Y: float64(i / 1000 * 2)}.Vec(),
			Components: []world.RawComponent{{Name: "coin", JSON: fmt.Appendf(nil, `{"worth":%d}`, i%100)}},
		})
	}
	return errors.Join(db.Save(changes), db.Close())
}

// BenchmarkStoredEntitiesAtRest times the binary's start, and then its ticks for
// five seconds while a player paces among the entities.
func BenchmarkStoredEntitiesAtRest(b *testing.B) {
	for _, coins := range []int{0, 1_000_000} {
		b.Run(fmt.Sprint(coins), func(b *testing.B) {
			dir := filepath.Join(b.TempDir(), "world")
			apptest.NewMap(2000, "Ground").Save(b, dir, "plain")
			if err := errors.Join(storeCoins(dir+".db", coins), apptest.Start(b, "serve", dir).Stop()); err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				began := time.Now()
				server := apptest.Start(b, "serve", dir)
				b.ReportMetric(time.Since(began).Seconds(), "s-to-ready")
				ada := playAs(b, client.New(server.URL), "", nil)
				if seen := len(ada.Entities()); coins > 0 && seen == 0 {
					b.Fatal("the player sees no coin")
				}
				time.Sleep(time.Second)
				before := contentMetrics(b, server)
				for i := range 10 {
					ada.Steer(world.Point{X: float64(i%2*4 - 2)})
					time.Sleep(500 * time.Millisecond)
				}
				after := contentMetrics(b, server)
				grown := func(name string) float64 { return after[name] - before[name] }
				b.ReportMetric(1e6*grown("everacre_tick_seconds_sum")/grown("everacre_tick_seconds_count"), "µs/tick")
				b.ReportMetric(after["process_resident_memory_bytes"]/(1<<20), "MiB")
				_ = ada.Close()
				server.Kill()
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}

func contentMetrics(b *testing.B, server *apptest.Process) map[string]float64 {
	rig := contentRig{t: b, url: server.URL}
	values := map[string]float64{}
	for line := range strings.Lines(string(rig.send("/metrics", "", "Authorization", "Bearer "+apptest.AdminToken).body)) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		values[name], _ = strconv.ParseFloat(value, 64)
	}
	return values
}
