package api

import (
	"crypto/sha256"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/world"
)

// thinkingRate serves two maps of monsters that want more than a core each, and returns
// how many thinks are done in a second.
func thinkingRate(b *testing.B, settings string) float64 {
	const monsters, hashes, span = 2000, 500, 5 * time.Second
	var thinks atomic.Int64
	game := &world.Game{}
	game.Declare(purse)
	game.Define("monster", world.Behavior{ThinkEvery: 50 * time.Millisecond, Think: func(tx *world.Tx, e *world.Entity) error {
		plan := [sha256.Size]byte{byte(len(tx.Near(e.Place(), 2)))}
		for range hashes {
			plan = sha256.Sum256(plan[:])
		}
		held, _ := purse.Get(e)
		purse.Set(e, held+int(plan[0]))
		thinks.Add(1)
		return nil
	}})
	field := "legend: {'.': {color: '#00aa00'}}\nrows: |\n" + strings.Repeat("  "+strings.Repeat(".", 32)+"\n", 32)
	g := serveGame(b, game, files{"world.yaml": settings, "yard.yaml": field, "cave.yaml": field})
	defer g.stop()
	for _, name := range []string{"yard", "cave"} {
		conn, err := client.New(g.URL()).Play(b.Context(), "Bait in the "+name, client.Options{})
		check(b, err)
		defer conn.Close()
		g.move(conn.ID(), name)
		g.in(g.On(name), func(tx *world.Tx) error {
			for i := range monsters {
				at := world.Point{X: float64(i%32) + 0.5, Y: float64(i/32%32) + 0.5}
				if _, err := tx.Spawn(world.Spawn{Kind: "monster", At: world.Place{Map: name, Point: at}}); err != nil {
					return err
				}
			}
			return nil
		})
	}
	time.Sleep(time.Second)
	before, began := thinks.Load(), time.Now()
	time.Sleep(span)
	return float64(thinks.Load()-before) / time.Since(began).Seconds()
}

// BenchmarkTwoShards needs two cores that have nothing else to do.
func BenchmarkTwoShards(b *testing.B) {
	var one, two float64
	for b.Loop() {
		one += thinkingRate(b, "start: yard")
		two += thinkingRate(b, "start: yard\nshards: {deep: [cave]}")
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(one/float64(b.N), "thinks/s-in-one")
	b.ReportMetric(two/float64(b.N), "thinks/s-in-two")
	b.ReportMetric(two/one, "times")
}
