package replica

import "github.com/everacre/everacre/world/move"

const (
	// pathPause is the wait for a sample after which the player stands still.
	pathPause = 150

	// refusedDistance is how many tiles the body may trail the path before the
	// body is drawn instead.
	refusedDistance = 0.5
)

// path turns positions that come at any rate into one sample for each tick.
type path struct {
	active   bool
	recorder move.Recorder
	samples  [4]move.Point // by the low bits of their tick

	last       move.Point
	lastAt     float64
	recordedAt float64 // when the game last gave a position
	refused    bool    // the rules keep the body from following
}

// record takes a position at a moment of the server's clock.
func (p *pilot) record(millis float64, position move.Point) {
	h := &p.path
	if !h.active {
		p.steer, p.route = move.Vec{}, move.Route{}
		*h = path{active: true, last: p.body.Position.Point(), lastAt: float64(p.tick * move.TickMillis)}
		h.recorder.Reset(p.body.Position)
	}
	h.recordedAt = millis
	p.extendPath(millis, position)
}

// holdPath keeps the record going while the game gives no positions.
func (p *pilot) holdPath(millis float64) {
	if millis-p.path.recordedAt > pathPause {
		p.extendPath(millis, p.path.last)
	}
}

func (p *pilot) extendPath(millis float64, position move.Point) {
	h := &p.path
	for {
		tick := p.tick + int64(h.recorder.Pending()) + 1
		at := float64(tick * move.TickMillis)
		if at > millis {
			break
		}
		sample := h.last.Add(position.Sub(h.last).Scale((at - h.lastAt) / (millis - h.lastAt)))
		h.samples[tick&3] = sample
		if h.recorder.Add(sample.Vec()); h.recorder.Pending() == move.Lookahead {
			p.stepPath()
		}
	}
	h.last, h.lastAt = position, max(millis, h.lastAt)
}

func (p *pilot) stepPath() {
	h := &p.path
	p.step(h.recorder.Next(p.walls(), p.body))
	h.refused = p.body.Position.Point().Distance(h.samples[p.tick&3]) > refusedDistance
}

// endPath plays what is left of the record, and goes back to steering.
func (p *pilot) endPath() {
	for p.path.active && p.path.recorder.Pending() > 0 {
		p.stepPath()
	}
	p.path.active = false
}
