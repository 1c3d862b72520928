package script

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/everacre/everacre/world"
)

const prowler = imports + `
	const mind = component<{ thoughts: number; home: { x: number; y: number } }>("mind", "server");
	game.define("monster", { thinkEvery: 250, think(tx, self) {
		const state = mind.get(self) ?? { thoughts: 0, home: self.position() };
		state.thoughts++;
		mind.set(self, state);
		if (!self.walking() && self.distance(tx.players()[0]) > 2) {
			self.walkTo({ x: state.home.x + Math.random(), y: state.home.y + Math.random() });
		}
	}});`

func goProwler() *world.Game {
	type thoughts struct {
		Thoughts int         `json:"thoughts"`
		Home     world.Point `json:"home"`
	}
	game, mind := &world.Game{}, world.NewComponent[thoughts]("mind", world.Server)
	game.Declare(mind)
	game.Define("monster", world.Behavior{ThinkEvery: 250 * time.Millisecond, Think: func(tx *world.Tx, self *world.Entity) error {
		state, known := mind.Get(self)
		if !known {
			state.Home = self.Position()
		}
		state.Thoughts++
		mind.Set(self, state)
		if !self.Walking() && self.Distance(tx.Players()[0]) > 2 {
			self.WalkTo(state.Home.Add(world.Point{X: tx.Rand().Float64(), Y: tx.Rand().Float64()}))
		}
		return nil
	}})
	return game
}

// BenchmarkThink gives the cores that 2,000 monsters take, which read and write a
// component, look at a player and walk, four times a second. Run it with -cpu 1, so
// that the collector's time counts.
func BenchmarkThink(b *testing.B) {
	for _, language := range []string{"TypeScript", "Go"} {
		b.Run(language, func(b *testing.B) {
			r := play(b, files{"main.ts": prowler})
			if language == "Go" {
				r.SetGame(goProwler())
			}
			err := r.Run(func(tx *world.Tx) (err error) {
				for i := 0; i < 2000 && err == nil; i++ {
					_, err = tx.Spawn(world.Spawn{Kind: "monster", At: world.Place{Map: "yard", Point: world.Point{X: float64(i%50 + 1), Y: float64(i/50 + 1)}}})
				}
				return err
			})
			for b.Loop() {
				r.ticks(20)
				r.Changes()
			}
			if thinkers := strings.Count(r.state(), "thoughts"); err != nil || thinkers != 2000 || len(r.out) > 0 {
				b.Fatal(err, thinkers, r.out)
			}
			b.ReportMetric(b.Elapsed().Seconds()/float64(b.N), "cores")
		})
	}
}

func TestOldScriptsAreForgotten(t *testing.T) {
	script := func(version int) files {
		return files{"main.ts": imports + fmt.Sprintf(`const ballast = "x".repeat(1 << 20), seen = new Set();
			game.onTick((tx) => seen.add(tx.players()[0]).add(ballast));
			game.define("player", { think() {} });
			message("go").handle(() => console.log(%d));`, version)}
	}
	r := play(t, script(0))
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before := heap()
	for version := 1; version <= 50; version++ {
		r.SetGame(r.load(Engine{Limit: time.Minute}, script(version)))
		r.send("go", "null")
		r.expect(fmt.Sprint("main.ts:4> ", version))
	}
	if grown := heap() - before; grown > 10<<20 {
		t.Errorf("50 scripts of 1 MiB each left %d MiB behind", grown>>20)
	}
}
