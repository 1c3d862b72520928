// Package live keeps players' sessions. It opens and acknowledges their packets,
// hands what those say to a shard, and sends the shard's frames out. None of that
// waits for a step, so a slow hook delays the world and never the channel.
//
// A Hub performs no I/O and reads no clock, so UDP, WebSocket and simulated
// networks all drive the same code. Times are milliseconds of the server's clock.
package live

import (
	"cmp"
	"crypto/rand"
	"io"
	"log/slog"
	"slices"
	"sync/atomic"

	"github.com/everacre/everacre/api/internal/shard"
	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/feed"
)

// Totals are the running totals of all the hubs in a process. Any goroutine may read them.
type Totals struct {
	networks networks

	Sessions                 atomic.Int64
	BytesIn, BytesOut        atomic.Uint64
	PacketsIn, PacketsOut    atomic.Uint64
	Resends, Refused         atomic.Uint64
	Expired, MissedBroadcast atomic.Uint64
}

// Options describe a realm's hubs.
type Options struct {
	Hubs     int // 1 or more
	SendRate int // a second, up to 20; with 0 it falls as the realm fills
	Log      *slog.Logger
	Slot     int     // tells this shard's sessions from the others' on one socket
	Totals   *Totals // may be nil

	// Random makes ids, keys and tickets. Only simulations give one.
	Random io.Reader
}

// Hubs share out a shard's sessions, so that several goroutines can serve them.
// The sessions of a character are all in one hub.
type Hubs struct {
	Stats *Totals
	List  []*Hub

	options Options
}

// Hub is a share of the sessions. One goroutine may use it at a time.
type Hub struct {
	*Hubs
	index uint32 // its sessions' ids and seats leave this remainder

	sessions  map[uint32]*Session
	tickets   map[string]*Session
	entries   map[world.ID][]*Session
	playing   map[world.ID]*Session
	all       []*Session
	crossing  int
	expiresAt int64

	seated    []*Session // by seat, counting this hub's alone
	freeSeats []shard.Seat

	inputs  *shard.Inputs
	steps   uint32 // counts the frames that have come
	talking []*Session

	streams
	schedule

	packet                 wire.Packet
	input                  feed.Input
	rider, plain, datagram []byte
}

// NewHubs returns hubs with no sessions.
func NewHubs(o Options) *Hubs {
	if o.Random == nil {
		o.Random = rand.Reader
	}
	hubs := &Hubs{options: o, Stats: cmp.Or(o.Totals, &Totals{})}
	for i := range o.Hubs {
		h := &Hub{
			Hubs: hubs, index: uint32(i), inputs: shard.NewInputs(),
			sessions: map[uint32]*Session{}, tickets: map[string]*Session{},
			entries: map[world.ID][]*Session{}, playing: map[world.ID]*Session{},
		}
		h.pace = paces[0]
		hubs.List = append(hubs.List, h)
	}
	return hubs
}

func (hs *Hubs) count() uint32 { return uint32(len(hs.List)) }

// OfCharacter returns the index of the hub that has a character's sessions.
func (hs *Hubs) OfCharacter(id world.ID) int {
	// Ids are scattered first, since a game may spawn as many items as there are
	// hubs for each character.
	const golden = 0x9e3779b97f4a7c15
	return int(uint32(uint64(id)*golden>>32) % hs.count())
}

// MaxShards is how many slots there are. A session's id has its slot in the high bits.
const (
	MaxShards = 64
	slotShift = 26
)

// SlotOf returns the slot of the shard that has a session.
func SlotOf(session uint32) int { return int(session >> slotShift) }

// Playing counts the sessions that have a seat, or are still being sent what came before a crossing.
func (h *Hub) Playing() int { return len(h.playing) + h.crossing }

// OfDatagram returns the index of the hub that can open a datagram.
func (hs *Hubs) OfDatagram(datagram []byte) int { return int(wire.SessionOf(datagram) % hs.count()) }

// Inputs returns what the sessions have for the shard since the last call, or nil.
func (h *Hub) Inputs() *shard.Inputs {
	if h.inputs.Empty() {
		return nil
	}
	inputs := h.inputs
	h.inputs = shard.NewInputs()
	return inputs
}

// Stop ends every session. Flush next, and give the shard the last Inputs.
func (h *Hub) Stop(now int64) {
	for _, s := range h.all {
		h.end(now, s, wire.Stopping, "")
	}
}

// expire ends the sessions that have gone silent, and forgets those that ended.
func (h *Hub) expire(now int64) {
	h.expiresAt = (now/1000 + 1) * 1000
	h.all = slices.DeleteFunc(h.all, func(s *Session) bool {
		switch {
		case now < s.deadline:
		case s.state != ended:
			h.Stats.Expired.Add(1)
			h.end(now, s, wire.TimedOut, "")
		default:
			delete(h.sessions, s.id)
			return true
		}
		return false
	})
}

func (h *Hub) random(n int) []byte {
	b := make([]byte, n)
	if _, err := io.ReadFull(h.options.Random, b); err != nil {
		panic(err)
	}
	return b
}

func emptied[T any](list []T) []T {
	clear(list)
	return list[:0]
}
