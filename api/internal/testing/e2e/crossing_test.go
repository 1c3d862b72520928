package e2e

import (
	"fmt"
	"testing"

	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/move"
)

func TestTheGoClientCrossesByEdgeAndByWarp(t *testing.T) {
	t.Parallel()
	server, visits := serveShards(t)
	p := travel(t, server.URL(), "Ada", false)
	p.SetPose(move.Pose{Animation: 7})
	p.Steer(world.Point{X: 8})
	p.arrive("east")
	p.follow("the player walks on", func(client.Event) bool { return p.Me().Position.X > 2 })
	p.Steer(world.Point{Y: 8})
	p.arrive("north")
	p.follow("the player walks on", func(client.Event) bool { return p.Me().Position.Y > 4 })
	if me, stats := p.Me(), p.Stats(); me.Animation != 7 || stats.Reconnects != 0 || visits.Load() != 1 {
		t.Errorf("the player is %+v, after %d reconnects and %d joins", me, stats.Reconnects, visits.Load())
	}
}

func TestMessagesOutliveCrossings(t *testing.T) {
	t.Parallel()
	server, _ := serveShards(t)
	for _, timeline := range []bool{false, true} {
		t.Run(fmt.Sprint("timeline ", timeline), func(t *testing.T) {
			t.Parallel()
			p := travel(t, server.URL(), fmt.Sprint("Ada ", timeline), timeline)
			// Several crossings are always on their way, so some sessions last one tick.
			for lap := range 20 {
				p.step([]string{"east", "north", "west", "east", "west"}[lap%5])
				for range 10 {
					p.step("")
				}
				p.follow("the echoes", func(client.Event) bool { return p.echoes >= p.steps-25 })
			}
			p.follow("the last echo", func(client.Event) bool { return p.echoes == p.steps })
			if p.beats == 0 {
				t.Error("no beat came")
			}
		})
	}
}

func TestACrossingOnTheFirstConnection(t *testing.T) {
	t.Parallel()
	server, visits := serveShards(t)
	p := travel(t, server.URL(), "Hasty", false)
	p.step("")
	p.follow("the echo", func(client.Event) bool { return p.echoes == 1 && p.View().Map == "east" })
	if visits.Load() != 1 {
		t.Errorf("the player joined %d times", visits.Load())
	}
}

func TestClosingWaitsForACrossing(t *testing.T) {
	t.Parallel()
	server, _ := serveShards(t)
	p := travel(t, server.URL(), "Ada", false)
	p.step("east")
	p.follow("the echo", func(client.Event) bool { return p.echoes == 1 })
	p.step("")
	noError(t, p.Close())
	back := &traveller{sdkPlayer: playAs(t, p.login, "Ada", nil), steps: 2}
	back.step("")
	back.await("the third step's answer", func(e client.Event) bool {
		if e.Name == world.Failed.Name() {
			t.Fatalf("%s", e.JSON)
		}
		echo, _ := client.Read(e, echoMessage)
		return echo.N == 3
	})
}

func TestTheJavaScriptSDKCrosses(t *testing.T) {
	t.Parallel()
	needPackages(t)
	server, _ := serveShards(t)
	if output, err := nodeCommand(t, "crossing.js", "EVERACRE_URL="+server.URL()).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}
