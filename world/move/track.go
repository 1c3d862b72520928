package move

import "math"

// Leg says that from Tick on, until the next leg, an entity moves from From at
// Velocity.
type Leg struct {
	Tick           int64
	From, Velocity Vec
	Pose
}

// At returns where the leg has got to at a tick.
func (l Leg) At(tick int64) Vec {
	n := int32(tick - l.Tick) // too large only at rest, where it does not matter
	return l.From.Add(Vec{l.Velocity.X * n, l.Velocity.Y * n, l.Velocity.Z * n})
}

// Track is an entity's recent movement, from which any moment can be played.
type Track struct {
	Legs []Leg // by rising Tick

	// Heading is the last velocity over the ground before Legs, which gives an
	// entity at rest its facing.
	Heading Vec
}

// Add appends a leg, in place of any that begin as late.
func (t *Track) Add(leg Leg) {
	n := len(t.Legs)
	for n > 0 && t.Legs[n-1].Tick >= leg.Tick {
		n--
	}
	t.Legs = append(t.Legs[:n], leg)
}

// Last returns the newest leg. The track must have one.
func (t *Track) Last() Leg { return t.Legs[len(t.Legs)-1] }

// Since returns the part of the track that plays a tick and all after it. It
// shares t's legs.
func (t *Track) Since(tick int64) Track {
	i := t.index(tick)
	return Track{Legs: t.Legs[i:], Heading: t.heading(i - 1)}
}

// Forget drops the legs that ended by a tick.
func (t *Track) Forget(tick int64) {
	rest := t.Since(tick)
	t.Legs, t.Heading = t.Legs[:copy(t.Legs, rest.Legs)], rest.Heading
}

// At returns the position at a tick. Before its first leg, an entity stands at
// that leg's start.
func (t *Track) At(tick int64) Vec {
	leg := t.Legs[t.index(tick)]
	return leg.At(max(tick, leg.Tick))
}

// Sample is an entity at one moment.
type Sample struct {
	Position  Point
	Velocity  Point
	Facing    Facing // never zero
	Animation uint8
}

// Play returns the entity at a moment, given in milliseconds of the server's clock.
func (t *Track) Play(millis float64) Sample {
	tick := int64(math.Floor(millis / TickMillis))
	i := t.index(tick)
	leg := t.Legs[i]
	s := Sample{Position: leg.From.Point(), Facing: leg.Facing, Animation: leg.Animation}
	if tick >= leg.Tick {
		part := (millis - float64(tick*TickMillis)) / TickMillis
		s.Position = leg.At(tick).Point().Add(leg.Velocity.Point().Scale(part))
		s.Velocity = leg.Velocity.PerSecond()
	}
	if s.Facing == (Facing{}) {
		s.Facing = Toward(math.Pi / 2)
		if h := t.heading(i); h != (Vec{}) {
			s.Facing = Toward(math.Atan2(float64(h.Y), float64(h.X)))
		}
	}
	return s
}

func (t *Track) index(tick int64) int {
	i := len(t.Legs) - 1
	for i > 0 && t.Legs[i].Tick > tick {
		i--
	}
	return i
}

func (t *Track) heading(i int) Vec {
	for ; i >= 0; i-- {
		if v := t.Legs[i].Velocity; v.X != 0 || v.Y != 0 {
			return Vec{X: v.X, Y: v.Y}
		}
	}
	return t.Heading
}
