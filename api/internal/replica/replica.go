// Package replica is a client's side of a live session: the entities that it
// sees, its own predicted movement, and its copy of the server's clock.
//
// It performs no I/O and reads no clock. The caller passes in packets and the
// local time in milliseconds, sends the packets that Poll yields, and fetches
// the zones that it is told of. One goroutine may use a Replica at a time.
package replica

import (
	"bytes"
	"errors"

	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world/feed"
	"github.com/everacre/everacre/world/move"
)

const (
	// receiveLimit is above the largest operation that a server sends.
	receiveLimit = 2 << 20

	// sendLimit bounds the messages that the server has not acknowledged.
	sendLimit = 1 << 20

	// helloWait is the time between packets until the server answers.
	helloWait = 200

	// ClusterPatience is the Patience for a session whose entry names nodes, of which
	// another takes over from one that fails.
	ClusterPatience = 3 * wire.KeepAlive

	// maxBurst bounds the packets of one Poll.
	maxBurst = 16
)

// ErrBacklog refuses a message while too many are still on their way.
var ErrBacklog = errors.New("over 1 MiB of messages is waiting for the server")

// Replica is what one client knows. Callers only read its fields, apart from
// Blind, Events and Patience.
type Replica struct {
	// Blind makes it acknowledge other entities without decoding them.
	Blind bool

	// Events are appended as they happen. The caller empties the list.
	Events []Event

	Ready      bool // the server has sent the first state
	Closed     wire.Reason
	ClosedText string // what the server said of it, for the player

	// Crossed says that it is Closed, as Stopping, because the character is now elsewhere.
	// Say Goodbye, enter again at once, and have the new replica Follow this one.
	Crossed bool

	// Patience is the silence after which it is Closed, as TimedOut.
	Patience int64

	Self     uint64
	Map      string
	Instance feed.Instance
	Revision uint64
	View     wire.View
	Zones    map[patch.Coord]feed.ZoneVersion // the published ones in View.Zones
	Played   Played
	Entities map[uint64]*Entity // in view, the player's own too
	Owned    map[uint64]Components
	Items    Distants // what it owns, but for itself
	Shared   Distants // with its groups

	link    wire.Link
	sent    sentLog
	packet  wire.Packet
	probe   []byte
	scratch []byte
	rider   []byte
	report  int64 // milliseconds between reports while moving

	clock clock
	delay delay
	pilot pilot
	batch batch

	timeline *timeline // nil until StartTimeline
}

// New returns the replica of a session that is about to connect.
func New(now int64) *Replica {
	return &Replica{
		Zones: map[patch.Coord]feed.ZoneVersion{}, Entities: map[uint64]*Entity{}, Owned: map[uint64]Components{},
		Items: Distants{}, Shared: Distants{}, Patience: wire.Timeout,
		link: wire.NewLink(now, receiveLimit), delay: newDelay(0), batch: batch{handles: map[uint32]*Entity{}},
	}
}

// Receive takes a packet from the server. Missed says that datagrams before it
// did not arrive. After an error, the session is of no more use.
func (r *Replica) Receive(now int64, packet []byte, missed bool) error {
	p := &r.packet
	if err := p.Read(packet); err != nil {
		return err
	}
	switch {
	case r.Crossed:
		return nil
	case p.Close != 0:
		r.Closed, r.ClosedText = p.Close, string(p.Data)
		return nil
	case p.Probe != nil:
		r.probe = append([]byte(nil), p.Probe...)
		return nil
	case missed:
		r.link.NoteLoss(now)
	}
	r.clock.hear(now, p.Time, r.link.Receive(now, p))
	if len(p.Rider) > 0 && r.Ready {
		epoch, complete, err := wire.ReadInputAck(p.Rider, r.pilot.tick)
		if err != nil {
			return err
		}
		r.pilot.acknowledge(epoch, complete)
	}
	for {
		op, body, err := r.link.ReadOp()
		if op == 0 {
			return err
		}
		if err := r.apply(now, op, body); err != nil || r.Crossed {
			return err
		}
	}
}

// Poll moves the player on and passes each packet that is due to send, which
// must not keep it. Call it soon after each tick begins, and after Send.
func (r *Replica) Poll(now int64, send func(packet []byte)) {
	if r.Closed == 0 && r.link.Silence(now) > r.Patience {
		r.Closed = wire.TimedOut
	}
	if r.Closed != 0 {
		return
	}
	r.advance(now)
	for n := 0; n < maxBurst && (r.link.Due(now) || r.hasNews(now)); n++ {
		r.rider = r.rider[:0]
		if r.Ready {
			in := r.pilot.input(int64(r.Shown(now)))
			r.rider = wire.AppendInput(r.rider, &in)
		}
		r.link.Next(now, &r.packet, r.rider)
		r.packet.Probe, r.probe = r.probe, nil
		if !r.Ready && r.packet.Probe == nil {
			// The server sends a stranger no more bytes than it got.
			r.packet.Probe = make([]byte, wire.ProbeBytes)
		}
		r.scratch = r.packet.Append(r.scratch[:0])
		send(r.scratch)
	}
}

func (r *Replica) hasNews(now int64) bool {
	switch p := &r.pilot; {
	case r.probe != nil:
		return true
	case !r.Ready:
		return r.link.Waited(now, helloWait)
	case p.unsent:
		return true
	case p.unacknowledged() && r.link.Lossy(now):
		return r.link.Waited(now, move.TickMillis)
	case p.moved != move.Vec{}:
		return r.link.Waited(now, r.report)
	default:
		return p.unacknowledged() && r.link.Waited(now, r.link.RoundTrip()+r.report)
	}
}

// Send queues a message for the server.
func (r *Replica) Send(name string, json []byte) error {
	if r.link.Backlog() > sendLimit {
		return ErrBacklog
	}
	r.write(feed.Message{Name: name, JSON: bytes.Clone(json)})
	return nil
}

// Settled reports whether the server has all the player's messages and legs.
func (r *Replica) Settled() bool {
	return !r.Crossed && r.link.Backlog() == 0 && !r.pilot.unacknowledged() && r.pilot.still()
}

// Goodbye ends the session and returns the packet that tells the server so.
func (r *Replica) Goodbye() []byte {
	if !r.Crossed {
		r.Closed = wire.Left
	}
	return (&wire.Packet{Close: wire.Left}).Append(nil)
}

// RoundTrip returns the smoothed round-trip time in milliseconds.
func (r *Replica) RoundTrip() int64 { return r.link.RoundTrip() }

// ServerTime returns the server's clock in milliseconds, once Ready.
func (r *Replica) ServerTime(now int64) float64 { return r.clock.read(now) }

// Shown returns the moment of the server's clock at which others are drawn.
func (r *Replica) Shown(now int64) float64 { return r.clock.read(now) - r.delay.read(now) }
