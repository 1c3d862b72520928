package live

import (
	"net/netip"

	"github.com/everacre/everacre/api/internal/wire"
)

const (
	// maxBurst is the most packets that one session is sent in a turn.
	maxBurst = 16

	// bulkBytes that wait to be sent do not wait for the pace too.
	bulkBytes = maxBurst * wire.MaxPacket

	// flushPackets ends one Flush, so that the caller can empty its socket.
	flushPackets = 256
)

// Send sends a datagram, and must not keep it.
type Send func(to netip.AddrPort, datagram []byte)

type tally struct{ packets, bytes, resends uint64 }

// Flush sends some of what is due, and reports whether more is. Call it after
// Deliver, and at each NextPoll.
func (h *Hub) Flush(now int64, send Send) (more bool) {
	if now >= h.expiresAt {
		h.expire(now)
	}
	if now-h.turnedAt >= lateTurn {
		h.beginTurn(now)
	}
	var sent tally
	for ; h.sent < len(h.due) && sent.packets < flushPackets; h.sent++ {
		s := h.due[h.sent]
		s.isDue, h.due[h.sent] = false, nil
		h.flush(now, s, send, &sent)
	}
	h.Stats.PacketsOut.Add(sent.packets)
	h.Stats.BytesOut.Add(sent.bytes)
	h.Stats.Resends.Add(sent.resends)
	return h.sent < len(h.due)
}

func (h *Hub) flush(now int64, s *Session, send Send, sent *tally) {
	emit := func(to netip.AddrPort, p *wire.Packet) {
		sent.packets++
		h.plain = p.Append(h.plain[:0])
		if s.pipe != nil {
			s.pipe.Send(h.plain)
			sent.bytes += uint64(len(h.plain))
			return
		}
		h.datagram = s.sealer.Seal(h.datagram[:0], h.plain)
		send(to, h.datagram)
		sent.bytes += uint64(len(h.datagram))
	}
	if s.probeDue && s.sealer != nil {
		emit(s.probed, &wire.Packet{Probe: s.probe})
	}
	s.probeDue = false
	switch {
	case s.state == ended && s.pipe != nil:
		emit(s.address, s.goodbye)
		s.pipe.Close()
		s.pipe = nil
	case s.state == ended && s.address.IsValid():
		emit(s.address, s.goodbye)
	case s.state == playing || s.state == crossing:
		resent, n := s.link.Resent, 0
		for ; n < maxBurst && (s.link.Due(now) || s.ackDue); n++ {
			h.rider = h.rider[:0]
			if s.ackDue {
				h.rider, s.ackDue = wire.AppendInputAck(h.rider, s.ackEpoch, s.ackTick), false
			}
			s.link.Next(now, &h.packet, h.rider)
			emit(s.address, &h.packet)
		}
		if n == maxBurst {
			h.sendSoon(s)
		}
		if n > 0 && s.pipe != nil {
			s.pipe.Flush()
		}
		sent.resends += s.link.Resent - resent
		if s.state == crossing {
			h.finishCrossing(now, s)
		}
	}
}

// finishCrossing tells a client to enter again, unless it may still lack something.
func (h *Hub) finishCrossing(now int64, s *Session) {
	if s.link.Backlog() == 0 || s.pipe != nil && s.link.Unsent() == 0 {
		h.end(now, s, wire.Stopping, "")
	} else {
		h.sendSoon(s)
	}
}
