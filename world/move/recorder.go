package move

const (
	// Lookahead is how many samples a Recorder sees before it gives a velocity.
	Lookahead = 3

	// tolerance is how far the compacted path may be from the samples: 0.08 tile.
	tolerance = 20

	// horizon is how many ticks ahead a new leg may aim.
	horizon = 16

	// roundingNoise is the square of the largest bend that rounding alone puts
	// into the samples of a straight line.
	roundingNoise = 8
)

// Recorder compacts a path, sampled once a tick, into few changes of velocity.
// At every tick, a Body that Steps by those velocities is within 0.08 tile of
// that tick's sample, unless the path itself breaks the body's rules.
//
// Each velocity is aimed from where the body is, not from the last sample, so
// rounding never adds up. Time and memory for a sample are constant.
type Recorder struct {
	recent   [5]Vec // the newest is last
	pending  int
	velocity Vec
}

// Reset starts a new path at a position.
func (r *Recorder) Reset(at Vec) { *r = Recorder{recent: [5]Vec{at, at, at, at, at}} }

// Add takes the next tick's sample. Pending must be below Lookahead.
func (r *Recorder) Add(sample Vec) {
	copy(r.recent[:], r.recent[1:])
	r.recent[len(r.recent)-1] = sample
	r.pending++
}

// Pending returns how many samples wait for Next. Call Next when there are
// Lookahead of them, and to use up the rest when the path ends.
func (r *Recorder) Pending() int { return r.pending }

// Next returns the velocity that takes b to the oldest pending sample. The
// caller then Steps the body by it.
func (r *Recorder) Next(t Terrain, b Body) Vec {
	ahead := r.recent[len(r.recent)-r.pending:]
	r.pending--
	switch {
	case ahead[0] == ahead[len(ahead)-1] && ahead[0] == ahead[len(ahead)/2]:
		r.velocity = exactly(t, b, ahead[0]) // a pause is kept, in its very place
	case !follows(t, b, r.velocity, ahead):
		r.velocity = r.aim(t, b, ahead)
	}
	return r.velocity
}

// exactly returns the velocity that reaches a sample in one tick, or as near as
// the rules allow.
func exactly(t Terrain, b Body, sample Vec) Vec {
	v := sample.Sub(b.Position).bounded()
	if b.Step(t, v) == (Vec{}) {
		return Vec{}
	}
	return v
}

// follows reports whether a tick at velocity v stays near the path, meets no
// objection from the rules, and leaves a way back onto the path. Without that
// last, a body could catch on a corner that the path just cleared.
func follows(t Terrain, b Body, v Vec, ahead []Vec) bool {
	if b.Step(t, v) != v || !b.Position.within(ahead[0], tolerance) {
		return false
	}
	if len(ahead) > 1 {
		b.Step(t, ahead[1].Sub(b.Position))
		return b.Position == ahead[1]
	}
	return true
}

// aim finds the velocity that stays near the path for longest, guessing that
// the path goes on bending as it does now.
func (r *Recorder) aim(t Terrain, b Body, ahead []Vec) Vec {
	path := r.predict(ahead)
	// A body that drifted to the outside of a bend lasts longest when it cuts
	// across to the inside and comes out again.
	drift := b.Position.Sub(r.recent[len(r.recent)-len(ahead)-1]).bounded().scale(3, 4)
	for n := int32(horizon); n > 1; n-- {
		for _, offset := range [2]Vec{{}, drift} {
			v := path[n-1].Add(offset).Sub(b.Position).over(n)
			if staysNear(b.Position, v, path[:n]) && follows(t, b, v, ahead) {
				return v
			}
		}
	}
	return exactly(t, b, ahead[0])
}

func (r *Recorder) predict(ahead []Vec) (path [horizon]Vec) {
	last := r.recent[4]
	var pace, bend Vec // over two ticks
	if last != r.recent[3] {
		pace = last.Sub(r.recent[2]).bounded()
		bend = pace.Sub(r.recent[2].Sub(r.recent[0]).bounded())
		// A sharp turn that is already over says nothing of what comes next.
		latest := last.Sub(r.recent[3]).Sub(r.recent[3].Sub(r.recent[2]))
		if bend.square() <= roundingNoise || bend.longestAxis() > 8*(latest.longestAxis()+2) {
			bend = Vec{}
		}
	}
	known := copy(path[:], ahead)
	for i := known; i < horizon; i++ {
		j := int64(i - known + 1)
		path[i] = last.Add(pace.scale(4*j, 1).Add(bend.scale(j*(j+2), 1)).over(8))
	}
	return path
}

func staysNear(at, v Vec, path []Vec) bool {
	for _, p := range path {
		if at = at.Add(v); !at.within(p, tolerance) {
			return false
		}
	}
	return true
}
