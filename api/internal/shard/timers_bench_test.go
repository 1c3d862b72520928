package shard

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/move"
)

var (
	ripen = world.NewTimer[int]("ripen")
	stage = world.NewComponent[int]("stage", world.Everyone)
)

// farm loads crops, one to a tile, each with a timer unless due is 0.
func farm(crops int, due int64, ripened *int) *Shard {
	game := &world.Game{}
	game.Declare(stage)
	ripen.Handle(game, func(_ *world.Tx, crop *world.Entity, next int) error {
		stage.Set(crop, next)
		*ripened++
		return nil
	})
	w := world.New(game, world.Options{})
	var components []world.RawComponent
	if due != 0 {
		components = []world.RawComponent{{Name: "everacre.timer.ripen", JSON: fmt.Appendf(nil, `{"due":%d,"value":2}`, due)}}
	}
	for i := range crops {
		at := move.Point{X: float64(i % 1000), Y: float64(i / 1000)}
		w.Load(world.Record{ID: world.ID(i + 1), Kind: "crop", Map: "farm", Position: at.Vec(), Components: components})
	}
	w.SetMap(&world.MapData{Name: "farm", ZoneSize: 32, Bounds: patch.Rect{Width: 1000, Height: 1000}})
	runtime.GC()
	return New(w, world.ID(crops+1))
}

// An op is a tick and its look for a checkpoint, among 1,000,000 crops.
func BenchmarkTimersThatWait(b *testing.B) {
	for _, due := range []int64{0, 1 << 50} {
		b.Run(fmt.Sprint("timers=", min(due, 1_000_000)), func(b *testing.B) {
			s := farm(1_000_000, due, new(int))
			for now := int64(0); b.Loop(); now += move.TickMillis {
				s.Step(now, nil)
				s.Checkpoint(now, false)
			}
		})
	}
}

// An op is 100,000 timers of resting crops, until all are saved and rest again. A
// slow disk makes for larger checkpoints.
func BenchmarkTimersThatFallDueTogether(b *testing.B) {
	const crops = 100_000
	for _, write := range []time.Duration{100 * time.Millisecond, 10 * time.Second} {
		b.Run(fmt.Sprint("write=", write), func(b *testing.B) {
			var longest time.Duration
			var lastFired int64
			for b.Loop() {
				ripened, saved, savedAt := 0, 0, int64(-1)
				s := farm(crops, 1, &ripened)
				for now := int64(0); now < 90_000; now += move.TickMillis {
					if ripened < crops {
						lastFired = now
					}
					began := time.Now()
					s.Step(now, nil)
					if now == savedAt {
						s.Saved(nil)
					}
					if changes := s.Checkpoint(now, false); changes != nil {
						saved, savedAt = saved+len(changes.Saved), now+write.Milliseconds()
					}
					longest = max(longest, time.Since(began))
				}
				if ripened != crops || saved != crops {
					b.Fatalf("%d crops ripened and %d were saved", ripened, saved)
				}
			}
			b.ReportMetric(longest.Seconds()*1000, "ms-longest-tick")
			b.ReportMetric(float64(lastFired)/1000, "s-until-the-last")
		})
	}
}
