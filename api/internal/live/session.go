package live

import (
	"bytes"
	"net/netip"
	"slices"
	"strings"

	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/feed"
	"github.com/everacre/everacre/world/move"
)

const (
	// receiveLimit is how much of a client's stream may wait to be read. Beyond
	// it, the client must send it again, which holds a flood back without loss.
	receiveLimit = 2 * feed.MaxMessage

	// A client's messages are read at up to messagesPerTick, each counting once
	// more for every messageBytes in it, after a first messageBurst.
	messagesPerTick = 5
	messageBurst    = 200
	messageBytes    = 2 << 10

	maxCloseText = 500
)

type state uint8

const (
	admitted state = iota // its client has not shown that it receives
	joining
	playing
	ended // and kept a while, to tell a client that missed it
)

// Pipe is a connection that carries whole packets, unsealed. Neither method may
// block, and Send must not keep the packet.
type Pipe interface {
	Send(packet []byte)
	Close()
}

// Session is one client's connection to one character.
type Session struct {
	id, resumes     uint32
	character       world.ID
	network, ticket string
	state           state
	deadline        int64

	sealer  *wire.Sealer // used only by whoever seals its batches
	opener  *wire.Opener
	address netip.AddrPort // that has proved that it receives
	pipe    Pipe           // in place of those three

	probe    []byte
	probed   netip.AddrPort
	probeDue bool

	goodbye   wire.Packet
	ackDue    bool
	ackEpoch  uint32
	ackTick   int64
	isUrgent  bool
	isTalking bool
	readUntil int64 // its allowance for messages is spent up to here

	stream
}

// Receive takes a datagram, which it overwrites. Nothing answers one that does
// not open.
func (h *Hub) Receive(now int64, from netip.AddrPort, datagram []byte) {
	s, p := h.sessions[wire.SessionOf(datagram)], &h.packet
	if s == nil || s.pipe != nil {
		h.Stats.Refused.Add(1)
		return
	}
	packet, ahead, ok := s.opener.Open(datagram)
	if !ok || p.Read(packet) != nil {
		h.Stats.Refused.Add(1)
		return
	}
	h.Stats.PacketsIn.Add(1)
	h.Stats.BytesIn.Add(uint64(len(datagram)))
	if from != s.address && ahead > 0 {
		if from == s.probed && bytes.Equal(p.Probe, s.probe) {
			s.address, s.probed = from, netip.AddrPort{}
			h.connect(now, s)
		} else if len(datagram) >= probeDatagram {
			if from != s.probed {
				s.probed, s.probe = from, h.random(wire.ProbeBytes)
			}
			s.probeDue = true
			h.hurry(s)
		}
	}
	if ahead > 1 && s.state == playing {
		s.link.NoteLoss(now)
	}
	h.take(now, s, p)
}

// Claim spends a ticket on a pipe, which takes the place of UDP for its session.
func (h *Hub) Claim(now int64, ticket string, pipe Pipe) (*Session, error) {
	s := h.tickets[ticket]
	if s == nil {
		return nil, ErrTicket
	}
	s.pipe = pipe
	h.connect(now, s)
	return s, nil
}

// ReceivePiped takes a packet from a session's pipe.
func (h *Hub) ReceivePiped(now int64, s *Session, packet []byte) {
	h.Stats.PacketsIn.Add(1)
	h.Stats.BytesIn.Add(uint64(len(packet)))
	if h.packet.Read(packet) != nil {
		h.end(now, s, wire.Violation, "")
		return
	}
	h.take(now, s, &h.packet)
}

// Unplug ends a session whose pipe has broken.
func (h *Hub) Unplug(now int64, s *Session) { h.end(now, s, wire.TimedOut, "") }

func (h *Hub) connect(now int64, s *Session) {
	if s.state == admitted {
		h.stopWaiting(s)
		s.state, s.link, s.deadline = joining, wire.NewLink(now, receiveLimit), now+wire.Timeout
		h.joining = append(h.joining, s)
	}
}

func (h *Hub) stopWaiting(s *Session) {
	delete(h.tickets, s.ticket)
	h.entries[s.character] = slices.DeleteFunc(h.entries[s.character], func(other *Session) bool { return other == s })
	if len(h.entries[s.character]) == 0 {
		delete(h.entries, s.character)
	}
}

func (h *Hub) take(now int64, s *Session, p *wire.Packet) {
	switch {
	case s.state == ended:
		h.hurry(s)
		return
	case p.Close != 0:
		h.end(now, s, wire.Left, "")
		return
	case s.state == admitted:
		return
	}
	s.deadline = now + wire.Timeout
	s.link.Receive(now, p)
	if len(p.Data) > 0 && !s.isTalking {
		s.isTalking, h.talking = true, append(h.talking, s)
	}
	if len(p.Rider) > 0 && s.state == playing {
		tick := now / move.TickMillis
		if wire.ReadInput(p.Rider, tick, &h.input) != nil {
			h.end(now, s, wire.Violation, "")
			return
		}
		s.ackEpoch, s.ackTick = h.world.Input(tick, s.character, &h.input)
		s.ackDue = s.ackDue || len(h.input.Legs) > 0
	}
}

// readMessages passes to the world as many of each client's messages as it is
// allowed in this tick.
func (h *Hub) readMessages() {
	h.talking = slices.DeleteFunc(h.talking, func(s *Session) bool {
		if h.playing[s.character] != s {
			s.isTalking = s.state == joining
			return !s.isTalking
		}
		allowed := h.tick * messagesPerTick
		for s.readUntil = max(s.readUntil, allowed-messageBurst); s.readUntil < allowed; {
			op, body, err := s.link.ReadOp()
			if op == wire.OpMessage {
				var m feed.Message
				if m, err = wire.ReadMessage(body); err == nil && len(m.JSON) <= feed.MaxMessage {
					h.world.Deliver(s.character, m)
				} else {
					err = wire.ErrMalformed
				}
			}
			if err != nil {
				h.end(h.tick*move.TickMillis, s, wire.Violation, "A message was malformed, or over 64 KiB.")
			}
			if op == 0 || err != nil {
				s.isTalking = false
				break
			}
			s.readUntil += 1 + int64(len(body)/messageBytes)
		}
		return !s.isTalking
	})
}

// end closes a session. Its character leaves after this tick.
func (h *Hub) end(now int64, s *Session, reason wire.Reason, text string) {
	if s.state == ended {
		return
	}
	if s.state == admitted {
		h.stopWaiting(s)
	}
	if h.networks[s.network]--; h.networks[s.network] == 0 {
		delete(h.networks, s.network)
	}
	h.Stats.Sessions.Add(-1)
	if reason == wire.Violation || reason == wire.TooSlow {
		h.log.Warn("dropped a player", "character", s.character, "too_slow", reason == wire.TooSlow)
	}
	s.state, s.deadline = ended, now+wire.Timeout
	s.goodbye = wire.Packet{Close: reason, Data: []byte(strings.ToValidUTF8(text[:min(len(text), maxCloseText)], ""))}
	h.ending = append(h.ending, s)
	h.hurry(s)
}

// hurry has a session flushed in this tick, whatever the pace.
func (h *Hub) hurry(s *Session) {
	if !s.isUrgent {
		s.isUrgent, h.urgent = true, append(h.urgent, s)
	}
}
