package shard

import (
	"bytes"

	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/feed"
)

// enterLife is for how many ticks an encoded OpEnter is used. It names its own
// tick by the low 16 bits.
const enterLife = 1 << 12

// rosters encodes all the entities of a zone, as they come into a view or go out
// of it. That is done once in a tick, however many views change.
type rosters struct {
	world   *world.World
	tick    int64
	encoded map[rosterKey][]byte // in this tick
	small   []byte               // holds those of them that are not Large
	enters  []enter              // by handle
}

type rosterKey struct {
	zone     feed.Zone
	entering bool
}

// enter is an entity's OpEnter, kept until the entity changes, since it comes
// into many views for each time that it does. The bytes lie in line to save a
// cache miss, and a larger operation is not kept.
type enter struct {
	tick   int64
	length uint8
	bytes  [119]byte
}

// begin drops what a tick has made untrue.
func (r *rosters) begin(t *feed.Tick) {
	r.tick, r.small = t.Tick, r.small[:0]
	clear(r.encoded)
	for i := range t.Changes {
		c := &t.Changes[i]
		if int(c.Handle) < len(r.enters) && (len(c.Legs)+len(c.Components) > 0 || c.From.Area != c.To.Area) {
			r.enters[c.Handle].length = 0
		}
	}
}

// of returns an OpEnter or an OpLeave for each entity in a zone. Unless they are
// Large, they last only for this tick.
func (r *rosters) of(zone feed.Zone, entering bool) []byte {
	key := rosterKey{zone, entering}
	if ops, known := r.encoded[key]; known {
		return ops
	}
	start := len(r.small)
	r.world.Between(viewOf(zone), feed.View{}, func(id uint64, handle uint32) {
		if entering {
			r.small = r.appendEnter(r.small, id, handle)
		} else {
			r.small = appendLeave(r.small, handle)
		}
	})
	ops := r.small[start:]
	if len(ops) >= Large {
		ops, r.small = bytes.Clone(ops), r.small[:start]
	}
	r.encoded[key] = ops
	return ops
}

// appendEnter appends an entity's OpEnter. Its handle is 0 if not known.
func (r *rosters) appendEnter(ops []byte, id uint64, handle uint32) []byte {
	if int(handle) < len(r.enters) {
		if kept := &r.enters[handle]; kept.length > 0 && r.tick-kept.tick < enterLife {
			return append(ops, kept.bytes[:kept.length]...)
		}
	}
	e, start := r.world.Describe(id), len(ops)
	ops = wire.AppendEnter(ops, r.tick, &e)
	for int(e.Handle) >= len(r.enters) {
		r.enters = append(r.enters, enter{})
	}
	kept := &r.enters[e.Handle]
	kept.length = 0 // it may be that of an entity which rests, and gave up the handle
	if len(ops)-start <= len(kept.bytes) {
		kept.tick, kept.length = r.tick, uint8(copy(kept.bytes[:], ops[start:]))
	}
	return ops
}

func sideOf(z feed.Zone) int32 { return 1 << (feed.ZoneShift - z.Level) }

func viewOf(z feed.Zone) feed.View {
	return feed.View{Area: z.Area, Level: z.Level, MinX: z.X, MinY: z.Y, MaxX: z.X + sideOf(z), MaxY: z.Y + sideOf(z)}
}
