package gametest

import (
	"slices"
	"time"

	"github.com/everacre/everacre/api/internal/shard"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/feed"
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
	r.check(nil)
}

// Skip jumps over some time. It plays the ticks at which timers and posts are due, so
// each fires on time, and few others: Think and OnTick hardly run. Players stop.
func (r *Realm) Skip(d time.Duration) {
	r.t.Helper()
	end := r.now + ticksIn(d)*move.TickMillis
	for _, p := range r.players() {
		p.session.replica.Steer(r.now, move.Vec{})
	}
	// Their last steps reach the server first. After that it hears of no movement, or
	// it would play each tick of their standing still.
	for n := 0; n < stoppingTicks && r.now < end; n++ {
		r.tick()
	}
	for r.now < end && len(r.failures) == 0 {
		r.step(r.now+move.TickMillis, false)
		if r.now < end {
			due := r.shard.World.NextDue(end / move.TickMillis)
			r.step(max(due*move.TickMillis, r.now+move.TickMillis), false)
		}
	}
	r.check(nil)
}

const stoppingTicks = 3

func (r *Realm) tick() (saved bool) { return r.step(r.now+move.TickMillis, true) }

// settle plays a tick, and another for what was sent after a save.
func (r *Realm) settle() {
	if r.tick() {
		r.tick()
	}
}

// step plays the tick of a moment, and reports whether a hook had it saved.
func (r *Realm) step(now int64, hearMoves bool) (saved bool) {
	r.now = now
	players := r.players()
	for _, p := range players {
		r.note(p.session.exchange(now, r.inputs, hearMoves))
	}
	frames := r.shard.Step(now, []*shard.Inputs{r.inputs})
	r.inputs = shard.NewInputs()
	for _, part := range frames.Parts {
		for _, seat := range part.To {
			if s := r.seated[seat].session; s != nil {
				s.write(frames.Tick, part.Ops)
			}
		}
	}
	for _, p := range players {
		r.note(p.session.deliver(now))
		p.readEvents()
	}
	for _, note := range frames.Notes {
		r.takeNote(note)
	}
	saved = r.shard.World.SaveWanted()
	if saved {
		r.save()
	}
	return saved
}

func (r *Realm) takeNote(note shard.Note) {
	switch p := r.seated[note.Seat]; {
	case !p.Online():
	case note.Kind == shard.Dismissed:
		p.kicked = note.Text
		p.unseat()
	case note.Kind == shard.Awaits:
		r.inputs.Reports = append(r.inputs.Reports, shard.Report{Seat: note.Seat})
	}
}

// players returns those who are online.
func (r *Realm) players() []*Player {
	return slices.DeleteFunc(slices.Clone(r.seated), func(p *Player) bool { return !p.Online() })
}

func (r *Realm) seat(id world.ID) *Player {
	seat := shard.Seat(len(r.seated))
	p := &Player{realm: r, id: id, seat: seat, session: newSession(r.now, id)}
	r.seated = append(r.seated, p)
	r.inputs.Seatings = append(r.inputs.Seatings, shard.Seating{Seat: seat, Character: id, Features: feed.FeaturesNamed(feed.FeatureNames())})
	return p
}
