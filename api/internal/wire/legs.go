package wire

import (
	"math/bits"

	"github.com/everacre/everacre/world/feed"
	"github.com/everacre/everacre/world/move"
)

// How a leg's movement is written.
const (
	moveStop  = iota // no velocity
	moveTurn         // a small change of velocity, in 6 bits for x and y
	moveLevel        // a velocity in 8 bits for x and y
	moveLong         // a flag, then 12 bits for each axis or else a full position and velocity
)

// How a facing is written.
const (
	faceFollows = iota
	faceUpright
	faceFree
)

func fits(n uint, values ...int32) bool {
	for _, v := range values {
		if v < -1<<(n-1) || v >= 1<<(n-1) {
			return false
		}
	}
	return true
}

func (w *bitWriter) each(n uint, values ...int32) {
	for _, v := range values {
		w.write(uint64(v), n)
	}
}

// leg writes how a leg differs from the one before it.
func (w *bitWriter) leg(before, leg move.Leg, now int64) {
	v, turn := leg.Velocity, leg.Velocity.Sub(before.Velocity)
	jumped := before.At(leg.Tick) != leg.From
	moved := jumped || turn != move.Vec{}
	w.flag(moved)
	w.flag(leg.Facing != before.Facing)
	w.flag(leg.Animation != before.Animation)
	w.golomb(uint64(now-leg.Tick), 2)
	switch {
	case !moved:
	case jumped || !fits(12, v.X, v.Y, v.Z):
		w.write(moveLong<<1|1, 3)
		for _, n := range [...]int32{leg.From.X, leg.From.Y} {
			w.signed(n, 14)
		}
		for _, n := range [...]int32{leg.From.Z, v.X, v.Y, v.Z} {
			w.signed(n, 2)
		}
	case v == move.Vec{}:
		w.write(moveStop, 2)
	case turn.Z == 0 && fits(6, turn.X, turn.Y):
		w.write(moveTurn, 2)
		w.each(6, turn.X, turn.Y)
	case v.Z == 0 && fits(8, v.X, v.Y):
		w.write(moveLevel, 2)
		w.each(8, v.X, v.Y)
	default:
		w.write(moveLong<<1, 3)
		w.each(12, v.X, v.Y, v.Z)
	}
	switch f := leg.Facing; {
	case f == before.Facing:
	case f == move.Facing{}:
		w.write(faceFollows, 2)
	case f[0] == 0 && f[1] == 0:
		w.write(faceUpright, 2)
		w.each(8, int32(f[2]), int32(f[3]))
	default:
		w.write(faceFree, 2)
		w.each(8, int32(f[0]), int32(f[1]), int32(f[2]), int32(f[3]))
	}
	if leg.Animation != before.Animation {
		w.write(uint64(leg.Animation), 8)
	}
}

func (r *bitReader) leg(before move.Leg, now int64) move.Leg {
	moved, faced, animated := r.flag(), r.flag(), r.flag()
	leg := before
	leg.Tick = now - int64(r.golomb(2))
	leg.From = before.At(leg.Tick)
	if moved {
		switch r.read(2) {
		case moveStop:
			leg.Velocity = move.Vec{}
		case moveTurn:
			leg.Velocity = before.Velocity.Add(move.Vec{X: r.twos(6), Y: r.twos(6)})
		case moveLevel:
			leg.Velocity = move.Vec{X: r.twos(8), Y: r.twos(8)}
		case moveLong:
			if r.flag() {
				leg.From = move.Vec{X: r.signed(14), Y: r.signed(14), Z: r.signed(2)}
				leg.Velocity = move.Vec{X: r.signed(2), Y: r.signed(2), Z: r.signed(2)}
			} else {
				leg.Velocity = move.Vec{X: r.twos(12), Y: r.twos(12), Z: r.twos(12)}
			}
		}
	}
	if faced {
		leg.Facing = move.Facing{}
		for i := 4 - 2*min(r.read(2), faceFree); i < 4; i++ {
			leg.Facing[i] = int8(r.twos(8))
		}
	}
	if animated {
		leg.Animation = uint8(r.read(8))
	}
	return leg
}

// AppendMoves appends an OpMoves with the legs of some changes, which must be
// in order of rising Handle and have a leg between them.
func AppendMoves(b []byte, now int64, changes []*feed.Change) []byte {
	b, start := beginOp(b, OpMoves)
	count := 0
	for _, c := range changes {
		count += len(c.Legs)
	}
	meanGap := changes[len(changes)-1].Handle / uint32(count)
	order := uint(min(max(bits.Len32(meanGap)-1, 0), 15))
	w := bitWriter{bytes: b}
	w.write(uint64(order), 4)
	w.golomb(uint64(count-1), 1)
	handle := uint32(0)
	for _, c := range changes {
		before := c.Before
		for _, leg := range c.Legs {
			w.golomb(uint64(c.Handle-handle), order)
			w.leg(before, leg, now)
			handle, before = c.Handle, leg
		}
	}
	return endOp(w.bytes, start)
}

// Tracks is where ReadMoves finds and puts legs.
type Tracks interface {
	LastLeg(handle uint32) (move.Leg, bool)
	AddLeg(handle uint32, leg move.Leg)
}

// ReadMoves applies the body of an OpMoves.
func ReadMoves(body []byte, now int64, tracks Tracks) error {
	r := bitReader{bytes: body}
	order := uint(r.read(4))
	handle := uint32(0)
	for range r.golomb(1) + 1 {
		handle += uint32(r.golomb(order))
		before, known := tracks.LastLeg(handle)
		leg := r.leg(before, now)
		if r.failed || !known {
			return ErrMalformed
		}
		tracks.AddLeg(handle, leg)
	}
	return nil
}

// appendTrack writes a track whose legs are at most feed.Window ticks old, but
// for the first, which is stamped anew if it is older.
func appendTrack(b []byte, now int64, t move.Track) []byte {
	w := bitWriter{bytes: b}
	w.signed(t.Heading.X, 2)
	w.signed(t.Heading.Y, 2)
	w.golomb(uint64(len(t.Legs)-1), 0)
	var before move.Leg
	for _, leg := range t.Legs {
		if oldest := now - feed.Window; leg.Tick < oldest {
			leg.Tick, leg.From = oldest, leg.At(oldest)
		}
		w.leg(before, leg, now)
		before = leg
	}
	return w.bytes
}

func readTrack(body []byte, now int64) (t move.Track, err error) {
	r := bitReader{bytes: body}
	t.Heading = move.Vec{X: r.signed(2), Y: r.signed(2)}
	var leg move.Leg
	for range r.golomb(0) + 1 {
		if leg = r.leg(leg, now); r.failed {
			return t, ErrMalformed
		}
		t.Add(leg)
	}
	return t, nil
}
