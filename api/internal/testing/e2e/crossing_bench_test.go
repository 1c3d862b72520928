package e2e

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/everacre/everacre/api/client"
)

// BenchmarkCrossing times a message that teleports its sender, until the client is on the new map.
func BenchmarkCrossing(b *testing.B) {
	server, _ := serveShards(b)
	b.Run("warp", func(b *testing.B) { timeTrips(b, server.URL(), "cellar") })
	b.Run("shard", func(b *testing.B) { timeTrips(b, server.URL(), "east") })
}

// timeTrips goes between a map and "west".
func timeTrips(b *testing.B, url, far string) {
	p := travel(b, url, "", false)
	var trips []float64
	for b.Loop() {
		time.Sleep(100*time.Millisecond + rand.N(50*time.Millisecond)) // to any moment of a tick
		to, began := []string{far, "west"}[len(trips)%2], time.Now()
		p.step(to)
		p.follow("the map "+to, func(e client.Event) bool { return e.Kind == client.MapChanged })
		trips = append(trips, time.Since(began).Seconds()*1000)
	}
	slices.Sort(trips)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(trips[len(trips)/2], "median-ms")
	b.ReportMetric(trips[len(trips)-1], "max-ms")
}
