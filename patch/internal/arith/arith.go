// Package arith is an adaptive binary arithmetic coder, and a coder of text
// against older text that is built on it.
//
// One Coder type both writes and reads. Each method takes the value to write,
// which a reader ignores, and returns the value written or read. So a format
// is spelt out once, and its two directions cannot drift apart.
package arith

import (
	"errors"
	"math/bits"
)

// ErrDamaged reports bytes that no writer made, or a wrong base for them.
var ErrDamaged = errors.New("the patch is damaged, or was made for other content")

const (
	half = 1 << 15 // chances are in 65,536ths

	// maxSeen stops a context from settling, so that it follows change.
	maxSeen = 60
	// modelledBits of a number are learnt, from the top. The rest are noise.
	modelledBits = 12
	// MaxNumber is small enough for JavaScript to hold exactly.
	MaxNumber = 1<<48 - 2
	// lookahead is how far a reader runs past the end of a sound stream.
	lookahead = 3
)

// Context names a kind of decision whose odds are learnt.
type Context uint32

// With derives a narrower context.
func (c Context) With(v uint32) Context {
	h := (uint32(c)*0x2c9277b5 + v + 1) * 0x9e3779b1
	return Context(h ^ h>>15)
}

type odds struct {
	one  uint16 // the chance of a 1
	seen uint16 // 0 until first used
}

func (o *odds) learn(bit bool) {
	if bit {
		o.one += (0xffff - o.one) / (o.seen + 1)
	} else {
		o.one -= o.one / (o.seen + 1)
	}
	o.seen = min(o.seen+1, maxSeen)
}

// Coder writes or reads one stream.
type Coder struct {
	low, high, code uint32
	data            []byte
	pos             int
	reading         bool
	err             error
	recent          []byte // the end of the texts coded so far
	primed          bool
	table           [1 << 16]odds // contexts that collide share their odds
}

// NewWriter starts a stream.
func NewWriter() *Coder { return &Coder{high: 0xffffffff} }

// Restart makes a Coder as NewWriter does.
func (c *Coder) Restart() {
	*c = Coder{}
	c.high = 0xffffffff
}

// NewReader reads what Finish returned.
func NewReader(data []byte) *Coder {
	c := &Coder{high: 0xffffffff, data: data, reading: true}
	for range 4 {
		c.shiftIn()
	}
	return c
}

// Reading reports whether NewReader made the Coder.
func (c *Coder) Reading() bool { return c.reading }

// Fail keeps the first error. From then on a reader returns only zeros, which
// ends every loop.
func (c *Coder) Fail(err error) {
	if c.err == nil {
		c.err = err
	}
}

// Err returns the first error.
func (c *Coder) Err() error { return c.err }

// Finish ends the stream and returns it. A reader checks that nothing is left.
func (c *Coder) Finish() ([]byte, error) {
	if !c.reading {
		return append(c.data, byte(c.low>>24)+1), c.err
	}
	if c.pos != len(c.data)+lookahead {
		c.Fail(ErrDamaged)
	}
	return c.data, c.err
}

func (c *Coder) shiftIn() {
	c.code <<= 8
	if c.pos < len(c.data) {
		c.code |= uint32(c.data[c.pos])
	} else if c.pos >= len(c.data)+lookahead {
		c.Fail(ErrDamaged)
	}
	c.pos++
}

func (c *Coder) split(one uint16, bit bool) bool {
	mid := c.low + uint32(uint64(c.high-c.low)*uint64(one)>>16)
	if c.reading {
		if c.err != nil {
			return false
		}
		bit = c.code <= mid
	}
	if bit {
		c.high = mid
	} else {
		c.low = mid + 1
	}
	for (c.low^c.high)>>24 == 0 {
		if c.reading {
			c.shiftIn()
		} else {
			c.data = append(c.data, byte(c.low>>24))
		}
		c.low, c.high = c.low<<8, c.high<<8|0xff
	}
	return bit
}

func (c *Coder) odds(ctx Context, one, seen uint16) *odds {
	o := &c.table[uint16(ctx)]
	if o.seen == 0 {
		*o = odds{one, seen}
	}
	return o
}

// pair returns the odds of a context and of a narrower one, which on its first
// use starts from what the wide one has learnt.
func (c *Coder) pair(ctx Context, detail uint32) (wide, narrow *odds) {
	wide = c.odds(ctx, half, 1)
	return wide, c.odds(ctx.With(detail), wide.one, 2)
}

// Bit codes one decision.
func (c *Coder) Bit(ctx Context, bit bool) bool {
	o := c.odds(ctx, half, 1)
	bit = c.split(o.one, bit)
	o.learn(bit)
	return bit
}

// BitGiven codes a decision that may hang on a detail which is rarely seen twice.
func (c *Coder) BitGiven(ctx Context, detail uint32, bit bool) bool {
	wide, narrow := c.pair(ctx, detail)
	bit = c.split(narrow.one, bit)
	wide.learn(bit)
	narrow.learn(bit)
	return bit
}

// Raw codes the low n bits of v at even odds.
func (c *Coder) Raw(n int, v uint64) uint64 {
	var out uint64
	for i := n - 1; i >= 0; i-- {
		out = out<<1 | uint64(Flag(c.split(half, v>>i&1 == 1)))
	}
	return out
}

// Number codes v, and fails if it is above limit, which is at most MaxNumber.
func (c *Coder) Number(ctx Context, v, limit uint64) uint64 {
	v++
	n := 0
	for n < 47 && c.Bit(ctx.With(uint32(n)), v>>(n+1) != 0) {
		n++
	}
	ctx = ctx.With(uint32(64 + n))
	out, rest := uint64(1), max(n-modelledBits, 0)
	for i := n - 1; i >= rest; i-- {
		out = out<<1 | uint64(Flag(c.Bit(ctx.With(uint32(out)), v>>i&1 == 1)))
	}
	out = out<<rest | c.Raw(rest, v)
	if out-1 > limit || !c.reading && out != v {
		c.Fail(ErrDamaged)
		return 0
	}
	return out - 1
}

// Signed codes a number that is likely to be near zero.
func (c *Coder) Signed(ctx Context, v int64) int64 {
	u := c.Number(ctx, uint64(v<<1^v>>63), MaxNumber)
	return int64(u>>1) ^ -int64(u&1)
}

// Flag turns a decision into a part of a context.
func Flag(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}

// numberCost is about how many bits Number spends before it has learnt much.
func numberCost(v int) int { return bits.Len(uint(v)+1) * 3 / 2 }
