package sim

import (
	"bytes"
	"errors"
	"math"

	"github.com/everacre/everacre/api/internal/live"
	"github.com/everacre/everacre/api/internal/replica"
	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/move"
)

// retryWait is about how long a client waits before it enters or fetches again.
const retryWait = 200

// Client plays one character as the SDK does: it polls after each tick begins,
// fetches the zones that it is told of, and comes back after a lost session.
type Client struct {
	*Host
	*replica.Sealed // of the newest session

	ID       world.ID
	Entry    wire.Entry
	Sessions int  // that got their first state
	Gone     bool // it will not connect again

	// Its clock runs at 1+Drift times the server's rate, and is Ahead besides.
	Drift float64
	Ahead int64

	// NoWalls makes it predict as on a map that is open everywhere.
	NoWalls bool

	// Held are the static zones that it has fetched.
	Held map[patch.Coord]world.ZoneData

	EditsCache editsCache

	// Log is all the events that a game would get, across sessions.
	Log []replica.Event

	// OnPoll, if not nil, runs before each poll of a working session. OnOp sees
	// each operation as plain text. Set it before the simulation runs on.
	OnPoll func()
	OnOp   func(op wire.Op, body []byte)

	piped    bool
	pipe     *Pipe
	born     int64
	reported *replica.Replica // the last session that got its first state,
	resume   uint32           // and its id
	fetching bool

	spy       wire.Link
	spyOpener *wire.Opener
}

// Connect starts a client for a character. The server must be up.
// A piped one has a WebSocket in place of UDP.
func (s *Sim) Connect(id world.ID, piped bool) (*Client, error) {
	c := &Client{Host: s.NewHost(), ID: id, piped: piped, born: s.Now, Ahead: s.Random.Int64N(1 << 20)}
	c.Host.Receive = c.receive
	if err := c.enter(); err != nil {
		return nil, err
	}
	s.After(0, c.poll)
	return c, nil
}

// Now returns the client's own clock.
func (c *Client) Now() int64 { return c.Ahead + int64(float64(c.sim.Now-c.born)*(1+c.Drift)) }

// Playing reports whether the client has a working session.
func (c *Client) Playing() bool { return c.Ready && c.Closed == 0 }

// Say sends a message to the game.
func (c *Client) Say(name, json string) error { return c.Sealed.Send(name, []byte(json)) }

// Leave ends the client's session for good.
func (c *Client) Leave() {
	if c.piped {
		c.pipe.Write(c.Replica.Goodbye())
	} else {
		c.Goodbye(c.Send)
	}
}

func (c *Client) sendDue() {
	if c.piped {
		c.Replica.Poll(c.Now(), c.pipe.Write)
	} else {
		c.Poll(c.Now(), c.Send)
	}
}

func (c *Client) enter() (err error) {
	entry, err := c.sim.HubOf(c.ID).Admit(c.sim.Now, c.ID, c.resume, "", "collision", "edits")
	if err != nil {
		return err
	}
	if c.Sealed != nil {
		c.Played.KeepAll()
	}
	if c.Sealed, err = replica.NewSealed(c.Now(), entry); err != nil {
		return err
	}
	c.Played.Keep = c.EditsCache.keep
	c.Entry, c.spy = entry, wire.NewLink(0, 2<<20)
	if c.piped {
		session := c.Replica
		c.pipe, err = c.Dial(c.ID, entry.Ticket, func(packet []byte) { c.receivePiped(session, packet) })
		return err
	}
	_, c.spyOpener, err = wire.ClientEnd(entry.Session, entry.Keys)
	return err
}

// reachesHTTP reports whether a request to the server would be answered.
func (c *Client) reachesHTTP() bool { return c.sim.Server != nil && !c.NoUp && !c.NoDown }

func (c *Client) poll() {
	if c.Playing() && c.OnPoll != nil {
		c.OnPoll()
	}
	c.sendDue()
	switch {
	case c.Closed == 0:
		untilTick := move.TickMillis - math.Mod(c.ServerTime(c.Now()), move.TickMillis)
		c.sim.After(int64(min(untilTick, move.TickMillis))+1, c.poll)
	case c.Closed.Final() || c.reachesHTTP() && errors.Is(c.enter(), live.ErrReplaced):
		c.Gone = true
	default:
		c.sim.After(retryWait/2+c.sim.Random.Int64N(retryWait), c.poll)
	}
}

func (c *Client) receive(datagram []byte) {
	if c.OnOp != nil {
		if packet, _, ok := c.spyOpener.Open(bytes.Clone(datagram)); ok {
			c.eavesdrop(packet)
		}
	}
	c.Sealed.Receive(c.Now(), datagram)
	c.react()
}

func (c *Client) receivePiped(session *replica.Replica, packet []byte) {
	if session != c.Replica || c.Closed != 0 {
		return
	}
	if c.OnOp != nil {
		c.eavesdrop(packet)
	}
	if err := session.Receive(c.Now(), packet, false); err != nil {
		c.Closed, c.ClosedText = wire.Violation, err.Error()
	}
	c.react()
}

func (c *Client) react() {
	if !c.Ready {
		c.sendDue()
		return
	}
	events := c.Events
	if c.reported != c.Replica {
		if c.reported != nil {
			events = c.Since(c.reported)
		}
		c.reported, c.resume, c.Sessions = c.Replica, c.Entry.Session, c.Sessions+1
	}
	for _, e := range events {
		if e.Kind == replica.ZonesChanged && !c.fetching {
			c.fetching = true
			c.sim.After(c.Network.RoundTrip.Milliseconds(), c.fetch)
		}
	}
	c.Log, c.Events = append(c.Log, events...), c.Events[:0]
}

func (c *Client) eavesdrop(packet []byte) {
	var p wire.Packet
	if p.Read(packet) != nil || p.Close != 0 {
		return
	}
	c.spy.Receive(0, &p)
	for op, body, _ := c.spy.ReadOp(); op != 0; op, body, _ = c.spy.ReadOp() {
		c.OnOp(op, body)
	}
}

// fetch gets the zones that the client has heard of, as they are now.
func (c *Client) fetch() {
	m := c.sim.Maps[c.Map]
	if m == nil || !c.reachesHTTP() || !c.fetchEdits() {
		c.sim.After(retryWait, c.fetch)
		return
	}
	c.fetching, c.Held = false, map[patch.Coord]world.ZoneData{}
	for at := range c.Zones {
		c.Held[at] = m.Zones[at]
	}
	if c.NoWalls {
		c.SetTerrain(c.Now(), openGround{})
	} else {
		walls := move.NewWalls(c.Instance.Bounds(m.Bounds), m.ZoneSize, m.Collision)
		for at, z := range c.Held {
			walls.AddZone(at, z.Solid, z.Blocks)
		}
		c.SetTerrain(c.Now(), c.Played.Over(walls))
	}
}

type openGround struct{}

func (openGround) Solid(_, _ int32) bool { return false }
