package sim

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/api/internal/bots"
	"github.com/everacre/everacre/api/internal/replica"
	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/world"
)

func eachTransport(t *testing.T, test func(t *testing.T, piped bool)) {
	t.Run("UDP", func(t *testing.T) { test(t, false) })
	t.Run("WebSocket", func(t *testing.T) { test(t, true) })
}

func (r *rig) joinBy(place world.Place, piped bool) *Client {
	r.t.Helper()
	return r.arrived(r.connectBy(r.character(place), piped))
}

func TestSlowStepsDelayTheWorldAndNotTheChannel(t *testing.T) {
	eachTransport(t, func(t *testing.T, piped bool) {
		r := newRig(t, Options{Network: clean})
		for range 10 {
			r.joinBy(at(50, 50), piped).circle()
		}
		r.StepTime = 120
		r.Run(10_000)
		c := r.clients[0]
		r.must(c.Say(echo.Name(), `"hello"`))
		r.await("the echo", 400, func() bool { return len(c.messages()) == 1 })
		if trip := c.RoundTrip(); trip > 30 {
			t.Errorf("a round trip takes %d ms", trip)
		}
		r.blameless()
	})
}

func TestSessionsOutliveAStepThatTakesLongerThanTheirTimeOut(t *testing.T) {
	eachTransport(t, func(t *testing.T, piped bool) {
		r := newRig(t, Options{Network: clean})
		c := r.joinBy(at(50, 50), piped)
		c.circle()
		r.StepTime = 3 * wire.Timeout
		r.Run(100)
		r.StepTime = 0
		for i := range 1000 {
			r.must(c.Say(echo.Name(), strconv.Itoa(i)))
		}
		r.Run(3*wire.Timeout - 1000)
		waiting := 0
		for _, inputs := range r.inputs {
			waiting += len(inputs.Messages)
		}
		if waiting == 0 || waiting > 200 {
			t.Errorf("%d messages wait for the step", waiting)
		}
		c.stop()
		if r.settle(15_000); c.Sessions != 1 || len(c.messages()) != 1000 {
			t.Errorf("it had %d sessions, and %d answers", c.Sessions, len(c.messages()))
		}
	})
}

// shoutAtSlowClient broadcasts numbered lines while a client acknowledges nothing,
// and returns how many it heard and how many it was told that it missed.
func shoutAtSlowClient(t *testing.T, lines, size int) (heard, missed int) {
	r := newRig(t, Options{Network: clean})
	slow, crier := r.join(at(50, 50)), r.spawn(at(51, 51))
	slow.NoUp = true
	for n := 0; n < lines; r.Run(50) {
		r.edit(crier, func(e *world.Entity) {
			for end := min(n+lines/100, lines); n < end; n++ {
				shout.Broadcast(e, fmt.Sprintf("%0*d", size, n))
			}
		})
	}
	slow.NoUp = false
	r.settle(30_000)
	for _, e := range slow.Log {
		switch e.Name {
		case shout.Name():
			if n, _ := strconv.Atoi(strings.Trim(string(e.JSON), `"`)); n != heard+missed {
				t.Fatalf("line %d came after %d were heard and %d missed", n, heard, missed)
			}
			heard++
		case client.Missed.Name():
			var notice client.Gap
			r.must(json.Unmarshal(e.JSON, &notice))
			missed += notice.Count
		}
	}
	if slow.Sessions != 1 || r.Hubs.Stats.MissedBroadcast.Load() != uint64(missed) {
		t.Errorf("it had %d sessions, and %d misses were counted", slow.Sessions, r.Hubs.Stats.MissedBroadcast.Load())
	}
	return heard, missed
}

func TestSlowClientHearsEveryBroadcast(t *testing.T) {
	if heard, missed := shoutAtSlowClient(t, 1375, 500); heard != 1375 || missed != 0 {
		t.Errorf("it heard %d lines and missed %d", heard, missed)
	}
}

func TestClientIsToldHowManyBroadcastsItMissed(t *testing.T) {
	if heard, missed := shoutAtSlowClient(t, 1000, 5000); heard+missed != 1000 || missed == 0 || heard*5000 < 2<<20-5000 {
		t.Errorf("it heard %d lines and missed %d", heard, missed)
	}
}

