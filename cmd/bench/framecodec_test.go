package main

import (
	"math"
	"testing"

	"github.com/everacre/everacre/world/move"
)

func TestFrameCodecSendsOnlyWhatChanged(t *testing.T) {
	var c frameCodec
	const stride = 0.2501 // which no delta holds, so errors would add up
	for tick := range 2001 {
		c.tick([]move.Point{{X: 1, Y: 1}, {X: stride * float64(tick)}})
	}
	// The one that moves costs an id, a mask and a delta in each frame, and faces once.
	if want := 1000*(2+1+4+frameOverhead) + 4; c.bytes != want {
		t.Errorf("sent %d bytes, want %d", c.bytes, want)
	}
	if off := math.Abs(c.movers[1].told.X - stride*2000); off > 0.5/deltaSteps {
		t.Errorf("the deltas add up to %v tile off", off)
	}
}
