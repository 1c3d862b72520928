package replica

import (
	"math"

	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/world/feed"
)

// sentLimit is how much of the newest messages is kept for a crossing. It is above
// what may wait here and at the server together.
const sentLimit = 2 << 20

// sentLog is the newest of a session's messages.
type sentLog struct {
	messages []feed.Message
	first    uint64 // counts those before them
	bytes    int
}

func sizeOf(m feed.Message) int { return len(m.Name) + len(m.JSON) }

func (l *sentLog) add(m feed.Message) {
	l.messages, l.bytes = append(l.messages, m), l.bytes+sizeOf(m)
	for l.bytes > sentLimit {
		l.dropOldest()
	}
}

func (l *sentLog) dropOldest() {
	l.bytes -= sizeOf(l.messages[0])
	l.messages[0] = feed.Message{}
	l.messages, l.first = l.messages[1:], l.first+1
}

// forget drops what is among the session's first messages.
func (l *sentLog) forget(handled uint64) error {
	if handled > l.first+uint64(len(l.messages)) {
		return wire.ErrMalformed
	}
	for l.first < handled {
		l.dropOldest()
	}
	return nil
}

// Unhandled returns the messages that a session which Crossed leaves for the next, in
// order. Those that Send has taken since it crossed are among them.
func (r *Replica) Unhandled() []feed.Message {
	if !r.Crossed {
		return nil
	}
	return r.sent.messages
}

// Follow sends what the session before this one left Unhandled. Call it once Ready, and
// before Send: a session that fails sooner has then passed nothing on.
func (r *Replica) Follow(old *Replica) {
	for _, m := range old.Unhandled() {
		r.write(m)
	}
	old.sent = sentLog{}
}

// keepSelf undoes the player's leaving its own view, which it does with the shard.
func (r *Replica) keepSelf() {
	for _, e := range r.batch.touched {
		if e.ID == r.Self && e.handle == 0 {
			e.handle = math.MaxUint32 // no operation follows that could use it
		}
	}
}

func (r *Replica) write(m feed.Message) {
	r.sent.add(m)
	r.scratch = wire.AppendMessage(r.scratch[:0], m)
	r.link.Write(r.scratch)
}
