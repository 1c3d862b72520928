package sim

import (
	"testing"

	"github.com/everacre/everacre/api/internal/wire"
)

func TestPublishedVectors(t *testing.T) {
	v := &vectors{t: t}
	for _, p := range []wire.Published{
		{Table: "items", Version: "0123456789abcdef", From: "fedcba98", Diff: []byte(`{"set":{"0":{"price":13}}}`)},
		{Table: "Größen", Version: "00000000000000ff", Diff: []byte{}},
		{Table: "gone", Diff: []byte{}},
		{Version: "000102030405060708090a0b0c0d0e0f", Diff: []byte{}},
	} {
		fields := object{"table": p.Table, "version": p.Version, "from": p.From, "diff": string(p.Diff)}
		read, err := wire.ReadPublished(v.op("published", wire.AppendPublished(nil, p), fields))
		v.same(read, p, err)
	}
	checkVectors(t, "published.json", v.cases)
}
