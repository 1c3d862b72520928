package live

import (
	"net/netip"

	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/world/move"
)

// pace is how often datagrams go each way. One costs the same whatever it holds,
// so a fuller realm sends fewer.
type pace struct {
	players int   // from this many on,
	flush   int64 // a session is flushed every so many ticks,
	report  int64 // and a moving client reports as often
}

var paces = [...]pace{{0, 1, 2}, {150, 2, 5}, {1500, 4, 8}}

// maxBurst is the most packets that one session is sent in a tick.
const maxBurst = 16

// probeDatagram is the size of the one thing that an unproved address is sent,
// and only in answer to as many bytes.
var probeDatagram = len((&wire.Packet{Probe: make([]byte, wire.ProbeBytes)}).Append(nil)) + wire.ServerOverhead

func (h *Hub) setPace() {
	next, players := paces[0], len(h.playing)
	for _, p := range paces {
		// The margin keeps the pace steady while players come and go.
		if players >= p.players || p.players <= h.pace.players && players >= p.players*4/5 {
			next = p
		}
	}
	if next == h.pace {
		return
	}
	h.pace = next
	for _, s := range h.all {
		if s.state == playing && s.report != 0 {
			h.frame = h.appendPace(h.frame[:0], s)
			h.write(s, h.frame)
		}
	}
}

func (h *Hub) appendPace(ops []byte, s *Session) []byte {
	s.report, s.link.AckWait = h.pace.report, h.pace.report*move.TickMillis
	return wire.AppendNumber(ops, wire.OpPace, uint64(s.report))
}

// Batch is packets that wait to be sealed and sent, on any goroutine.
type Batch struct {
	packets []byte
	parcels []parcel
	sealed  []byte
}

type parcel struct {
	sealer *wire.Sealer
	to     netip.AddrPort
	end    int
}

// Empty reports whether the batch holds nothing.
func (b *Batch) Empty() bool { return len(b.parcels) == 0 }

// Seal passes each datagram to send, which must not keep it, and empties the batch.
func (b *Batch) Seal(send func(to netip.AddrPort, datagram []byte)) {
	start := 0
	for _, p := range b.parcels {
		b.sealed = p.sealer.Seal(b.sealed[:0], b.packets[start:p.end])
		send(p.to, b.sealed)
		start = p.end
	}
	b.packets, b.parcels = b.packets[:0], emptied(b.parcels)
}

// Flush sends what is due to pipes, and puts what is due over UDP into batches.
// A session always uses the same place in that list, so the places can be sealed
// in parallel. A nil batch says that its sender is behind: those sessions wait.
func (h *Hub) Flush(now int64, batches []*Batch) {
	var sent tally
	urgent := h.urgent
	h.urgent, h.spare = h.spare[:0], urgent
	for _, s := range urgent {
		s.isUrgent = false
	}
	for _, s := range urgent {
		h.flush(now, s, batches, &sent)
	}
	clear(urgent)
	for i := h.turn % int(h.pace.flush); i < len(h.all); i += int(h.pace.flush) {
		if s := h.all[i]; s.state == playing && !s.isUrgent {
			h.flush(now, s, batches, &sent)
		}
	}
	h.turn++
	h.Stats.PacketsOut.Add(sent.packets)
	h.Stats.BytesOut.Add(sent.bytes)
	h.Stats.Resends.Add(sent.resends)
}

type tally struct{ packets, bytes, resends uint64 }

func (h *Hub) flush(now int64, s *Session, batches []*Batch, sent *tally) {
	batch := batches[s.id%uint32(len(batches))]
	if batch == nil && s.pipe == nil {
		h.hurry(s)
		return
	}
	send := func(to netip.AddrPort, p *wire.Packet) {
		sent.packets++
		if s.pipe != nil {
			h.frame = p.Append(h.frame[:0])
			s.pipe.Send(h.frame)
			sent.bytes += uint64(len(h.frame))
			return
		}
		before := len(batch.packets)
		batch.packets = p.Append(batch.packets)
		batch.parcels = append(batch.parcels, parcel{s.sealer, to, len(batch.packets)})
		sent.bytes += uint64(len(batch.packets) - before + wire.ServerOverhead)
	}
	if s.probeDue {
		s.probeDue = false
		send(s.probed, &wire.Packet{Probe: s.probe})
	}
	switch {
	case s.state == ended && s.pipe != nil:
		send(s.address, &s.goodbye)
		s.pipe.Close()
	case s.state == ended && s.address.IsValid():
		send(s.address, &s.goodbye)
	case s.state == playing && s.report != 0:
		resent, n := s.link.Resent, 0
		for ; n < maxBurst && (s.link.Due(now) || s.ackDue); n++ {
			h.rider = h.rider[:0]
			if s.ackDue {
				h.rider, s.ackDue = wire.AppendInputAck(h.rider, s.ackEpoch, s.ackTick), false
			}
			s.link.Next(now, &h.packet, h.rider)
			send(s.address, &h.packet)
		}
		if n == maxBurst {
			h.hurry(s)
		}
		sent.resends += s.link.Resent - resent
	}
}
