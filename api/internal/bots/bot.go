// Package bots is players that move by themselves, and watchers that judge what
// they are shown against what the others really did.
//
// It performs no I/O and reads no clock, so the same bots run over real sockets
// and over a simulated network.
package bots

import (
	"cmp"
	"math"
	"math/rand/v2"
	"sync"

	"github.com/everacre/everacre/api/internal/replica"
	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/feed"
	"github.com/everacre/everacre/world/move"
)

// truthTicks is how long a bot remembers where it really was.
const truthTicks = 32

// channel is how a replica's packets travel: sealed, or as they are.
type channel interface {
	Receive(now int64, packet []byte)
	Poll(now int64, send func(packet []byte))
	Goodbye(send func(packet []byte))
}

// Bot is one client. Receive may be called from any goroutine, and its other
// methods from one.
type Bot struct {
	ID uint64

	mu          sync.Mutex
	client      *replica.Replica
	channel     channel
	previous    *replica.Replica // until the client that follows it is ready
	disconnects int              // from which it has come back
	chat        chatter
	received    int64
	corrections int

	terrain move.Terrain
	mover   Mover // nil while it stands still
	random  *rand.Rand
	steered move.Vec
	at      move.Point // on a recorded path

	truth       [truthTicks]move.Point // by tick
	first, tick int64                  // the ticks that truth has been kept from and to
}

// New returns a bot for a character's session. Only a watcher decodes others.
func New(now int64, id uint64, entry wire.Entry, terrain move.Terrain, seed uint64, watcher bool) (*Bot, error) {
	client, err := replica.NewSealed(now, entry)
	if err != nil {
		return nil, err
	}
	return newBot(id, client.Replica, client, terrain, seed, watcher), nil
}

func newBot(id uint64, client *replica.Replica, c channel, terrain move.Terrain, seed uint64, watcher bool) *Bot {
	client.Blind = !watcher
	return &Bot{ID: id, client: client, channel: c, terrain: terrain, random: rand.New(rand.NewPCG(seed, id))}
}

// Receive takes a datagram, which it overwrites.
func (b *Bot) Receive(now int64, datagram []byte) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.received += int64(len(datagram))
	b.channel.Receive(now, datagram)
	b.follow()
	for _, e := range b.client.Events {
		if e.Kind == replica.Corrected && e.Cause != feed.Placed && e.Cause != feed.Adjusted {
			b.corrections++
		}
		if e.Kind == replica.Received && e.ID == b.ID && e.Name == world.Chat.Name() {
			b.chat.hear(now, e.JSON)
		}
	}
	b.client.Events = b.client.Events[:0]
}

// State reports whether the bot has got into the world, and whether its session
// has ended.
func (b *Bot) State() (joined, closed bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.client.Ready, b.client.Closed != 0
}

// Clock returns the bot's idea of the server's clock.
func (b *Bot) Clock(now int64) float64 {
	b.mu.Lock()
	defer b.mu.Unlock()
	return cmp.Or(b.previous, b.client).ServerTime(now)
}

// Move sets the bot moving, or with nil stops it.
func (b *Bot) Move(m Mover) { b.mover = m }

// Step moves the bot on and sends what is due. Call it once in each tick.
func (b *Bot) Step(now int64, send func(datagram []byte)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if c := b.client; c.Ready && c.Closed == 0 {
		tick := int64(c.ServerTime(now)) / move.TickMillis
		if c.Terrain() == nil {
			c.SetTerrain(now, b.terrain)
			body, _ := c.Body()
			b.at, b.first, b.tick = body.Position.Point(), tick, tick
			b.remember(tick, b.at)
		}
		if b.mover != nil && b.mover.records() {
			b.record(tick)
		} else {
			b.steer(now, tick)
		}
	}
	b.channel.Poll(now, send)
}

// Leave ends the bot's session.
func (b *Bot) Leave(send func(datagram []byte)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.channel.Goodbye(send)
}

// record gives the recorder a sample for each tick up to now.
func (b *Bot) record(now int64) {
	for b.tick < now {
		b.at = b.at.Add(b.mover.next(b))
		b.remember(b.tick+1, b.at)
		b.client.Record(float64(b.tick*move.TickMillis), b.at)
	}
}

// steer plays the ticks that have begun, and steers for the next. A bot that
// steers really is where it predicts.
func (b *Bot) steer(now, tick int64) {
	body, from := b.client.Body()
	for ; from <= tick; from++ {
		if body.Step(b.terrain, b.steered); from >= b.tick {
			b.remember(from+1, body.Position.Point())
		}
	}
	b.client.Steer(now, b.steered)
	body, from = b.client.Body()
	b.at, b.steered = body.Position.Point(), move.Vec{}
	if b.remember(max(from, b.tick), b.at); b.mover != nil {
		b.steered = b.mover.next(b).Vec()
	}
	b.client.Steer(now, b.steered)
}

func (b *Bot) remember(tick int64, at move.Point) {
	for b.tick = max(b.tick, tick-truthTicks); b.tick < tick-1; b.tick++ {
		b.truth[(b.tick+1)%truthTicks] = b.truth[b.tick%truthTicks]
	}
	b.truth[tick%truthTicks], b.tick = at, tick
}

// truthAt returns where the bot really was at a moment, if it remembers.
func (b *Bot) truthAt(millis float64) (move.Point, bool) {
	whole, part := math.Modf(millis / move.TickMillis)
	tick := int64(whole)
	if b.first == 0 || tick < b.first || tick >= b.tick || tick <= b.tick-truthTicks {
		return move.Point{}, false
	}
	from, to := b.truth[tick%truthTicks], b.truth[(tick+1)%truthTicks]
	return from.Add(to.Sub(from).Scale(part)), true
}
