package cluster_test

import (
	"context"
	"fmt"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/api/internal/testing/clustertest"
	"github.com/everacre/everacre/api/swarm"
	"github.com/everacre/everacre/world"
)

// settleWait lets the roles spread again after a node has come back.
const settleWait = 5 * time.Second

func reportSpread(b *testing.B, unit string, values []float64) {
	slices.Sort(values)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(values[0], unit+"-least")
	b.ReportMetric(values[len(values)/2], unit+"-median")
	b.ReportMetric(values[len(values)-1], unit+"-most")
}

// BenchmarkKillingANode times, from kill -9, until the server has a player somewhere else than
// it stood. The player came in through the node that is killed.
func BenchmarkKillingANode(b *testing.B) {
	for name, withLeader := range map[string]bool{"alone": false, "with the stream's leader": true} {
		b.Run(name, func(b *testing.B) {
			c := clustertest.Start(b, 3, market(b))
			var seconds []float64
			for b.Loop() {
				time.Sleep(settleWait)
				victim, leader := c.Holder("main"), c.Leader()
				p := enter(b, victim.URL, fmt.Sprint("Trader ", len(seconds)), "")
				p.goTo("town")
				began := time.Now()
				if victim.Kill(); withLeader {
					leader.Kill()
				}
				p.awaitMoving(c.Without(victim)[0])
				seconds = append(seconds, time.Since(began).Seconds())
				if _ = p.Close(); withLeader {
					leader.Start()
				}
				victim.Start()
				c.AwaitWell()
			}
			reportSpread(b, "s", seconds)
		})
	}
}

func (p *trader) awaitMoving(witness *clustertest.Node) {
	apptest.Eventually(p.t, "the player is heard", func() bool {
		ctx, cancel := context.WithTimeout(p.t.Context(), 200*time.Millisecond)
		defer cancel()
		_, err := ask(ctx, p, echo, 1, echo, func(int) bool { return true })
		return err == nil
	})
	p.Steer(world.Point{X: 2})
	apptest.Eventually(p.t, "the player has moved", func() bool {
		status, entity, _ := witness.Call(fmt.Sprint("GET /v1/admin/entities/", p.ID()), "")
		return status == http.StatusOK && !strings.Contains(string(entity), `"x":8.5,`)
	})
}

func BenchmarkRollingRestart(b *testing.B) {
	c := clustertest.Start(b, 3, market(b))
	traders := oneInEachShard(b, c)
	var pauses []float64
	for b.Loop() {
		pauses = append(pauses, float64(restartAll(b, c, traders, settleWait).Milliseconds()))
	}
	reportSpread(b, "ms", pauses)
}

var cpuSeconds = regexp.MustCompile(`(?m)^process_cpu_seconds_total (\S+)`)

func cpuOf(b *testing.B, url string) func() float64 {
	return func() float64 {
		return must(strconv.ParseFloat(cpuSeconds.FindStringSubmatch(admin(b, http.StatusOK, url, "GET /metrics", ""))[1], 64))
	}
}

// ratesWithACrowd returns how much each gauge grows in a second, while 5,000 players walk at a server.
func ratesWithACrowd(b *testing.B, url string, gauges ...func() float64) []float64 {
	rates, began := make([]float64, len(gauges)), time.Time{}
	result, err := swarm.Run(b.Context(), swarm.Options{
		URL: url, AdminToken: apptest.AdminToken, Map: "plain", Players: 5000, Moves: "walk", Duration: 10 * time.Second,
		OnPhase: func(phase swarm.Phase) {
			for i, gauge := range gauges {
				switch phase {
				case swarm.Measuring:
					rates[i], began = gauge(), time.Now()
				case swarm.Settling:
					rates[i] = (gauge() - rates[i]) / time.Since(began).Seconds()
				}
			}
		},
	})
	if err != nil || result.Disconnects > 0 {
		b.Fatal(err, result.Disconnects)
	}
	return rates
}

// BenchmarkAHoldersCPU compares a lone server with the node that holds all roles of a cluster.
func BenchmarkAHoldersCPU(b *testing.B) {
	dir := b.TempDir()
	apptest.WriteFile(b, filepath.Join(dir, "plain.yaml"),
		[]byte("legend: {'.': {color: '#58a'}}\nrows: |\n"+strings.Repeat("  "+strings.Repeat(".", 1018)+"\n", 1018)))
	var ratios, alone, standby, logged []float64
	for b.Loop() {
		server := apptest.Start(b, "serve", dir, "--db", filepath.Join(b.TempDir(), "lone.db"))
		alone = append(alone, ratesWithACrowd(b, server.URL, cpuOf(b, server.URL))[0])
		server.Kill()

		c := clustertest.Start(b, 3, dir)
		for _, role := range []string{"main", "gateway", "publisher"} {
			c.Move(role, c.Nodes[0])
		}
		streamKB := func() float64 { return float64(c.Stream("EVERACRE_main").State.Bytes) / 1e3 }
		rates := ratesWithACrowd(b, c.Nodes[0].URL, cpuOf(b, c.Nodes[0].URL), cpuOf(b, c.Nodes[1].URL), streamKB)
		ratios, standby, logged = append(ratios, rates[0]/alone[len(alone)-1]), append(standby, rates[1]), append(logged, rates[2])
		for i := range c.Nodes {
			c.Nodes[i].Kill()
			c.NATS[i].Kill()
		}
	}
	reportSpread(b, "times", ratios)
	reportSpread(b, "lone-cores", alone)
	reportSpread(b, "standby-cores", standby)
	reportSpread(b, "stream-kB/s", logged)
}
