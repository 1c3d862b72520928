package live

import (
	"net/netip"
	"strings"

	"github.com/everacre/everacre/api/internal/shard"
	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/feed"
)

const maxCloseText = 500

type state uint8

const (
	admitted state = iota // its client has not shown that it receives
	joining               // the shard has yet to give its first state
	playing
	crossing // its character is elsewhere, and its client has yet to take the last of its stream
	ended    // and kept a while, to tell a client that missed it
)

// Pipe is a connection that carries whole packets, unsealed. No method may block.
type Pipe interface {
	// Send must not keep the packet, and may hold it back until Flush.
	Send(packet []byte)
	Flush()
	Close()
}

// Session is one client's connection to one character.
type Session struct {
	// What each frame touches comes first, to share a cache line with the link's head.
	state state
	stream
	link wire.Link

	turns
	intake
	character world.ID
	deadline  int64

	sealer  *wire.Sealer
	opener  *wire.Opener
	address netip.AddrPort // that has proved that it receives
	pipe    Pipe           // in place of those three

	id, resumes     uint32
	seat            shard.Seat
	features        feed.Features
	network, ticket string
	revoked         func() bool // may be nil

	probe   []byte
	probed  netip.AddrPort
	goodbye *wire.Packet
}

// connect seats a session's character, and takes it from any session that has it.
func (h *Hub) connect(now int64, s *Session) {
	if s.state != admitted {
		return
	}
	if h.supplanted(s.character, s.resumes) {
		h.end(now, s, wire.Replaced, "")
		return
	}
	if old := h.playing[s.character]; old != nil {
		h.end(now, old, wire.Replaced, "")
	}
	h.stopWaiting(s)
	s.state, s.link, s.deadline = joining, wire.NewLink(now, receiveLimit), now+wire.Timeout
	s.seat = h.takeSeat()
	h.seated[uint32(s.seat)/h.count()], h.playing[s.character] = s, s
	h.inputs.Seatings = append(h.inputs.Seatings, shard.Seating{Seat: s.seat, Character: s.character, Features: s.features})
}

func (h *Hub) takeSeat() shard.Seat {
	if last := len(h.freeSeats) - 1; last >= 0 {
		seat := h.freeSeats[last]
		h.freeSeats = h.freeSeats[:last]
		return seat
	}
	h.seated = append(h.seated, nil)
	return shard.Seat(uint32(len(h.seated)-1)*h.count() + h.index)
}

func (h *Hub) owns(seat shard.Seat) bool { return uint32(seat)%h.count() == h.index }

// at returns the session at a seat, or nil if it has ended or is another hub's.
func (h *Hub) at(seat shard.Seat) *Session {
	if !h.owns(seat) {
		return nil
	}
	return h.seated[uint32(seat)/h.count()]
}

func (h *Hub) unseat(s *Session) {
	delete(h.playing, s.character)
	h.seated[uint32(s.seat)/h.count()] = nil
	h.inputs.Seatings = append(h.inputs.Seatings, shard.Seating{Seat: s.seat})
}

// cross has a session end once its client has all that was written to it.
func (h *Hub) cross(now int64, s *Session) {
	if s.state != playing {
		h.end(now, s, wire.Stopping, "")
		return
	}
	h.unseat(s)
	s.state = crossing
	h.crossing++
	h.sendNow(s)
}

// end closes a session. Its character leaves after the next tick.
func (h *Hub) end(now int64, s *Session, reason wire.Reason, text string) {
	switch s.state {
	case ended:
		return
	case admitted:
		h.stopWaiting(s)
	case crossing:
		h.crossing--
	default:
		h.unseat(s)
	}
	h.release(s.network)
	if reason == wire.Violation || reason == wire.TooSlow {
		h.options.Log.Warn("dropped a player", "character", s.character, "too_slow", reason == wire.TooSlow)
	}
	s.state, s.deadline, s.link = ended, now+wire.Timeout, wire.Link{}
	s.goodbye = &wire.Packet{Close: reason, Data: []byte(strings.ToValidUTF8(text[:min(len(text), maxCloseText)], ""))}
	h.sendNow(s)
}
