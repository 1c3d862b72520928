package live

import (
	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/world/feed"
)

// enterLife is for how many ticks an encoded OpEnter is used. It names its own
// tick by the low 16 bits.
const enterLife = 1 << 12

// enter is an entity's OpEnter, kept until the entity changes, since it comes
// into many views for each time that it does. The bytes lie in line to save a
// cache miss, and a larger operation is not kept.
type enter struct {
	tick   int64
	length uint8
	bytes  [119]byte
}

// forgetEnters drops what a tick's changes have made untrue.
func (h *Hub) forgetEnters(changes []feed.Change) {
	for i := range changes {
		c := &changes[i]
		if int(c.Handle) < len(h.enters) && (len(c.Legs)+len(c.Components) > 0 || c.From.Area != c.To.Area) {
			h.enters[c.Handle].length = 0
		}
	}
}

// appendEnter appends an entity's OpEnter. Its handle is 0 if not known.
func (h *Hub) appendEnter(ops []byte, id uint64, handle uint32) []byte {
	if int(handle) < len(h.enters) {
		if kept := &h.enters[handle]; kept.length > 0 && h.tick-kept.tick < enterLife {
			return append(ops, kept.bytes[:kept.length]...)
		}
	}
	e, start := h.world.Describe(id), len(ops)
	ops = wire.AppendEnter(ops, h.tick, &e)
	for int(e.Handle) >= len(h.enters) {
		h.enters = append(h.enters, enter{})
	}
	if kept := &h.enters[e.Handle]; len(ops)-start <= len(kept.bytes) {
		kept.tick, kept.length = h.tick, uint8(copy(kept.bytes[:], ops[start:]))
	}
	return ops
}
