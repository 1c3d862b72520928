package live

import (
	"cmp"
	"slices"

	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/world/feed"
)

// fanout is the live zones that have listeners.
type fanout struct {
	zones   map[feed.Zone]*zone
	levels  [feed.Levels]int // how many of them are of each level
	stirred []*zone          // those with something to say in this tick
	written []*Session       // the sessions that were told something in it
	frame   []byte
	enters  []enter // by handle
}

// zone collects a live zone's changes during a tick. They are encoded once, and
// each listener gets a copy of those bytes.
type zone struct {
	listeners []*Session
	isStirred bool

	changes   []*feed.Change // of the entities that were here when the tick began
	events    []*feed.Event
	crossings []crossing
}

// crossing is the entities that came from, or went to, one other zone. Those
// who listen to both zones need not be told.
type crossing struct {
	other    feed.Zone
	arriving bool
	changes  []*feed.Change
	ops      []byte // encoded when a listener first needs them
}

func (h *Hub) subscribe(s *Session, view feed.View) {
	old := s.view
	s.view = view
	sameLevel := old.Level == view.Level
	for key := range view.Zones {
		if sameLevel && old.Has(key.Spot) {
			continue
		}
		z := h.zones[key]
		if z == nil {
			z = &zone{}
			h.zones[key] = z
			h.levels[key.Level]++
		}
		z.listeners = append(z.listeners, s)
	}
	for key := range old.Zones {
		if sameLevel && view.Has(key.Spot) {
			continue
		}
		z := h.zones[key]
		last := len(z.listeners) - 1
		z.listeners[slices.Index(z.listeners, s)], z.listeners[last] = z.listeners[last], nil
		if z.listeners = z.listeners[:last]; last == 0 {
			delete(h.zones, key)
			h.levels[key.Level]--
		}
	}
}

// stir returns a zone that has news, or nil if nobody listens to it.
func (h *Hub) stir(key feed.Zone) *zone {
	z := h.zones[key]
	if z != nil && !z.isStirred {
		z.isStirred, h.stirred = true, append(h.stirred, z)
	}
	return z
}

func (z *zone) cross(other feed.Zone, arriving bool, c *feed.Change) {
	i := slices.IndexFunc(z.crossings, func(x crossing) bool { return x.other == other && x.arriving == arriving })
	if i < 0 {
		// Take up the buffers of an earlier tick.
		i = len(z.crossings)
		z.crossings = slices.Grow(z.crossings, 1)[:i+1]
		x := &z.crossings[i]
		*x = crossing{other, arriving, x.changes[:0], x.ops[:0]}
	}
	z.crossings[i].changes = append(z.crossings[i].changes, c)
}

// sortIntoZones files a tick's changes and events under the zones of one level.
func (h *Hub) sortIntoZones(t *feed.Tick, level uint8) {
	for i := range t.Changes {
		c := &t.Changes[i]
		from, to := c.From.Zone(level), c.To.Zone(level)
		if changed := len(c.Legs)+len(c.Components) > 0; c.Handle != 0 && (changed || from != to) {
			if z := h.stir(from); z != nil {
				if changed {
					z.changes = append(z.changes, c)
				}
				if from != to {
					z.cross(to, false, c)
				}
			}
		}
		if from != to {
			if z := h.stir(to); z != nil {
				z.cross(from, true, c)
			}
		}
	}
	for i := range t.Events {
		if z := h.stir(t.Events[i].At.Zone(level)); z != nil {
			z.events = append(z.events, &t.Events[i])
		}
	}
}

func (h *Hub) broadcast(z *zone) {
	frame := h.frame[:0]
	for _, c := range z.changes {
		if len(c.Components) > 0 {
			frame = wire.AppendComponents(frame, c.Handle, c.Components)
		}
	}
	movers := slices.DeleteFunc(z.changes, func(c *feed.Change) bool { return len(c.Legs) == 0 })
	slices.SortFunc(movers, func(a, b *feed.Change) int { return cmp.Compare(a.Handle, b.Handle) })
	for some := range slices.Chunk(movers, maxMovers) {
		frame = wire.AppendMoves(frame, h.tick, some)
	}
	for _, event := range z.events {
		frame = wire.AppendMessage(frame, event.Message)
	}
	for _, s := range z.listeners {
		if len(frame) > 0 {
			h.write(s, frame)
		}
		for i := range z.crossings {
			if x := &z.crossings[i]; !s.view.Has(x.other.Spot) {
				h.write(s, h.encode(x))
			}
		}
	}
	h.frame = frame
	z.isStirred, z.changes, z.events, z.crossings = false, z.changes[:0], z.events[:0], z.crossings[:0]
}

// maxMovers keeps one operation well below what a client accepts.
const maxMovers = 256

func (h *Hub) encode(x *crossing) []byte {
	if len(x.ops) > 0 {
		return x.ops
	}
	for _, c := range x.changes {
		if x.arriving {
			x.ops = h.appendEnter(x.ops, c.ID, c.Handle)
		} else {
			x.ops = wire.AppendNumber(x.ops, wire.OpLeave, uint64(c.Handle))
		}
	}
	return x.ops
}
