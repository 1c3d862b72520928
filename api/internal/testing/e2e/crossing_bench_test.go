package e2e

import (
	"math/rand/v2"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/api/cluster"
	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/api/internal/testing/clustertest"
)

// BenchmarkCrossing times a message that teleports its sender, until the client is on the new map.
func BenchmarkCrossing(b *testing.B) {
	server, _ := serveShards(b)
	b.Run("warp", func(b *testing.B) { timeTrips(b, server.URL(), "cellar") })
	b.Run("shard", func(b *testing.B) { timeTrips(b, server.URL(), "east") })
	b.Run("node", func(b *testing.B) { timeTrips(b, serveTwoNodes(b), "east") })
}

// serveTwoNodes returns the URL of one that holds "west", while the other holds "east".
func serveTwoNodes(b *testing.B) (url string) {
	dir, nats := shardedFolder(b), clustertest.StartNATS(b, 1, "")[0]
	for _, name := range []string{"b", "a"} {
		url = serveCrossings(b, dir, cluster.Config{URLs: []string{nats.URL()}, Node: name}, new(atomic.Int32)).URL()
	}
	for role, node := range map[string]string{"main": "a", "east": "b"} {
		apptest.Eventually(b, role+" moves", func() bool {
			status, _ := apptest.Request(b, url, "PUT /v1/admin/cluster/roles/"+role, apptest.AdminToken, `{"node":"`+node+`"}`)
			return status == http.StatusOK
		})
	}
	return url
}

// timeTrips goes between a map and "west".
func timeTrips(b *testing.B, url, far string) {
	p := travel(b, url, "", false)
	p.arrive("west")
	var trips []float64
	for b.Loop() {
		time.Sleep(100*time.Millisecond + rand.N(50*time.Millisecond)) // to any moment of a tick
		to, began := []string{far, "west"}[len(trips)%2], time.Now()
		p.step(to)
		p.follow("the map "+to, func(e client.Event) bool { return e.Kind == client.MapChanged && e.Name == to })
		trips = append(trips, time.Since(began).Seconds()*1000)
	}
	slices.Sort(trips)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(trips[len(trips)/2], "median-ms")
	b.ReportMetric(trips[len(trips)-1], "max-ms")
}
