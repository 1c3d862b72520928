// Package live connects a world to its players: it keeps their sessions, and
// fans each tick's zone frames out to them.
//
// A Hub performs no I/O and reads no clock, so UDP, WebSocket and simulated
// networks all drive the same code. Times are milliseconds of the server's clock.
package live

import (
	"crypto/rand"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io"
	"log/slog"
	"slices"
	"sync/atomic"

	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/feed"
	"github.com/everacre/everacre/world/move"
)

const (
	// entryLife is how long a session waits for its client to connect.
	entryLife = 30_000

	// maxEntries is how many sessions may wait for one character. A further one
	// replaces the oldest.
	maxEntries = 4

	// MaxPerNetwork is how many sessions may come from one network address.
	MaxPerNetwork = 500

	// MaxSessions is how many sessions a realm has at most.
	MaxSessions = 100_000
)

// Why a character cannot be entered.
var (
	ErrReplaced = errors.New("this character is now played in another session")
	ErrCrowded  = errors.New("too many sessions come from this address")
	ErrFull     = errors.New("the realm is full")
	ErrTicket   = errors.New("this ticket is unknown, expired or used; enter the character again")
)

// Stats are a hub's running totals. Any goroutine may read them.
type Stats struct {
	Players, Sessions            atomic.Int64
	BytesIn, BytesOut            atomic.Uint64
	PacketsIn, PacketsOut        atomic.Uint64
	Resends, Refused             atomic.Uint64
	Corrections, Resets, Expired atomic.Uint64
}

// Hub holds a world's sessions. One goroutine may use the two at a time.
type Hub struct {
	Stats Stats

	// Random makes ids, keys and tickets. Only simulations replace it.
	Random io.Reader

	world *world.World
	log   *slog.Logger
	tick  int64
	pace  pace
	turn  int // counts flushes

	sessions map[uint32]*Session
	tickets  map[string]*Session
	entries  map[world.ID][]*Session
	playing  map[world.ID]*Session
	networks map[string]int

	all                      []*Session
	joining, ending, talking []*Session
	urgent, spare, stale     []*Session

	fanout
	packet wire.Packet
	input  feed.Input
	rider  []byte
}

// NewHub returns a hub with no sessions.
func NewHub(w *world.World, log *slog.Logger) *Hub {
	return &Hub{
		Random: rand.Reader, world: w, log: log, pace: paces[0],
		sessions: map[uint32]*Session{}, tickets: map[string]*Session{}, entries: map[world.ID][]*Session{},
		playing: map[world.ID]*Session{}, networks: map[string]int{}, fanout: fanout{zones: map[feed.Zone]*zone{}},
	}
}

func (h *Hub) random(n int) []byte {
	b := make([]byte, n)
	if _, err := io.ReadFull(h.Random, b); err != nil {
		panic(err)
	}
	return b
}

// Admit opens a session for a character, which joins the world once its client
// connects. Network names where the request came from, or is "" for no limit.
// The caller fills in the entry's addresses.
func (h *Hub) Admit(now int64, character world.ID, resume uint32, network string) (wire.Entry, error) {
	switch {
	case h.supplanted(character, resume):
		return wire.Entry{}, ErrReplaced
	case network != "" && h.networks[network] >= MaxPerNetwork:
		return wire.Entry{}, ErrCrowded
	case h.Stats.Sessions.Load() >= MaxSessions:
		return wire.Entry{}, ErrFull
	}
	if waiting := h.entries[character]; len(waiting) >= maxEntries {
		// It is forgotten soon, or entering over and over would fill the hub.
		oldest := waiting[0]
		h.end(now, oldest, wire.Replaced, "")
		oldest.deadline = now
	}
	entry := wire.Entry{
		Protocol: wire.Protocol, Ticket: hex.EncodeToString(h.random(16)),
		Keys: wire.Keys{Client: hex.EncodeToString(h.random(wire.KeyBytes)), Server: hex.EncodeToString(h.random(wire.KeyBytes))},
	}
	for entry.Session == 0 || h.sessions[entry.Session] != nil {
		entry.Session = binary.BigEndian.Uint32(h.random(4))
	}
	sealer, opener, err := wire.ServerEnd(entry.Keys)
	if err != nil {
		return wire.Entry{}, err
	}
	s := &Session{
		id: entry.Session, resumes: resume, character: character, network: network, ticket: entry.Ticket,
		sealer: sealer, opener: opener, deadline: now + entryLife,
	}
	h.sessions[s.id], h.tickets[s.ticket] = s, s
	h.entries[character], h.all = append(h.entries[character], s), append(h.all, s)
	h.networks[network]++
	h.Stats.Sessions.Add(1)
	return entry, nil
}

// supplanted reports whether a character is played by someone other than the
// client that lost a session.
func (h *Hub) supplanted(character world.ID, lost uint32) bool {
	current := h.playing[character]
	return lost != 0 && current != nil && current.id != lost && current.resumes != lost
}

// Tick runs the world's tick for a moment, and queues what it says for each
// session. Call Flush next.
func (h *Hub) Tick(now int64) {
	tick := now / move.TickMillis
	second := tick/20 != h.tick/20
	h.tick = tick
	h.readMessages()
	h.world.Tick(tick, func(t *feed.Tick) { h.publish(now, t) })
	if second {
		h.expire(now)
	}
	h.seat(now)
}

// Stop ends every session, after a last tick for what they have sent. Call Flush
// next.
func (h *Hub) Stop(now int64) {
	h.Tick(now)
	for _, s := range h.all {
		h.end(now, s, wire.Stopping, "")
	}
	h.seat(now)
}

// Expel ends the sessions of a character, even those that have yet to connect.
func (h *Hub) Expel(now int64, character world.ID, reason string) {
	for _, s := range slices.Concat(h.entries[character], h.joining, []*Session{h.playing[character]}) {
		if s != nil && s.character == character {
			h.end(now, s, wire.Kicked, reason)
		}
	}
}

// seat takes characters offline and brings others online. A takeover does both
// between the same two ticks, so nobody sees the character blink.
func (h *Hub) seat(now int64) {
	for _, s := range h.ending {
		h.unseat(s)
	}
	for _, s := range h.joining {
		if h.supplanted(s.character, s.resumes) {
			h.end(now, s, wire.Replaced, "")
		}
		if s.state != joining {
			continue
		}
		if old := h.playing[s.character]; old != nil {
			h.end(now, old, wire.Replaced, "")
			h.unseat(old)
		}
		if err := h.world.Join(s.character); err != nil {
			h.end(now, s, wire.Kicked, "This character cannot be played: "+err.Error())
			continue
		}
		s.state, h.playing[s.character] = playing, s
	}
	h.ending, h.joining = emptied(h.ending), emptied(h.joining)
	h.Stats.Players.Store(int64(len(h.playing)))
}

func (h *Hub) unseat(s *Session) {
	if h.playing[s.character] == s {
		delete(h.playing, s.character)
		h.subscribe(s, feed.View{})
		h.world.Leave(s.character)
		s.link = wire.Link{}
	}
}

// expire ends the sessions that have gone silent, and forgets those that ended.
func (h *Hub) expire(now int64) {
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

func emptied[T any](list []T) []T {
	clear(list)
	return list[:0]
}
