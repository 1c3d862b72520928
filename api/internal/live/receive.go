package live

import (
	"bytes"
	"net/netip"
	"slices"

	"github.com/everacre/everacre/api/internal/shard"
	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/world/feed"
	"github.com/everacre/everacre/world/move"
)

const (
	// receiveLimit is how much of a client's stream may wait to be read. Beyond
	// it, the client must send it again, which holds a flood back without loss.
	receiveLimit = 2 * feed.MaxMessage

	// A client's messages are read at up to messagesPerTick, each counting once
	// more for every messageBytes in it, after a first messageBurst. No more than
	// that burst wait for one step.
	messagesPerTick = 5
	messageBurst    = 200
	messageBytes    = 2 << 10

	// maxMoves is how many of a client's inputs wait for one step. Further ones are
	// not acknowledged, so their legs come again.
	maxMoves = 100
)

// intake is what a session has passed on to the shard.
type intake struct {
	step            uint32 // the hub's count of steps when these were last reset:
	moves, messages int32

	ackEpoch  uint32
	ackTick   int64
	readUntil int64 // its allowance for messages is spent up to here
	isTalking bool
}

func (in *intake) renew(step uint32) {
	if in.step != step {
		in.step, in.moves, in.messages = step, 0, 0
	}
}

// Receive takes a datagram, which it overwrites. Nothing answers one that does
// not open.
func (h *Hub) Receive(now int64, from netip.AddrPort, datagram []byte) {
	s, p := h.sessions[wire.SessionOf(datagram)], &h.packet
	if s == nil || s.opener == nil {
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
		h.verify(now, s, from, p.Probe, len(datagram))
	}
	if ahead > 1 && s.state == playing {
		s.link.NoteLoss(now)
	}
	h.take(now, s, p)
}

// probeDatagram is the size of the one thing that an unproved address is sent,
// and only in answer to as many bytes.
var probeDatagram = len((&wire.Packet{Probe: make([]byte, wire.ProbeBytes)}).Append(nil)) + wire.ServerOverhead

// verify moves a session to a new address once that has sent a probe back. Another
// port of the host that has proved itself, as a NAT may give at any time, needs none.
func (h *Hub) verify(now int64, s *Session, from netip.AddrPort, probe []byte, size int) {
	switch {
	case from.Addr() == s.address.Addr(), from == s.probed && bytes.Equal(probe, s.probe):
		s.address, s.probed, s.probeDue = from, netip.AddrPort{}, false
		s.link.Rewind() // what was sent meanwhile went to the old address
		h.connect(now, s)
	case size >= probeDatagram:
		if from != s.probed {
			s.probed, s.probe = from, h.random(wire.ProbeBytes)
		}
		s.probeDue = true
	default:
		return
	}
	h.sendNow(s)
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

func (h *Hub) take(now int64, s *Session, p *wire.Packet) {
	switch {
	case s.state == ended:
		h.sendNow(s)
		return
	case p.Close != 0:
		h.end(now, s, wire.Left, "")
		return
	case s.state == admitted:
		return
	case s.state == crossing:
		s.link.Receive(now, p)
		h.sendNow(s)
		return
	}
	s.deadline = now + wire.Timeout
	s.link.Receive(now, p)
	h.reportIfCaughtUp(s)
	if s.link.Unsent() > bulkBytes {
		h.sendSoon(s) // its acknowledgement may have opened the window
	}
	if len(p.Rider) > 0 && s.state == playing {
		h.takeInput(now, s, p.Rider)
	}
	if len(p.Data) > 0 && !s.isTalking && h.readMessages(now, s) {
		s.isTalking, h.talking = true, append(h.talking, s)
	}
}

// takeInput passes a client's movement on, and acknowledges it without waiting for
// the step. If the world refuses it, a correction voids the acknowledgement.
func (h *Hub) takeInput(now int64, s *Session, rider []byte) {
	in, tick := &h.input, now/move.TickMillis
	if wire.ReadInput(rider, tick, in) != nil {
		h.end(now, s, wire.Violation, "")
		return
	}
	s.renew(h.steps)
	if s.moves >= maxMoves {
		return
	}
	s.moves++
	h.inputs.AddMove(s.character, tick, *in)
	if in.Epoch > s.ackEpoch || in.Epoch == s.ackEpoch && in.Complete > s.ackTick {
		s.ackEpoch, s.ackTick = in.Epoch, in.Complete
	}
	s.ackDue = s.ackDue || len(in.Legs) > 0
}

// readMessages passes on as many of a client's messages as it is allowed now, and
// reports whether more may be waiting.
func (h *Hub) readMessages(now int64, s *Session) (more bool) {
	if s.state != playing {
		return s.state == joining
	}
	s.renew(h.steps)
	allowed := now / move.TickMillis * messagesPerTick
	s.readUntil = max(s.readUntil, allowed-messageBurst)
	for s.readUntil < allowed && s.messages < messageBurst {
		op, body, err := s.link.ReadOp()
		if op == wire.OpMessage {
			err = h.takeMessage(s, body)
		}
		if err != nil {
			h.end(now, s, wire.Violation, "A message was malformed, or over 64 KiB.")
		}
		if op == 0 || err != nil {
			return false
		}
		cost := 1 + len(body)/messageBytes
		s.readUntil += int64(cost)
		s.messages += int32(cost)
	}
	return true
}

func (h *Hub) takeMessage(s *Session, body []byte) error {
	m, err := wire.ReadMessage(body)
	if err != nil || len(m.JSON) > feed.MaxMessage {
		return wire.ErrMalformed
	}
	h.inputs.Messages = append(h.inputs.Messages, shard.Message{Character: s.character, Message: m})
	return nil
}

// readHeldMessages goes on with the clients that had more than they were allowed.
func (h *Hub) readHeldMessages(now int64) {
	h.talking = slices.DeleteFunc(h.talking, func(s *Session) bool {
		s.isTalking = h.readMessages(now, s)
		return !s.isTalking
	})
}
