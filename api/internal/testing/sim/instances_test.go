package sim

import (
	"testing"

	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/world/feed"
)

func TestInstanceVectors(t *testing.T) {
	v := &vectors{t: t}
	for _, in := range []feed.Instance{{Name: "_12/maps/Höhle"}, {Name: "_13/cave", Width: 2048, Height: 9}, {}} {
		fields := object{"name": in.Name, "width": in.Width, "height": in.Height}
		read, err := wire.ReadInstance(v.op("instance", wire.AppendInstance(nil, in), fields))
		v.same(read, in, err)
	}
	checkVectors(t, "instance.json", v.cases)
}
