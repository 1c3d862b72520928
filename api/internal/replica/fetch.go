package replica

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/everacre/everacre/api/internal/static"
	"github.com/everacre/everacre/patch"
)

// FindEdits returns the edits that are lacking: from cached if that has them, and otherwise
// by asking the server for as little as will do. It touches no Replica.
func FindEdits(
	place string, lacks map[patch.Coord]*Lack, cached func(patch.Coord) HeldEdits, ask func(static.EditsRequest) (static.EditsReply, error),
) (found map[patch.Coord]HeldEdits, fetched []patch.Coord, err error) {
	found = make(map[patch.Coord]HeldEdits, len(lacks))
	for _, at := range slices.SortedFunc(maps.Keys(lacks), patch.Coord.Compare) {
		found[at] = cached(at)
		if found[at].Edits.Digest() != lacks[at].Digest {
			fetched = append(fetched, at)
		}
	}
	// A crash may have taken a version back. Then its diff fails, and the whole is asked for.
	for wanted := fetched; len(wanted) > 0; {
		request := static.EditsRequest{Map: place}
		for _, at := range wanted {
			request.Zones = append(request.Zones, static.HeldEdits{X: at.X, Y: at.Y, Version: found[at].Version})
		}
		reply, err := ask(request)
		if err != nil {
			return nil, nil, err
		}
		if len(reply.Zones) != len(wanted) {
			return nil, nil, fmt.Errorf("the server sent the edits of %d zones for %d", len(reply.Zones), len(wanted))
		}
		var again []patch.Coord
		for i, at := range wanted {
			edits, err := reply.Zones[i].Apply(found[at].Edits)
			if errors.Is(err, static.ErrOtherEdits) && found[at].Version > 0 {
				again = append(again, at)
			} else if err != nil {
				return nil, nil, err
			}
			found[at] = HeldEdits{Edits: edits}
		}
		wanted = again
	}
	for at, held := range found {
		found[at] = HeldEdits{held.Edits, lacks[at].Version}
	}
	return found, fetched, nil
}
