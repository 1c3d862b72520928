package wire

const (
	// lossMemory is how long a link counts as lossy after a missed datagram.
	lossMemory = 20_000

	// lossyAckWait replaces AckWait on a lossy link.
	lossyAckWait = 100

	// ackBytes of unacknowledged data are acknowledged at once.
	ackBytes = 6 << 10

	// flushSlack allows for a server that sends only every few ticks.
	flushSlack = 250

	// pollSlack keeps a wait from missing its poll by a millisecond.
	pollSlack = 10
)

// Link is one end of a session. It turns packets, which may be lost, doubled or
// reordered, into one reliable stream of operations each way.
type Link struct {
	out outbox
	in  inbox

	// AckWait is how long an acknowledgement waits for a packet to ride on.
	AckWait int64
	// Resent counts the packets whose data had been sent before.
	Resent uint64

	heardAt, sentAt int64
	peerTime        uint16
	heard           bool
	roundTrip       int64
	missedUntil     int64
	peerLossy       bool

	unacked      int   // bytes received since the last packet sent
	unackedSince int64 // when the first of them came
}

// NewLink returns a link that holds at most receiveLimit unread bytes.
func NewLink(now int64, receiveLimit int) Link {
	return Link{
		out: outbox{window: firstWindow}, in: inbox{limit: receiveLimit},
		heardAt: now, sentAt: now - KeepAlive, missedUntil: now, roundTrip: 100,
	}
}

// Write queues whole operations. The caller bounds Backlog.
func (l *Link) Write(ops []byte) { l.out.write(ops) }

// Share is Write without a copy, for operations that are never written to again.
func (l *Link) Share(ops []byte) { l.out.share(ops) }

// Backlog returns how many written bytes are not yet acknowledged.
func (l *Link) Backlog() int { return l.out.length }

// Unsent returns how many of those have yet to be sent.
func (l *Link) Unsent() int { return int(l.out.end() - l.out.sent) }

// Rewind has all that is not acknowledged sent again, since it went astray.
func (l *Link) Rewind() { l.out.rewind() }

// ReadOp returns the next whole operation, whose body is valid until the next
// Receive. Op is 0 when there is none yet.
func (l *Link) ReadOp() (op Op, body []byte, err error) { return l.in.readOp() }

// RoundTrip returns the smoothed time for a round trip.
func (l *Link) RoundTrip() int64 { return l.roundTrip }

// Silence returns how long ago the other end was last heard.
func (l *Link) Silence(now int64) int64 { return now - l.heardAt }

// Waited reports whether about that long has passed since the last packet sent.
func (l *Link) Waited(now, wait int64) bool { return now-l.sentAt >= wait-pollSlack }

// NoteLoss records that a datagram from the other end went missing.
func (l *Link) NoteLoss(now int64) { l.missedUntil = now + lossMemory }

// Lossy reports whether either end has missed datagrams lately.
func (l *Link) Lossy(now int64) bool { return l.peerLossy || now < l.missedUntil }

// RetryWait returns how long to wait for an acknowledgement.
func (l *Link) RetryWait(now int64) int64 { return l.roundTrip*3/2 + l.ackWait(now) + flushSlack }

func (l *Link) ackWait(now int64) int64 {
	if l.Lossy(now) {
		return min(l.AckWait, lossyAckWait)
	}
	return l.AckWait
}

// Receive takes a packet. It returns the round trip that the packet measures,
// or -1.
func (l *Link) Receive(now int64, p *Packet) (roundTrip int64) {
	l.heardAt, l.heard, l.peerTime, l.peerLossy = now, true, p.Time, p.Lossy
	roundTrip = -1
	if sample := int64(int16(uint16(now) - p.Echo)); p.HasEcho && sample < Timeout {
		roundTrip = max(sample, 0) // clocks that run apart can make it negative
		l.roundTrip += (roundTrip - l.roundTrip) / 4
	}
	l.out.acknowledge(now, Expand(p.Ack, offsetBits, l.out.acked), p.Gaps, l.roundTrip)
	if len(p.Data) > 0 {
		if l.unacked == 0 {
			l.unackedSince = now
		}
		l.unacked += len(p.Data)
		l.in.add(Expand(p.Offset, offsetBits, l.in.next), p.Data)
	}
	return roundTrip
}

// Due reports whether the link needs a packet sent now.
func (l *Link) Due(now int64) bool {
	if l.out.checkTimeout(now, l.RetryWait(now)); l.Lossy(now) {
		l.out.nudge(now, l.roundTrip+lossyAckWait)
	}
	if l.out.due(now, l.Lossy(now)) || l.Waited(now, KeepAlive) {
		return true
	}
	return l.unacked > 0 && (l.unacked >= ackBytes || len(l.in.early) > 0 || now-l.unackedSince >= l.ackWait(now)-pollSlack)
}

// Next replaces p with the next packet to send, which points into the link
// until the next Write or Receive.
func (l *Link) Next(now int64, p *Packet, rider []byte) {
	*p = Packet{
		Time: uint16(now), Echo: l.peerTime + uint16(now-l.heardAt), HasEcho: l.heard,
		Lossy: now < l.missedUntil, Ack: uint32(l.in.next), Gaps: l.in.gaps(p.Gaps[:0]), Rider: rider,
	}
	highest := l.out.highest
	span := l.out.next(now, int64(MaxPacket-maxHeader-len(rider)), l.Lossy(now))
	if span.End > span.Start {
		p.Offset, p.Data = uint32(span.Start), l.out.bytes(span)
		if span.Start < highest {
			l.Resent++
		}
	}
	l.sentAt, l.unacked = now, 0
}
