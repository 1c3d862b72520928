package sim

import (
	"testing"

	"github.com/everacre/everacre/api/internal/wire"
)

func TestCrossedVectors(t *testing.T) {
	v := &vectors{t: t}
	for _, handled := range []uint64{0, 127, 300, 1 << 40} {
		read, err := wire.ReadNumber(v.op("crossed", wire.AppendNumber(nil, wire.OpCrossed, handled), object{"handled": handled}))
		v.same(read, handled, err)
	}
	checkVectors(t, "crossed.json", v.cases)
}
