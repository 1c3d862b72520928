package main

import (
	"encoding/binary"
	"math"

	"github.com/everacre/everacre/world/move"
)

const (
	// A frame's datagrams have the size and the header of Everacre's.
	frameDatagram = 1200
	frameOverhead = 29

	// deltaSteps is the parts of a tile in a position delta.
	deltaSteps = 256

	// straightSlack is how much longer than the straight line a path may be, in
	// tiles, and yet lose its middle point.
	straightSlack = 0.01
)

// The bits of a record's mask.
const (
	hasMiddle = 1 << iota
	hasEnd
	hasFacing
)

// frameCodec is the classic baseline. Ten times a second it sends, for each mover
// that changed: a two-byte id, a mask of the changed fields, the points of its
// path as four-byte deltas, and a four-byte quaternion.
type frameCodec struct {
	movers []framedMover
	ticks  int
	frame  []byte
	bytes  int
}

type framedMover struct {
	start, middle move.Point
	told          move.Point // where the deltas add up to, which the next one starts from
	facing        move.Facing
}

func (c *frameCodec) tick(positions []move.Point) {
	switch {
	case c.movers == nil:
		for _, at := range positions {
			c.movers = append(c.movers, framedMover{start: at, told: at})
		}
		return
	case c.ticks%2 == 0:
		for i, at := range positions {
			c.movers[i].middle = at
		}
	default:
		c.frame = c.frame[:0]
		for i, at := range positions {
			c.frame = c.movers[i].appendRecord(c.frame, uint16(i), at)
		}
		const room = frameDatagram - frameOverhead
		c.bytes += len(c.frame) + (len(c.frame)+room-1)/room*frameOverhead
	}
	c.ticks++
}

func (m *framedMover) appendRecord(b []byte, id uint16, end move.Point) []byte {
	record := len(b)
	b = append(binary.BigEndian.AppendUint16(b, id), 0)
	point := func(bit byte, at move.Point) {
		// Eleven bits each for x and y, and ten for height.
		steps := func(tiles float64, bits int) float64 {
			most := float64(int(1)<<(bits-1) - 1)
			return min(max(math.Round(tiles*deltaSteps), -most), most)
		}
		d := at.Sub(m.told)
		if d = (move.Point{X: steps(d.X, 11), Y: steps(d.Y, 11), Z: steps(d.Z, 10)}); d != (move.Point{}) {
			b = binary.BigEndian.AppendUint32(b, uint32(int32(d.X))<<21|uint32(int32(d.Y))&0x7ff<<10|uint32(int32(d.Z))&0x3ff)
			b[record+2] |= bit
			m.told = m.told.Add(d.Scale(1.0 / deltaSteps))
		}
	}
	if m.start.Distance(m.middle)+m.middle.Distance(end)-m.start.Distance(end) > straightSlack {
		point(hasMiddle, m.middle)
	}
	point(hasEnd, end)
	if step := end.Sub(m.middle); step != (move.Point{}) {
		if f := move.Toward(math.Atan2(step.Y, step.X)); f != m.facing {
			b, m.facing = append(b, byte(f[0]), byte(f[1]), byte(f[2]), byte(f[3])), f
			b[record+2] |= hasFacing
		}
	}
	if m.start = end; b[record+2] == 0 {
		return b[:record]
	}
	return b
}

func (c *frameCodec) figures() figures {
	client := float64(c.bytes) / (float64(c.ticks/2) / 10)
	return figures{"client": client, "mover": client / float64(len(c.movers))}
}
