package wire

import (
	"github.com/everacre/everacre/patch/varint"
	"github.com/everacre/everacre/world/move"
)

// OpPush comes just before each OpCorrection of a player whose push has yet to end.
const OpPush Op = 30

// AppendPush appends an OpPush.
func AppendPush(b []byte, p move.Push) []byte {
	b, start := beginOp(b, OpPush)
	b = appendNumber(appendNumber(b, p.Tick), p.Ticks)
	return endOp(varint.AppendInt32s(b, p.Velocity.X, p.Velocity.Y, p.Velocity.Z), start)
}

// ReadPush reads the body of an OpPush.
func ReadPush(body []byte) (move.Push, error) {
	r := readerOf(body)
	p := move.Push{Tick: int64(r.UpTo(MaxTick)), Ticks: int64(r.UpTo(move.MaxPush)), Velocity: r.vec()}
	return p, r.err()
}