func TestLargeViewArrivesNearestFirstWhileTicksGoOn(t *testing.T) {
	r := newRig(t, Options{Network: bots.Network{RoundTrip: bad.RoundTrip}})
	c := r.join(at(300, 300))
	var things []world.ID // in the middle zone, beside it, and in a corner
	for _, place := range []world.Place{at(48, 48), at(70, 48), at(20, 20)} {
		for range 40 {
			things = append(things, r.spawn(place))
			r.edit(things[len(things)-1], func(e *world.Entity) { badge.Set(e, large[:4000]) })
		}
	}
	r.teleport(c.ID, at(48, 48))
	for _, zone := range []int{0, 40, 80} {
		r.await("a zone", 5000, func() bool { return c.sees(things[zone]) })
		if zone < 80 && c.sees(things[zone+40]) {
			t.Fatalf("thing %d came with thing %d", zone+40, zone)
		}
	}
	if r.settle(1000); c.count(replica.Left, c.ID) != 0 {
		t.Error("the player left its own view")
	}
}

func TestPlayerWhoWalksIntoAZoneThatItIsOwedStaysInItsView(t *testing.T) {
	r := newRig(t, Options{Network: clean})
	c := r.join(at(300, 300))
	for _, place := range []world.Place{at(48, 48), at(70, 48)} {
		for range 40 {
			r.edit(r.spawn(place), func(e *world.Entity) { badge.Set(e, large[:4000]) })
		}
	}
	c.NoUp = true // so that it is not ready for the second zone
	r.teleport(c.ID, at(63, 48))
	r.Run(500)
	r.teleport(c.ID, at(65, 48))
	r.Run(500)
	c.NoUp = false
	if r.settle(5000); c.count(replica.Left, c.ID) != 0 {
		t.Error("the player left its own view")
	}
}

func TestMassTeleportSendsEachEntityToEachPlayerOnce(t *testing.T) {
	const players, size = 150, 2000 // together more than a backlog
	for name, perTick := range map[string]int{"at once": players, "in waves": 25} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, Options{Network: clean, Crowd: 50, Hubs: 2, Maps: []*world.MapData{square("field", 2000)}})
			for i := range players {
				id := r.character(at(float64(200+i%13*130), float64(200+i/13*130)))
				r.edit(id, func(e *world.Entity) { badge.Set(e, large[:size]) })
				r.connectBy(id, i%2 == 0)
			}
			r.settle(1500)
			before := r.Hubs.Stats.BytesOut.Load()
			for i, c := range r.clients {
				if r.teleport(c.ID, at(40.5, 40.5)); i%perTick == perTick-1 {
					r.Run(50)
				}
			}
			r.settle(4000)
			if sent := r.Hubs.Stats.BytesOut.Load() - before; sent > players*players*size*11/10 || r.Shard.Stats.Resets.Load() > 0 {
				t.Errorf("%d bytes were sent, with %d fresh states", sent, r.Shard.Stats.Resets.Load())
			}
		})
	}
}

func TestSendRate(t *testing.T) {
	for _, c := range []struct{ rate, players, want int }{{0, 2, 20}, {0, 160, 10}, {20, 160, 20}, {15, 2, 15}, {7, 160, 7}} {
		r := newRig(t, Options{Network: clean, SendRate: c.rate})
		for range c.players {
			r.connect(r.character(at(50, 50)))
		}
		noisy := r.spawn(at(51, 51))
		r.AfterTick = func() { r.edit(noisy, func(e *world.Entity) { badge.Set(e, fmt.Sprint(r.Now)) }) }
		r.Run(2000)
		before := r.Hubs.Stats.PacketsOut.Load()
		r.Run(2000)
		if got := r.Hubs.Stats.PacketsOut.Load() - before; got != uint64(2*c.want*c.players) {
			t.Errorf("with %+v, %d packets were sent in two seconds", c, got)
		}
	}
}

func TestFailedCheckpointIsWrittenBeforeNewerChanges(t *testing.T) {
	r := newRig(t, Options{})
	id := r.spawn(at(50, 50))
	r.Disk.Failing = 1
	var saved []string
	for _, text := range []string{"first", "second"} {
		r.do(func(tx *world.Tx) {
			badge.Set(tx.Entity(id), text)
			tx.AfterSave(func(*world.Tx) error { saved = append(saved, text); return nil })
		})
		r.Run(2000)
	}
	if len(saved) > 0 || r.Disk.Failures < 7 || r.Disk.Failures > 10 {
		t.Fatalf("%q were said to be saved, after %d tries in 4 s", saved, r.Disk.Failures)
	}
	r.Disk.Failing = 0
	r.Run(600)
	r.Crash()
	r.Start()
	r.edit(id, func(e *world.Entity) {
		if text, _ := badge.Get(e); text != "second" || fmt.Sprint(saved) != "[first second]" {
			t.Errorf("it has %q, and %q were said to be saved", text, saved)
		}
	})
}
