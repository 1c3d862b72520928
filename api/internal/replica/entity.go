package replica

import (
	"bytes"
	"maps"
	"slices"

	"github.com/everacre/everacre/world/feed"
	"github.com/everacre/everacre/world/move"
)

const (
	// A jolt of up to blendReach tiles is spread over blendMillis.
	blendMillis = 100
	blendReach  = 2
)

// Components are an entity's components as JSON, by name. The map is replaced
// on a change, never written to, so it can be handed out.
type Components map[string][]byte

// with returns the components after some changes.
func (c Components) with(changes []feed.Component) Components {
	if len(changes) == 0 {
		return c
	}
	next := make(Components, len(c)+len(changes))
	maps.Copy(next, c)
	for _, change := range changes {
		if next[change.Name] = change.JSON; change.JSON == nil {
			delete(next, change.Name)
		}
	}
	return next
}

// Differences returns the names of the components that differ, in order.
func (c Components) Differences(other Components) (names []string) {
	for name, json := range c {
		if !bytes.Equal(json, other[name]) {
			names = append(names, name)
		}
	}
	for name := range other {
		if c[name] == nil {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Entity is an entity in view.
type Entity struct {
	ID         uint64
	Kind, Name string
	Components Components // the public ones
	Track      move.Track

	blend   blend
	handle  uint32     // 0 once it has left
	touched bool       // in this tick,
	before  Components // before which it had these
}

// blend hides a jump in what is drawn, by adding a shrinking offset.
type blend struct {
	offset move.Point
	since  int64
}

func (b *blend) at(now int64) move.Point {
	return b.offset.Scale(min(max(1-float64(now-b.since)/blendMillis, 0), 1))
}

func (b *blend) cover(now int64, was, is move.Point) {
	b.offset, b.since = b.at(now).Add(was.Sub(is)), now
	if b.offset.Distance(move.Point{}) > blendReach {
		b.offset = move.Point{}
	}
}

// Play returns an entity as it should be drawn now: the player's own in the
// present, and any other at the Shown moment.
func (r *Replica) Play(now int64, e *Entity) move.Sample {
	return r.aboard(now, e, r.playAlone(now, e))
}

// playAlone is Play as if nothing carried the entity.
func (r *Replica) playAlone(now int64, e *Entity) move.Sample {
	if e.ID == r.Self {
		return r.predicted(now)
	}
	s := e.Track.Play(r.Shown(now))
	s.Position = s.Position.Add(e.blend.at(now))
	return s
}
