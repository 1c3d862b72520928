package gametest

import (
	"errors"
	"time"

	"github.com/everacre/everacre/api/internal/shard"
	"github.com/everacre/everacre/world/move"
)

const tick = move.TickMillis * time.Millisecond

// ticksIn rounds up.
func ticksIn(d time.Duration) int64 {
	if d <= 0 {
		return 0
	}
	return int64((d-1)/tick + 1)
}

// Now returns the game's time, as Tx.Now does.
func (r *Realm) Now() time.Time { return time.UnixMilli(r.now).UTC() }

// Wait plays every tick of some time. For hours, use Skip.
func (r *Realm) Wait(d time.Duration) {
	r.t.Helper()
	for n := ticksIn(d); n > 0 && len(r.failures) == 0; n-- {
		r.tick()
	}
	r.arrive()
	r.check(nil)
}

// Skip jumps over some time. It plays the ticks at which timers and posts are due, so
// each fires on time, and few others: Think and OnTick hardly run. Players stop.
func (r *Realm) Skip(d time.Duration) {
	r.t.Helper()
	end := r.now + ticksIn(d)*move.TickMillis
	for _, p := range r.players() {
		p.steer(move.Vec{})
	}
	// Their last steps reach the server first. After that it hears of no movement, or
	// it would play each tick of their standing still.
	for n := 0; n < stoppingTicks && r.now < end; n++ {
		r.tick()
	}
	for r.now < end && len(r.failures) == 0 {
		r.step(r.now+move.TickMillis, false)
		if r.now < end && !r.hasLetters() && !r.isCrossing() {
			due := end / move.TickMillis
			for _, part := range r.parts {
				due = part.World.NextDue(due)
			}
			r.step(max(due*move.TickMillis, r.now+move.TickMillis), false)
		}
	}
	r.arrive()
	r.check(nil)
}

const stoppingTicks = 3

// settlingTicks bounds the wait for shards that never cease to write to each other.
const settlingTicks = 20

// outcome is what a tick has left for the next.
type outcome struct {
	saved bool // for a hook, which may have sent something then
	sent  bool // from one shard to another
}

func (r *Realm) tick() outcome { return r.step(r.now+move.TickMillis, true) }

// settle plays a tick, another for what was sent after a save, and more while what
// passes between shards has effects.
func (r *Realm) settle() {
	last := r.tick()
	if last.saved {
		last = r.tick()
	}
	for n := 0; n < settlingTicks && (last.sent || r.hasLetters() || r.isCrossing()); n++ {
		last = r.tick()
	}
	r.arrive()
}

// arrive ends a call with each player in a shard, and each shard aware of that.
func (r *Realm) arrive() {
	for n := 0; r.isCrossing() && len(r.failures) == 0; n++ {
		if n == 10*settlingTicks {
			r.note(errors.New("a player is sent from shard to shard without end"))
		}
		r.tick()
	}
	if r.isSharded() {
		r.save(true)
	}
}

// step plays the tick of a moment in every shard.
func (r *Realm) step(now int64, hearMoves bool) (left outcome) {
	r.now = now
	for _, p := range r.players() {
		if p.session.part == nil {
			r.seat(p.session)
		}
		if s := p.session; s.part != nil {
			r.note(s.exchange(now, s.part.inputs, hearMoves))
		}
	}
	for _, part := range r.parts {
		left.sent = r.stepPart(part) || left.sent
	}
	// Several shards save as a server's do, since that is how they learn of each other.
	if left.saved = r.wantsSave(); left.saved || r.isSharded() {
		left.sent = r.save(left.saved) || left.sent
	}
	return left
}

// stepPart reports whether a player has brought messages from another shard.
func (r *Realm) stepPart(part *part) (sent bool) {
	frames := part.Step(r.now, []*shard.Inputs{part.inputs})
	part.inputs = shard.NewInputs()
	for _, frame := range frames.Parts {
		for _, seat := range frame.To {
			if s := part.seated[seat]; s.isCurrent() {
				s.write(frames.Tick, frame.Ops)
			}
		}
	}
	for _, p := range r.players() {
		if s := p.session; s.part == part {
			r.note(s.deliver(r.now))
			p.readEvents()
			sent = s.follow(r.now) || sent
		}
	}
	for _, note := range frames.Notes {
		part.seated[note.Seat].takeNote(note)
	}
	return sent
}
