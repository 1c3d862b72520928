package sim

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/everacre/everacre/world"
)

// The realm's entity lists every timer and post that is owed. A handler strikes its
// own out, so one that runs twice finds none, and one that is lost stays listed.
var (
	owed  = world.NewComponent[[]debt]("owed", world.Server)
	alarm = world.NewTimer[debt]("alarm")
	mail  = world.NewPost[debt]("mail")

	// The realm's own timer repeats, and keeps the time of its next beat.
	pulse    = world.NewTimer[string]("pulse")
	nextBeat = world.NewComponent[int64]("next beat", world.Server)
)

const beat = 700 // milliseconds

type debt struct {
	Token    int
	From, To world.ID // a timer has no sender
	Due      int64
}

func (d debt) refused() bool { return d.Token%5 == 0 }

// timersSeen counts what the seeds have put to the test.
type timersSeen struct{ alarms, posts, returns, beats int }

func (t *timersSeen) add(more timersSeen) {
	*t = timersSeen{t.alarms + more.alarms, t.posts + more.posts, t.returns + more.returns, t.beats + more.beats}
}

func (t *timersSeen) check(test *testing.T) {
	test.Logf("handlers of timers and posts ran: %+v", *t)
	if *seeds >= 20 && min(t.alarms, t.posts, t.returns, t.beats) == 0 {
		test.Error("timers and posts were not put to the test")
	}
}

func (s *system) handleTimers(g *world.Game) {
	g.Declare(owed, nextBeat)
	alarm.Handle(g, func(tx *world.Tx, e *world.Entity, d debt) error {
		s.timersSeen.alarms++
		return s.strikeOut(tx, d, e.ID() == d.To && tx.Now().UnixMilli() >= d.Due)
	})
	mail.Handle(g, func(tx *world.Tx, to *world.Entity, from world.ID, d debt) error {
		if d.refused() {
			return world.Refusal("SECRET")
		}
		s.timersSeen.posts++
		debts, _ := owed.Get(tx.Realm())
		first := slices.IndexFunc(debts, func(o debt) bool { return o.From == from && o.To == to.ID() && !o.refused() })
		return s.strikeOut(tx, d, first >= 0 && debts[first] == d)
	})
	mail.HandleReturn(g, func(tx *world.Tx, sender *world.Entity, d debt, _ string) error {
		s.timersSeen.returns++
		return s.strikeOut(tx, d, sender.ID() == d.From && (d.refused() || tx.Entity(d.To) == nil))
	})
	g.OnStart(func(tx *world.Tx) error {
		if _, beating := nextBeat.Get(tx.Realm()); !beating {
			nextBeat.Set(tx.Realm(), tx.Now().UnixMilli()+beat)
		}
		pulse.Repeat(tx.Realm(), beat*time.Millisecond, beat*time.Millisecond, "SECRET")
		return nil
	})
	pulse.Handle(g, func(tx *world.Tx, realm *world.Entity, _ string) error {
		s.timersSeen.beats++
		now := tx.Now().UnixMilli()
		next, _ := nextBeat.Get(realm)
		if now < next {
			return fmt.Errorf("the beat for %d came at %d", next, now)
		}
		for next <= now {
			next += beat
		}
		nextBeat.Set(realm, next)
		return nil
	})
}

// strikeOut fails now and then as planned, but only once for a debt, so that the
// wait for the next try stays short.
func (s *system) strikeOut(tx *world.Tx, d debt, inTurn bool) error {
	debts, _ := owed.Get(tx.Realm())
	i := slices.Index(debts, d)
	if i < 0 || !inTurn {
		return fmt.Errorf("%+v came twice or out of turn, with %+v owed", d, debts)
	}
	owed.Set(tx.Realm(), slices.Delete(debts, i, i+1))
	if !s.quiet && d.Token > s.lastFailedDebt && s.Random.IntN(5) == 0 {
		s.lastFailedDebt = d.Token
		return errPlanned
	}
	return nil
}

// arrange starts or cancels an entity's timer, or posts to it.
func (s *system) arrange(tx *world.Tx, e, character *world.Entity) {
	debts, _ := owed.Get(tx.Realm())
	n := s.Random.IntN(6)
	if n < 3 {
		debts = slices.DeleteFunc(debts, func(d debt) bool { return d.From == 0 && d.To == e.ID() })
	}
	s.tokens++
	switch n {
	case 0:
		alarm.Cancel(e)
	case 1, 2:
		after := s.Random.Int64N(2000)
		debts = append(debts, debt{Token: s.tokens, To: e.ID(), Due: tx.Now().UnixMilli() + after})
		alarm.Start(e, time.Duration(after)*time.Millisecond, debts[len(debts)-1])
	default:
		for range n - 2 {
			s.tokens++
			d := debt{Token: s.tokens, From: character.ID(), To: e.ID()}
			debts = append(debts, d)
			if e.Account() != "" && d.Token%2 == 0 {
				mail.SendToName(character, e.Name(), d)
			} else {
				mail.Send(character, e.ID(), d)
			}
		}
	}
	owed.Set(tx.Realm(), debts)
}

// auditTimers says what is still owed. A timer ends with its entity.
func (s *system) auditTimers() (err error) {
	s.do(func(tx *world.Tx) {
		debts, _ := owed.Get(tx.Realm())
		debts = slices.DeleteFunc(debts, func(d debt) bool { return d.From == 0 && tx.Entity(d.To) == nil })
		if next, _ := nextBeat.Get(tx.Realm()); len(debts) > 0 || next <= tx.Now().UnixMilli() {
			err = fmt.Errorf("%+v are owed, and the next beat is at %d", debts, next)
		}
	})
	return err
}

func TestTheDiskKeepsTheGamesTime(t *testing.T) {
	r := newRig(t, Options{})
	var before, after time.Time
	r.do(func(tx *world.Tx) { before = tx.Now() })
	r.Stop()
	r.Now -= 900 // the machine's clock is put back
	r.Start()
	r.do(func(tx *world.Tx) { after = tx.Now() })
	if !after.Equal(before) {
		t.Errorf("the time was %v, and is %v after a restart", before, after)
	}
}
