package wire

import (
	"github.com/everacre/everacre/patch/varint"
	"github.com/everacre/everacre/world/feed"
)

// OpInstance says which instance the player is in. An OpMap follows it.
const OpInstance Op = 20

// AppendInstance appends an OpInstance.
func AppendInstance(b []byte, in feed.Instance) []byte {
	b, start := beginOp(b, OpInstance)
	return endOp(varint.AppendInt32s(varint.AppendBytes(b, in.Name), in.Width, in.Height), start)
}

// ReadInstance reads the body of an OpInstance.
func ReadInstance(body []byte) (feed.Instance, error) {
	r := readerOf(body)
	in := feed.Instance{Name: r.string(), Width: r.Int32(), Height: r.Int32()}
	if in.Width < 0 || in.Height < 0 {
		r.Fail()
	}
	return in, r.err()
}
