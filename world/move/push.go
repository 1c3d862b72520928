package move

// MaxPush is the most ticks that a Push lasts.
const MaxPush = 5000 / TickMillis

// Push moves a body at a velocity for some ticks, whatever it asks for and whatever
// its own speed. The zero Push covers no tick.
type Push struct {
	Tick, Ticks int64
	Velocity    Vec
}

// End returns the first tick after the push.
func (p Push) End() int64 { return p.Tick + p.Ticks }

// Covers reports whether the push moves a body in a tick.
func (p Push) Covers(tick int64) bool { return tick >= p.Tick && tick < p.End() }

// Unbound returns the body as a push moves it: held by walls, and not by its speed.
func (b *Body) Unbound() Body {
	unbound := *b
	unbound.Speed, unbound.Spent = MaxSpeed, 0
	return unbound
}

// Shove is Step for a tick that a push covers. To the body's own speed, it is a rest.
func (b *Body) Shove(t Terrain, velocity Vec) Vec {
	unbound := b.Unbound()
	moved := unbound.Step(t, velocity)
	b.Position = unbound.Position
	b.Rest(1)
	return moved
}
