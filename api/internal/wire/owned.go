package wire

import (
	"github.com/everacre/everacre/patch/varint"
	"github.com/everacre/everacre/world/feed"
)

// OpShared changes an entity that is shared with one of the player's groups. Its
// body is that of an OpOwned.
const OpShared Op = 26

// AppendOwned appends an OpOwned.
func AppendOwned(b []byte, o feed.Owned) []byte { return appendOwned(b, OpOwned, o) }

// AppendShared appends an OpShared.
func AppendShared(b []byte, o feed.Owned) []byte { return appendOwned(b, OpShared, o) }

func appendOwned(b []byte, op Op, o feed.Owned) []byte {
	b, start := beginOp(b, op)
	lost := byte(0)
	if o.Lost {
		lost = 1
	}
	b = appendComponents(append(appendNumber(b, o.ID), lost), o.Components)
	if o.First {
		b = varint.AppendBytes(varint.AppendBytes(b, o.Kind), o.Name)
	}
	return endOp(b, start)
}

// ReadOwned reads the body of an OpOwned or an OpShared.
func ReadOwned(body []byte) (feed.Owned, error) {
	r := readerOf(body)
	o := feed.Owned{ID: r.number(), Lost: r.fixed(1) != 0, Components: r.components()}
	if len(r.Rest) > 0 {
		o.First, o.Kind, o.Name = true, r.string(), r.string()
	}
	return o, r.err()
}
