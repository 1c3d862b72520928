package replica

import (
	"maps"
	"math"
	"slices"

	"github.com/everacre/everacre/world/feed"
	"github.com/everacre/everacre/world/move"
)

// maxMoments bounds the ticks that wait, should a server's clock be wrong.
const maxMoments = 200

// timeline holds back arrivals, public components, messages and departures until
// playback reaches their tick.
type timeline struct {
	drawn   map[uint64]Drawn
	waiting []moment
}

// Drawn is an entity with the components that it had at the Shown moment.
type Drawn struct {
	*Entity
	Components Components
}

// moment is what one tick told.
type moment struct {
	tick     int64
	entities []Drawn
	gone     []uint64
	messages []Event
}

// StartTimeline puts the Events that are Entered, Left, Changed and Received on the
// timeline of playback from here on. Call Advance to get them.
func (r *Replica) StartTimeline() {
	r.timeline = &timeline{drawn: map[uint64]Drawn{}}
	for id, e := range r.Entities {
		r.timeline.drawn[id] = Drawn{e, e.Components}
		if e.touched {
			r.timeline.drawn[id] = Drawn{e, e.before} // the next tick has begun
		}
	}
}

// InView returns an entity that is in view on the timeline, or without one, now.
func (r *Replica) InView(id uint64) (Drawn, bool) {
	if r.timeline != nil {
		d, ok := r.timeline.drawn[id]
		return d, ok
	}
	if e := r.Entities[id]; e != nil {
		return Drawn{e, e.Components}, true
	}
	return Drawn{}, false
}

// AllInView yields the ids for which InView has an entity, in no order.
func (r *Replica) AllInView(yield func(uint64) bool) {
	if r.timeline != nil {
		maps.Keys(r.timeline.drawn)(yield)
	} else {
		maps.Keys(r.Entities)(yield)
	}
}

// Advance adds to Events what playback has reached, or all once the session has ended.
func (r *Replica) Advance(now int64) {
	switch {
	case r.timeline == nil:
	case r.Closed != 0:
		r.playUntil(math.Inf(1))
	default:
		r.playUntil(r.Shown(now))
	}
}

func (r *Replica) playUntil(millis float64) {
	t, due := r.timeline, 0
	for ; due < len(t.waiting) && float64(t.waiting[due].tick*move.TickMillis) <= millis; due++ {
		r.Events = t.play(r.Events, &t.waiting[due])
	}
	t.waiting = slices.Delete(t.waiting, 0, due)
}

func (t *timeline) add(m moment) {
	if len(m.entities)+len(m.messages) > 0 {
		t.waiting = append(t.waiting, m)
	}
}

// play puts departures last, so that a blow comes before the death that it caused.
func (t *timeline) play(events []Event, m *moment) []Event {
	for _, e := range m.entities {
		before, known := t.drawn[e.ID]
		t.drawn[e.ID] = e
		if !known {
			events = append(events, Event{Kind: Entered, ID: e.ID})
			continue
		}
		for _, name := range before.Components.Differences(e.Components) {
			events = append(events, Event{Kind: Changed, ID: e.ID, Name: name})
		}
	}
	events = append(events, m.messages...)
	for _, id := range m.gone {
		delete(t.drawn, id)
		events = append(events, Event{Kind: Left, ID: id})
	}
	return events
}

// endBatchOnTimeline is endBatch for a replica that has a timeline.
func (r *Replica) endBatchOnTimeline() {
	t, m := r.timeline, moment{tick: r.batch.tick}
	early := moment{tick: m.tick - 1}
	for _, e := range r.batch.touched {
		switch known := r.Entities[e.ID] == e; {
		case known && e.handle == 0:
			m.entities, m.gone = append(m.entities, Drawn{e, e.Components}), append(m.gone, e.ID)
		case e.handle == 0:
		case !known && e.Track.Last().Tick == early.tick:
			// What is made between two ticks has moved once when it is told of.
			early.entities = append(early.entities, Drawn{e, e.Components})
		default:
			m.entities = append(m.entities, Drawn{e, e.Components})
		}
	}
	t.add(early)
	earlier := len(r.Events)
	r.endBatch()

	var prompt []Event
	jumped := len(t.waiting) >= maxMoments
	for _, e := range r.Events[earlier:] {
		switch e.Kind {
		case Entered, Left, Changed:
		case Received:
			m.messages = append(m.messages, e)
		default:
			prompt = append(prompt, e)
			jumped = jumped || e.Kind == MapChanged || e.Kind == Corrected && e.Cause == feed.Placed
		}
	}
	r.Events = r.Events[:earlier]
	t.add(m)
	// A player who is somewhere else must see at once what is there.
	if jumped {
		r.playUntil(math.Inf(1))
	}
	r.Events = append(r.Events, prompt...)
}
