package replica

import (
	"cmp"
	"maps"
	"slices"

	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world/feed"
	"github.com/everacre/everacre/world/move"
)

// EventKind says what an Event tells.
type EventKind uint8

// The kinds of Event.
const (
	Entered       EventKind = iota + 1 // entity ID came into view
	Left                               // entity ID went out of view
	Changed                            // its public component Name changed
	OwnedChanged                       // its private component Name changed
	Received                           // message Name came, with JSON, about entity ID
	Corrected                          // the server corrected the player, for Cause
	MapChanged                         // the player is on another map or instance, and stands until SetTerrain
	ZonesChanged                       // the map's revision or the zones to hold changed
	ItemChanged                        // entity ID of Items came, changed or went
	SharedChanged                      // entity ID of Shared did
	Edited                             // the edits of live Zone changed
	Published                          // a shared table or the client module has News
)

// Event is something that the caller may want to act on.
type Event struct {
	Kind  EventKind
	ID    uint64
	Name  string
	JSON  []byte
	Cause feed.Cause
	News  *wire.Published
	Zone  patch.Coord
}

// batch is the tick whose operations are being applied. Its events are held to
// its end, so an entity that leaves one zone and enters another never blinks.
type batch struct {
	tick    int64
	now     int64
	handles map[uint32]*Entity
	touched []*Entity
	events  []Event
	zones   bool
	crossed bool
	push    move.Push // for the correction that follows it
	unseen  int       // entities that a blind replica holds
}

func (r *Replica) apply(now int64, op wire.Op, body []byte) error {
	b := &r.batch
	b.now = now
	if r.Blind && b.skip(op) {
		return nil
	}
	switch op {
	case wire.OpTick, wire.OpWelcome, wire.OpPace, wire.OpLeave, wire.OpCrossed:
		n, err := wire.ReadNumber(body)
		if err != nil {
			return err
		}
		return r.applyNumber(op, n)
	case wire.OpEnd:
		if b.crossed {
			r.keepSelf()
		}
		if r.timeline != nil {
			r.endBatchOnTimeline()
		} else {
			r.endBatch()
		}
		if b.crossed {
			r.Closed, r.Crossed = wire.Stopping, true
		}
	case wire.OpInstance:
		instance, err := wire.ReadInstance(body)
		r.Instance, r.Map = instance, "" // so the map that follows is another
		return err
	case wire.OpMap:
		name, revision, err := wire.ReadMap(body)
		if name != r.Map {
			r.pilot.terrain, r.pilot.path.active = nil, false
			b.events = append(b.events, Event{Kind: MapChanged})
		}
		clear(r.Zones)
		r.Map, r.Revision, b.zones = name, revision, true
		return err
	case wire.OpView:
		view, err := wire.ReadView(body)
		r.View, b.zones = view, b.zones || view.Zones != r.View.Zones
		maps.DeleteFunc(r.Zones, func(c patch.Coord, _ feed.ZoneVersion) bool { return !r.Holds(c) })
		return err
	case wire.OpZones:
		zones, err := wire.ReadZones(body)
		for _, z := range zones {
			r.Zones[z.Coord] = z
		}
		return err
	case wire.OpEdits, wire.OpPlayed, wire.OpTilesets:
		return r.applyEdits(op, body)
	case wire.OpReset:
		for _, e := range slices.SortedFunc(maps.Values(b.handles), func(a, b *Entity) int { return cmp.Compare(a.ID, b.ID) }) {
			r.leave(e)
		}
	case wire.OpEnter:
		e, err := wire.ReadEnter(body, b.tick)
		if err != nil {
			return err
		}
		return r.enter(e)
	case wire.OpMoves:
		return wire.ReadMoves(body, b.tick, tracks{r})
	case wire.OpComponents:
		handle, changes, err := wire.ReadComponents(body)
		e := b.handles[handle]
		if err != nil || e == nil {
			return wire.ErrMalformed
		}
		r.touch(e)
		e.Components = e.Components.with(changes)
	case wire.OpOwned:
		owned, err := wire.ReadOwned(body)
		r.own(owned)
		r.applyDistant(r.Items, owned, ItemChanged)
		return err
	case wire.OpShared:
		shared, err := wire.ReadOwned(body)
		r.applyDistant(r.Shared, shared, SharedChanged)
		return err
	case wire.OpPublished:
		news, err := wire.ReadPublished(body)
		b.events = append(b.events, Event{Kind: Published, News: &news})
		return err
	case wire.OpMessage:
		m, err := wire.ReadMessage(body)
		b.events = append(b.events, Event{Kind: Received, ID: m.From, Name: m.Name, JSON: m.JSON})
		return err
	case wire.OpPush:
		push, err := wire.ReadPush(body)
		b.push = push
		return err
	case wire.OpCorrection:
		c, err := wire.ReadCorrection(body)
		if err != nil {
			return err
		}
		c.Push, b.push = b.push, move.Push{}
		r.correct(now, c)
		// A player who is carried is not drawn where it predicts, so it was not wrong.
		if c.Cause != feed.Disagreed || !r.isCarried() {
			b.events = append(b.events, Event{Kind: Corrected, Cause: c.Cause})
		}
	}
	return nil
}

