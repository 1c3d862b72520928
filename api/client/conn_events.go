package client

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/everacre/everacre/api/internal/replica"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/feed"
)

// maxEvents is how many events wait to be read. Beyond it the oldest are dropped,
// so a program that only looks at the state need not read them.
const maxEvents = 1 << 16

// EventKind says what an Event tells. Later releases may add kinds.
type EventKind string

// The kinds of Event.
const (
	Entered       EventKind = "entered"        // Entity came into view
	Left          EventKind = "left"           // Entity went out of view
	Changed       EventKind = "changed"        // Entity's component Name was set or removed
	ItemChanged   EventKind = "item_changed"   // Entity came into Conn.Owned, changed there, or went
	SharedChanged EventKind = "shared_changed" // the same, for the entities that are shared with the player
	Received      EventKind = "received"       // message Name came, about Entity if not 0; see Read
	Corrected     EventKind = "corrected"      // the server disagreed on where the player is
	Teleported    EventKind = "teleported"     // the server put the player somewhere
	MapChanged    EventKind = "map_changed"    // the player is on map Name, or in another instance of it, and stands until ZonesLoaded
	ZonesLoaded   EventKind = "zones_loaded"   // map Name is current around the player; Zones were fetched
	Edited        EventKind = "edited"         // play has changed tiles or collision in Zones of map Name; see Conn.Zone
	AssetsLoaded  EventKind = "assets_loaded"  // map Name's tilesets and images are in the cache
	TableChanged  EventKind = "table_changed"  // table Name, which Conn.Table was asked for, has another version
	LoadFailed    EventKind = "load_failed"    // zones, assets or tables failed with Err, and are tried again
	Reconnecting  EventKind = "reconnecting"   // the connection is lost; the state stays as it was
	Reconnected   EventKind = "reconnected"    // it is back, and events follow for what changed
)

// Event is something that happened. The Conn's state already shows it.
type Event struct {
	Kind   EventKind
	Entity world.ID
	Name   string
	JSON   json.RawMessage
	Zones  []patch.Coord
	Err    error
}

// Gap says how many broadcasts a client was not sent.
type Gap struct {
	Count int `json:"count"`
}

// Missed comes in place of the broadcasts that the server dropped because the
// client had fallen far behind. Entities and the player's own messages lack nothing.
var Missed = world.NewMessage[Gap]("everacre.missed")

type eventQueue struct {
	waiting []Event
	dropped uint64
}

func (q *eventQueue) add(e Event) {
	if len(q.waiting) == maxEvents {
		q.waiting, q.dropped = q.waiting[1:], q.dropped+1
	}
	q.waiting = append(q.waiting, e)
}

// Next waits for the next event. Once the Conn has ended and its events are read,
// it returns Err.
func (c *Conn) Next(ctx context.Context) (event Event, err error) {
	err = c.await(ctx, func() bool {
		if len(c.events.waiting) == 0 {
			return false
		}
		event, c.events.waiting = c.events.waiting[0], c.events.waiting[1:]
		return true
	})
	return event, err
}

// Events takes the events that are waiting, for a program that draws frames.
func (c *Conn) Events() []Event {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.advance()
	events := c.events.waiting
	c.events.waiting = nil
	return events
}

// advance reports what the timeline has reached. The lock is held.
func (c *Conn) advance() {
	if c.options.Timeline && c.session != nil {
		c.report(c.session)
		c.signal()
	}
}

// report turns a ready session's events into the Conn's. The lock is held.
func (c *Conn) report(s *session) {
	if old := c.session; old != s {
		wasLost := old != nil && !c.connected
		c.session, c.connected = s, true
		if s.nodes.IsCluster() {
			s.Patience = replica.ClusterPatience
		}
		s.Steer(c.now(), c.steer)
		s.SetPose(c.now(), c.pose)
		if wasLost {
			c.stats.Reconnects++
			c.events.add(Event{Kind: Reconnected})
		}
		if old != nil {
			c.doubtTables(s)
			s.Follow(old.Replica)
			nudge(s.poll)
			s.Events = s.Since(old.Replica)
		}
		if c.options.Timeline {
			s.StartTimeline()
		}
	}
	s.Advance(c.now())
	for _, e := range s.Events {
		event := Event{Entity: world.ID(e.ID), Name: e.Name, JSON: e.JSON}
		switch e.Kind {
		case replica.Entered:
			event.Kind = Entered
		case replica.Left:
			event.Kind = Left
		case replica.Changed, replica.OwnedChanged:
			event.Kind = Changed
		case replica.ItemChanged:
			event.Kind = ItemChanged
		case replica.SharedChanged:
			event.Kind = SharedChanged
		case replica.Received:
			event.Kind = Received
		case replica.MapChanged:
			event.Kind, event.Name = MapChanged, s.Map
		case replica.Edited:
			event.Kind, event.Name, event.Zones = Edited, s.Map, c.staticZones(s, e.Zone)
		case replica.Published:
			c.hearOfTable(s, e.News)
		case replica.ZonesChanged:
			nudge(s.loadZones)
		case replica.Corrected:
			if e.Cause == feed.Placed {
				event.Kind = Teleported
			} else if e.Cause != feed.Adjusted {
				event.Kind = Corrected
				c.stats.Corrections++
			}
		}
		if event.Kind != "" {
			c.events.add(event)
		}
	}
	s.Events = s.Events[:0]
}

// Send sends a message to the game, after the player's moves so far. A message
// that is on its way when the connection is lost may be lost with it. None is
// lost when the player crosses to another shard or node.
func Send[T any](c *Conn, m world.Message[T], message T) error {
	data, err := json.Marshal(message)
	if err != nil {
		return err
	}
	if len(data) > feed.MaxMessage {
		return fmt.Errorf("message %q has %d bytes of JSON; the limit is %d", m.Name(), len(data), feed.MaxMessage)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.err != nil:
		return c.err
	case !c.connected:
		return ErrReconnecting
	}
	defer nudge(c.session.poll)
	return c.session.Send(m.Name(), data)
}

// Read returns the message in an event, if it is one of that kind and fits T.
func Read[T any](e Event, m world.Message[T]) (message T, ok bool) {
	ok = e.Kind == Received && e.Name == m.Name() && json.Unmarshal(e.JSON, &message) == nil
	return message, ok
}

// Stats are a Conn's figures.
type Stats struct {
	Connected                bool
	RoundTrip, PlaybackDelay time.Duration
	BytesSent, BytesReceived uint64 // on the live channel
	Corrections, Reconnects  uint64
	DroppedEvents            uint64
}

// Stats returns the Conn's figures.
func (c *Conn) Stats() (s Stats) {
	c.with(func(r *replica.Replica, now int64) {
		s = c.stats
		s.Connected, s.DroppedEvents = c.connected, c.events.dropped
		s.RoundTrip = time.Duration(r.RoundTrip()) * time.Millisecond
		s.PlaybackDelay = time.Duration((r.ServerTime(now) - r.Shown(now)) * float64(time.Millisecond))
	})
	return s
}
