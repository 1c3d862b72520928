package world_test

import (
	"fmt"
	"testing"

	"github.com/everacre/everacre/world/feed"
)

func TestACrowdHearsOfAChangedMapOverSeveralTicks(t *testing.T) {
	const players = 450
	r := newRig(t, newGame(), flat("town"))
	for i := range players {
		r.check(r.Join(r.character(fmt.Sprint("p", i)).ID()))
	}
	r.ticks(1)
	edited := flat("town")
	for _, edited.Revision = range []uint64{2, 3} {
		r.SetMap(edited)
	}
	var perTick []int
	knows := map[uint64]bool{}
	for range 4 {
		r.now++
		r.Tick(r.now, func(tick *feed.Tick) {
			perTick = append(perTick, len(tick.Notices))
			for _, n := range tick.Notices {
				want(t, "revision", n.Sight.Revision, 3)
				knows[n.Player] = true
			}
		})
	}
	want(t, "players told in each tick", fmt.Sprint(perTick), "[200 200 50 0]")
	want(t, "players who know", len(knows), players)
}