func (r *Replica) applyNumber(op wire.Op, n uint64) error {
	b := &r.batch
	switch op {
	case wire.OpTick:
		if b.tick += int64(n); b.tick > wire.MaxTick {
			return wire.ErrMalformed
		}
	case wire.OpWelcome:
		r.Self, r.delay = n, newDelay(r.clock.trip)
		r.clock.anchor(b.now, b.tick*move.TickMillis)
	case wire.OpPace:
		r.report = int64(min(max(n, 1), feed.Window)) * move.TickMillis
		r.link.AckWait = r.report
	case wire.OpLeave:
		e := b.handles[uint32(n)]
		if e == nil {
			return wire.ErrMalformed
		}
		r.leave(e)
	case wire.OpCrossed:
		b.crossed = true
		return r.sent.forget(n)
	}
	return nil
}

// Holds reports whether the client should hold a static zone.
func (r *Replica) Holds(c patch.Coord) bool {
	z := r.View.Zones
	return c.X >= z.X && c.X < z.X+z.Width && c.Y >= z.Y && c.Y < z.Y+z.Height
}

func (r *Replica) touch(e *Entity) {
	if !e.touched {
		e.touched, e.before = true, e.Components
		r.batch.touched = append(r.batch.touched, e)
	}
}

func (r *Replica) enter(in feed.Entity) error {
	if in.Handle == 0 || r.batch.handles[in.Handle] != nil {
		return wire.ErrMalformed
	}
	e := r.Entities[in.ID]
	if e == nil {
		e = &Entity{ID: in.ID, Kind: in.Kind, Name: in.Name}
	} else if e.handle != 0 {
		return wire.ErrMalformed
	}
	r.touch(e)
	e.handle, e.Track, e.Components = in.Handle, in.Track, Components(nil).with(in.Components)
	r.batch.handles[e.handle] = e
	return nil
}

func (r *Replica) leave(e *Entity) {
	r.touch(e)
	delete(r.batch.handles, e.handle)
	e.handle = 0
}

func (r *Replica) own(o feed.Owned) {
	before := r.Owned[o.ID]
	if r.Owned[o.ID] = before.with(o.Components); o.Lost {
		delete(r.Owned, o.ID)
	}
	for _, name := range before.Differences(r.Owned[o.ID]) {
		r.batch.events = append(r.batch.events, Event{Kind: OwnedChanged, ID: o.ID, Name: name})
	}
}

func (r *Replica) endBatch() {
	b := &r.batch
	r.followPlace()
	for _, e := range b.touched {
		r.pilot.blockers.follow(e, e.handle != 0 && e.ID != r.Self)
		switch known := r.Entities[e.ID] == e; {
		case known && e.handle == 0:
			delete(r.Entities, e.ID)
			r.Events = append(r.Events, Event{Kind: Left, ID: e.ID})
		case known:
			for _, name := range e.before.Differences(e.Components) {
				r.Events = append(r.Events, Event{Kind: Changed, ID: e.ID, Name: name})
			}
		case e.handle != 0:
			r.Entities[e.ID] = e
			r.Events = append(r.Events, Event{Kind: Entered, ID: e.ID})
		}
		e.touched, e.before = false, nil
	}
	r.Events = append(r.Events, b.events...)
	if b.zones {
		r.Events = append(r.Events, Event{Kind: ZonesChanged})
	}
	clear(b.touched)
	clear(b.events)
	b.touched, b.events, b.zones = b.touched[:0], b.events[:0], false
	r.Ready = r.Self != 0
}

// tracks puts decoded legs into a replica.
type tracks struct{ *Replica }

func (r tracks) LastLeg(handle uint32) (move.Leg, bool) {
	if e := r.batch.handles[handle]; e != nil {
		return e.Track.Last(), true
	}
	return move.Leg{}, false
}

func (r tracks) AddLeg(handle uint32, leg move.Leg) {
	e, now := r.batch.handles[handle], r.batch.now
	shown, start := r.Shown(now), float64(leg.Tick*move.TickMillis)
	e.Track.Forget(min(tickAt(shown), leg.Tick) - 1)
	if e.ID != r.Self {
		r.delay.observe(now, r.ServerTime(now)-start)
	}
	if start >= shown {
		e.Track.Add(leg)
		return
	}
	was := e.Track.Play(shown).Position
	e.Track.Add(leg)
	e.blend.cover(now, was, e.Track.Play(shown).Position)
}
