package replica

import (
	"math"

	"github.com/everacre/everacre/api/internal/wire"
)

const (
	// drift is how fast an old reading loses its worth. It is above the rate
	// at which two clocks may run apart.
	drift = 0.015

	// slew is how fast the clock is steered, and step how far off it must be to
	// be set at once.
	slew = 0.05
	step = 400

	// jump is more than rounding and drift can add to a round trip.
	jump = 100
)

// clock follows the server's. The least delayed packet of late says most about
// it, and half of the shortest round trip makes up for that packet's delay.
type clock struct {
	heard  bool
	lead   float64 // the server's time less the local time, on arrival
	trip   float64
	tripAt int64
	leadAt int64

	offset float64 // what is added to the local time
	readAt int64
}

// hear takes the low bits of the server's clock, and a round trip or -1.
func (c *clock) hear(now int64, low uint16, roundTrip int64) {
	lead := float64(wire.Expand(uint32(low), 16, now+int64(c.lead)) - now)
	if !c.heard {
		c.heard, c.lead, c.leadAt, c.trip, c.tripAt = true, lead, now, float64(max(roundTrip, 0)), now
		c.offset, c.readAt = lead+c.trip/2, now
		return
	}
	c.lead, c.leadAt = max(lead, c.lead-drift*float64(now-c.leadAt)), now
	if roundTrip >= 0 {
		c.trip, c.tripAt = min(float64(roundTrip), c.trip+drift*float64(now-c.tripAt)), now
		// No packet takes longer than its round trip, so the local clock has jumped.
		if c.lead > lead+float64(roundTrip)+jump {
			c.lead = lead
		}
	}
}

// anchor supplies the high bits, from a time within 32 s of the server's.
func (c *clock) anchor(now, serverTime int64) {
	guess := now + int64(c.lead)
	shift := float64(wire.Expand(uint32(guess&0xffff), 16, serverTime) - guess)
	c.lead, c.offset = c.lead+shift, c.offset+shift
}

func (c *clock) read(now int64) float64 {
	if now > c.readAt {
		off, most := c.lead+c.trip/2-c.offset, slew*float64(now-c.readAt)
		if math.Abs(off) < step {
			off = min(max(off, -most), most)
		}
		c.offset, c.readAt = c.offset+off, now
	}
	return float64(now) + c.offset
}
