package wire

import (
	"github.com/everacre/everacre/patch/varint"
	"github.com/everacre/everacre/world/feed"
	"github.com/everacre/everacre/world/move"
)

// maxLegAge bounds how long before Complete a leg of an input begins.
const maxLegAge = 1<<13 - 1

// AppendInput appends the rider of a client's packet. Its legs must begin before
// Complete, in order.
func AppendInput(b []byte, in *feed.Input) []byte {
	b = appendFixed(appendNumber(b, in.Epoch), uint32(in.Complete), 2)
	p := in.Position
	b = varint.AppendInt32s(b, p.X, p.Y, p.Z, int32(in.Complete*move.TickMillis-in.Shown))
	b = appendNumber(b, len(in.Legs))
	for _, leg := range in.Legs {
		age, v, f := min(in.Complete-leg.Tick, maxLegAge), leg.Velocity, leg.Facing
		if leg.Pose == (move.Pose{}) {
			b = varint.AppendInt32s(appendNumber(b, age<<1), v.X, v.Y, v.Z)
			continue
		}
		b = varint.AppendInt32s(appendNumber(b, age<<1|1), v.X, v.Y, v.Z)
		b = append(b, byte(f[0]), byte(f[1]), byte(f[2]), byte(f[3]), leg.Animation)
	}
	return b
}

// ReadInput reads the rider of a client's packet into in, reusing its Legs.
func ReadInput(rider []byte, now int64, in *feed.Input) error {
	r := readerOf(rider)
	in.Epoch = r.uint32()
	in.Complete = Expand(r.fixed(2), 16, now)
	in.Position = r.vec()
	in.Shown = in.Complete*move.TickMillis - int64(r.Int32())
	in.Legs = in.Legs[:0]
	oldest := uint64(maxLegAge)
	for range r.UpTo(feed.MaxInputLegs) {
		head := r.UpTo(oldest<<1 | 1)
		if oldest = head >> 1; oldest == 0 {
			return ErrMalformed
		}
		leg := move.Leg{Tick: in.Complete - int64(oldest), Velocity: r.vec()}
		if head&1 != 0 {
			for i := range leg.Facing {
				leg.Facing[i] = int8(r.fixed(1))
			}
			leg.Animation = uint8(r.fixed(1))
		}
		in.Legs = append(in.Legs, leg)
	}
	return r.err()
}

// AppendInputAck appends the rider of a server's packet: it has all the legs
// before a tick, in an epoch.
func AppendInputAck(b []byte, epoch uint32, complete int64) []byte {
	return appendFixed(appendNumber(b, epoch), uint32(complete), 2)
}

// ReadInputAck reads the rider of a server's packet.
func ReadInputAck(rider []byte, now int64) (epoch uint32, complete int64, err error) {
	r := readerOf(rider)
	return r.uint32(), Expand(r.fixed(2), 16, now), r.err()
}
