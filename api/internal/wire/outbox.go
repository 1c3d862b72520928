package wire

// The window is how many bytes may be on their way. It paces a slow client.
const (
	leastWindow = 4 << 10
	firstWindow = 24 << 10
	mostWindow  = 256 << 10

	// nudgeBytes fit in one packet.
	nudgeBytes = 1000
)

// outbox is the sending side of a stream. Offsets count from its first byte.
type outbox struct {
	rope // from the byte at acked

	acked, sent, highest int64
	window               int64

	holes      []Span // that the other end reported
	repairedAt int64
	repairedTo int64 // how far that repair has come

	// repeat is where the last packet's new data began. A lossy link sends that
	// once more, so that one loss costs no round trip.
	repeat, repeatAt int64

	waitingSince int64 // for the acknowledged offset to advance
	timeouts     uint
	nudgedAt     int64
}

func (o *outbox) end() int64 { return o.acked + int64(o.length) }

func (o *outbox) bytes(s Span) []byte { return o.read(int(s.Start-o.acked), int(s.End-s.Start)) }

func (o *outbox) acknowledge(now, ack int64, gaps []Span, roundTrip int64) {
	if ack < o.acked || ack > o.highest {
		return
	}
	if ack > o.acked {
		if o.end()-o.acked > o.window/2 {
			o.window = min(o.window+ack-o.acked, mostWindow)
		}
		o.drop(int(ack - o.acked))
		o.acked, o.sent, o.repeat = ack, max(o.sent, ack), max(o.repeat, ack)
		o.waitingSince, o.timeouts = now, 0
	}
	// A repair needs a round trip to show, so reports before then are old news.
	repair := len(gaps) > 0 && now-o.repairedAt > roundTrip+lossyAckWait
	if repair {
		o.repairedAt, o.repairedTo = now, ack
		o.window = max(o.window*7/8, min(o.window, firstWindow))
	}
	if repair || len(o.holes) > 0 {
		o.holes = o.holes[:0]
		for _, gap := range gaps {
			if hole := (Span{max(ack+gap.Start, o.repairedTo), min(ack+gap.End, o.sent)}); hole.End > hole.Start {
				o.holes = append(o.holes, hole)
			}
		}
	}
}

// checkTimeout starts again from the acknowledged offset when it is stuck.
func (o *outbox) checkTimeout(now, wait int64) {
	if o.sent > o.acked && now-o.waitingSince > wait<<min(o.timeouts, 2) {
		o.rewind()
		o.window = max(o.window/2, leastWindow)
		o.timeouts++
	}
}

func (o *outbox) rewind() { o.sent, o.repeat, o.holes = o.acked, o.acked, o.holes[:0] }

// nudge sends the oldest data again and again while its acknowledgement is
// overdue. On a lossy link, a repair or the report that asks for it is often lost
// too. With much on its way, this would only put off the time-out, and after two
// of those the link is down or slow.
func (o *outbox) nudge(now, overdue int64) {
	helps := o.sent > o.acked && o.sent-o.acked < leastWindow && o.timeouts < 2
	if helps && len(o.holes) == 0 && now-o.waitingSince > overdue && now-o.nudgedAt >= lossyAckWait-pollSlack {
		o.nudgedAt, o.holes = now, append(o.holes, Span{o.acked, min(o.sent, o.acked+nudgeBytes)})
	}
}

func (o *outbox) sendable() int64 { return max(min(o.end(), o.acked+o.window), o.sent) }

func (o *outbox) repeats(now int64, lossy bool) bool {
	return lossy && o.repeat < o.sent && now > o.repeatAt
}

func (o *outbox) due(now int64, lossy bool) bool {
	return len(o.holes) > 0 || o.sendable() > o.sent || o.repeats(now, lossy)
}

// next returns the stretch to send now, of at most room bytes. It may be empty.
func (o *outbox) next(now, room int64, lossy bool) Span {
	if len(o.holes) > 0 {
		hole := &o.holes[0]
		s := Span{hole.Start, min(hole.End, hole.Start+room)}
		o.repairedTo = max(o.repairedTo, s.End)
		if hole.Start = s.End; hole.Start == hole.End {
			o.holes = o.holes[1:]
		}
		return s
	}
	s := Span{o.sent, min(o.sendable(), o.sent+room)}
	if o.repeats(now, lossy) && s.End-o.repeat <= room {
		s.Start = o.repeat
	}
	if o.sent == o.acked {
		o.waitingSince = now
	}
	o.repeat, o.repeatAt = o.sent, now
	o.sent, o.highest = s.End, max(o.highest, s.End)
	return s
}
