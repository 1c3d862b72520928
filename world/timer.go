package world

import (
	"errors"
	"fmt"
	"time"
)

// Timer is a kind of timer that entities can have, one each, with a value of Go
// type T. It is saved with its entity, and fires exactly once, whether that is
// awake, asleep or offline. It ends with its entity.
type Timer[T any] struct{ component string }

// NewTimer describes a timer. Its name, of up to 48 bytes, is how it is saved.
func NewTimer[T any](name string) Timer[T] { return Timer[T]{appointmentName(timerPrefix, name)} }

// Name returns the timer's name.
func (t Timer[T]) Name() string { return t.component[len(timerPrefix):] }

// Handle makes a hook of a game run when the timer fires. If the hook fails, it is
// tried again later. A Refusal undoes it too, but counts as the firing.
func (t Timer[T]) Handle(g *Game, hook func(tx *Tx, e *Entity, value T) error) {
	register(&g.appointments, "handler for", t.component, func(tx *Tx, e *Entity, a appointment) error {
		value, err := valueOf[T](a)
		if err != nil {
			return err
		}
		return hook(tx, e, value)
	})
}

// Start has the timer fire once, after a time and never in this tick. It replaces
// the one that the entity has. It panics if the game has no handler for it, or the
// value is over 60 KiB as JSON.
func (t Timer[T]) Start(e *Entity, after time.Duration, value T) {
	e.setAppointment(t.component, appointment{Due: e.w.dueAfter(after), Value: e.w.valueFor(t.component, value)})
}

// Repeat is Start for a timer that goes on to fire once in each period. Periods
// that were missed fire as one, and the next is on time.
//
// If it repeats with that period already, only its value changes. So a hook may
// call Repeat at each start or join.
func (t Timer[T]) Repeat(e *Entity, after, period time.Duration, value T) {
	if period <= 0 {
		panic(fmt.Errorf("timer %q cannot repeat every %v", t.Name(), period))
	}
	next := appointment{Due: e.w.dueAfter(after), Every: millis(period), Value: e.w.valueFor(t.component, value)}
	if running, _ := e.appointment(t.component); running.Every == next.Every {
		next.Due = running.Due
	}
	e.setAppointment(t.component, next)
}

// Cancel stops the entity's timer, if it has one.
func (t Timer[T]) Cancel(e *Entity) { must(e.setComponent(t.component, nil)) }

// Left returns the time until the entity's timer is due, and whether it has one.
func (t Timer[T]) Left(e *Entity) (time.Duration, bool) {
	a, ok := e.appointment(t.component)
	if !ok {
		return 0, false
	}
	return max(time.UnixMilli(a.Due).Sub(e.w.tx.Now()), 0), true
}

// millis rounds up, to at least 1.
func millis(d time.Duration) int64 { return (max(d, 1) - 1).Milliseconds() + 1 }

func (w *World) dueAfter(d time.Duration) int64 { return w.current().Now().UnixMilli() + millis(d) }

// fireTimer spends a timer and runs its handler in one hook, so that both are
// saved or neither.
func (w *World) fireTimer(component string, e *Entity) error {
	err := w.hookOf("", component, func(tx *Tx) error {
		return w.game.appointments[component](tx, e, tx.spendTimer(component, e))
	})
	if err != nil && errors.As(err, new(Refusal)) {
		return w.hookOf("", component, func(tx *Tx) error { tx.spendTimer(component, e); return nil })
	}
	return err
}

func (tx *Tx) spendTimer(component string, e *Entity) appointment {
	a, _ := e.appointment(component)
	now := tx.Now().UnixMilli()
	if a.Every == 0 {
		must(e.setComponent(component, nil))
		return a
	}
	next := a
	next.Due += ((now-a.Due)/a.Every + 1) * a.Every
	e.setAppointment(component, next)
	return a
}
