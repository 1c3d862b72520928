package live

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"slices"
	"sync"

	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/feed"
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

// networks counts the sessions of all hubs by where they come from.
type networks struct {
	mu       sync.Mutex
	sessions map[string]int
}

func (hs *Hubs) reserve(network string) error {
	hs.Stats.networks.mu.Lock()
	defer hs.Stats.networks.mu.Unlock()
	switch {
	case network != "" && hs.Stats.networks.sessions[network] >= MaxPerNetwork:
		return ErrCrowded
	case hs.Stats.Sessions.Load() >= MaxSessions:
		return ErrFull
	}
	if hs.Stats.networks.sessions == nil {
		hs.Stats.networks.sessions = map[string]int{}
	}
	hs.Stats.networks.sessions[network]++
	hs.Stats.Sessions.Add(1)
	return nil
}

func (hs *Hubs) release(network string) {
	hs.Stats.networks.mu.Lock()
	defer hs.Stats.networks.mu.Unlock()
	hs.Stats.networks.sessions[network]--
	if hs.Stats.networks.sessions[network] == 0 {
		delete(hs.Stats.networks.sessions, network)
	}
	hs.Stats.Sessions.Add(-1)
}

// Admit opens a session for a character, which joins the world once its client
// connects. Network names where the request came from, or is "" for no limit.
// The caller fills in the entry's addresses.
func (h *Hub) Admit(now int64, character world.ID, resume uint32, network string, features ...string) (wire.Entry, error) {
	if h.supplanted(character, resume) {
		return wire.Entry{}, ErrReplaced
	}
	entry := wire.Entry{
		Protocol: wire.Protocol, Ticket: hex.EncodeToString(h.random(16)),
		Keys: wire.Keys{Client: hex.EncodeToString(h.random(wire.KeyBytes)), Server: hex.EncodeToString(h.random(wire.KeyBytes))},
	}
	for entry.Session == 0 || entry.Session%h.count() != h.index || h.sessions[entry.Session] != nil {
		entry.Session = uint32(h.options.Slot)<<slotShift | binary.BigEndian.Uint32(h.random(4))%(1<<slotShift)
	}
	sealer, opener, err := wire.ServerEnd(entry.Keys)
	if err == nil {
		err = h.reserve(network)
	}
	if err != nil {
		return wire.Entry{}, err
	}
	if waiting := h.entries[character]; len(waiting) >= maxEntries {
		// It is forgotten soon, or entering over and over would fill the hub.
		oldest := waiting[0]
		h.end(now, oldest, wire.Replaced, "")
		oldest.deadline = now
	}
	s := &Session{
		id: entry.Session, resumes: resume, character: character, network: network, ticket: entry.Ticket,
		sealer: sealer, opener: opener, deadline: now + entryLife, features: feed.FeaturesNamed(features),
	}
	h.sessions[s.id], h.tickets[s.ticket] = s, s
	h.entries[character], h.all = append(h.entries[character], s), append(h.all, s)
	return entry, nil
}

// supplanted reports whether a character is played by someone other than the
// client that lost a session.
func (h *Hub) supplanted(character world.ID, lost uint32) bool {
	current := h.playing[character]
	return lost != 0 && current != nil && current.id != lost && current.resumes != lost
}

// Claim spends a ticket. Call Plug or Unplug next.
func (h *Hub) Claim(ticket string) (*Session, error) {
	s := h.tickets[ticket]
	if s == nil {
		return nil, ErrTicket
	}
	delete(h.tickets, ticket)
	s.sealer, s.opener = nil, nil
	return s, nil
}

// Plug connects a claimed session through a pipe, which takes the place of UDP.
func (h *Hub) Plug(now int64, s *Session, pipe Pipe) {
	s.pipe = pipe
	h.connect(now, s)
	h.sendNow(s)
}

// Unplug ends a session whose pipe has broken.
func (h *Hub) Unplug(now int64, s *Session) { h.end(now, s, wire.TimedOut, "") }

// Expel ends the sessions of a character, even those that have yet to connect.
func (h *Hub) Expel(now int64, character world.ID, reason string) {
	for _, s := range slices.Concat(h.entries[character], []*Session{h.playing[character]}) {
		if s != nil {
			h.end(now, s, wire.Kicked, reason)
		}
	}
}

func (h *Hub) stopWaiting(s *Session) {
	delete(h.tickets, s.ticket)
	h.entries[s.character] = slices.DeleteFunc(h.entries[s.character], func(other *Session) bool { return other == s })
	if len(h.entries[s.character]) == 0 {
		delete(h.entries, s.character)
	}
}
