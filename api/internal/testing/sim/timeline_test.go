package sim

import (
	"fmt"
	"slices"
	"testing"

	"github.com/everacre/everacre/api/internal/replica"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/move"
)

const frameMillis = 10

// frames runs the simulation for a while, and calls draw for each frame.
func (r *rig) frames(millis int64, draw func()) {
	for range millis / frameMillis {
		r.Run(frameMillis)
		for _, c := range r.clients {
			c.Advance(c.Now())
			c.Log, c.Events = append(c.Log, c.Events...), c.Events[:0]
		}
		draw()
	}
}

// drawn returns where a client draws an entity, if it does.
func (c *Client) drawn(id world.ID) (move.Point, bool) {
	e, ok := c.InView(uint64(id))
	if !ok {
		return move.Point{}, false
	}
	return c.Play(c.Now(), e.Entity).Position, true
}

// story tells the events about entities since the last call.
func (c *Client) story() (lines []string) {
	for _, e := range c.Log {
		if e.Kind <= replica.Received {
			lines = append(lines, fmt.Sprint(eventNames[e.Kind], " ", e.ID, e.Name))
		}
	}
	c.Log = nil
	return lines
}

func TestAnArrowFliesThenHitsThenGoes(t *testing.T) {
	g := newGame()
	g.Define("arrow", world.Behavior{Sight: 0.01, OnSee: func(_ *world.Tx, arrow, victim *world.Entity) error {
		badge.Set(victim, "dead")
		echo.Broadcast(victim, "hit")
		victim.Remove()
		arrow.Remove()
		return nil
	}})
	r := newRig(t, Options{Game: g, Network: clean})
	victim := r.spawn(at(22, 20))
	plain, timed := r.join(at(20, 25)), r.join(at(20, 25))
	r.Run(500)
	timed.StartTimeline()
	plain.Log, timed.Log = nil, nil
	var arrow world.ID
	r.do(func(tx *world.Tx) {
		e, err := tx.Spawn(world.Spawn{Kind: "arrow", At: at(20, 20)})
		r.must(err)
		e.Steer(move.Point{X: 10})
		arrow = e.ID()
	})

	var flight []float64
	r.frames(1500, func() {
		at, flies := timed.drawn(arrow)
		if !flies {
			return
		}
		flight = append(flight, at.X)
		if e, stands := timed.InView(uint64(victim)); !stands || e.Components["badge"] != nil {
			t.Fatalf("with the arrow at %v, its victim has died already", at)
		}
	})
	if len(flight) < 19 || !slices.IsSorted(flight) || flight[0] > 20.11 || flight[len(flight)-1] < 21.89 || flight[len(flight)-1] > 22 {
		t.Errorf("the arrow was drawn at %v", flight)
	}
	if got, want := timed.story(), []string{"entered 4", "changed 1badge", "received 1echo", "left 1", "left 4"}; !slices.Equal(got, want) {
		t.Errorf("on the timeline: got %q, want %q", got, want)
	}
	if got, want := plain.story(), []string{"entered 4", "left 1", "left 4", "received 1echo"}; !slices.Equal(got, want) {
		t.Errorf("without one: got %q, want %q", got, want)
	}
}

func TestATimelineHoldsNothingBackAfterATeleportOrAtItsEnd(t *testing.T) {
	r := newRig(t, Options{Network: clean})
	far, c := r.spawn(at(200, 200)), r.join(at(20, 20))
	c.StartTimeline()
	r.edit(c.ID, func(e *world.Entity) { echo.Send(e, "before") })
	r.Run(50)
	r.teleport(c.ID, at(200, 201))
	r.await("the teleport", 200, func() bool { return c.sees(far) })
	if _, drawn := c.drawn(far); !drawn || len(c.messages()) != 1 {
		t.Errorf("drawn: %v, messages: %q", drawn, c.messages())
	}

	r.edit(c.ID, func(e *world.Entity) { echo.Send(e, "last") })
	r.frames(100, func() {})
	if len(c.messages()) != 1 {
		t.Errorf("a message came before its time: %q", c.messages())
	}
	c.Leave()
	r.frames(frameMillis, func() {})
	if len(c.messages()) != 2 {
		t.Errorf("a message was lost: %q", c.messages())
	}
}
