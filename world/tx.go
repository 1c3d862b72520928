package world

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"slices"

	"github.com/everacre/everacre/world/move"
)

// maxAfterSave bounds the hooks that wait, as they do while the disk is full.
const maxAfterSave = 100_000

// errExited stands for a hook that ends its goroutine, as a failing test does.
var errExited = errors.New("the hook did not return")

// Tx is a hook's handle on the world. It and the entities that it gives must be
// used only in hooks; keep an entity's ID for later.
type Tx struct {
	w    *World
	open bool

	edits    []edit
	onCommit []func()
	onUndo   []func()
	attempts attempts
}

// edit is an entity's state before a Tx first changed it.
type edit struct {
	entity *Entity
	before state
}

// Run calls f as a hook, between two ticks. If f fails or panics, its changes
// and messages are undone and Run returns the cause.
func (w *World) Run(f func(*Tx) error) error {
	err := w.transact(f)
	w.sendAbroad()
	return err
}

func (w *World) transact(f func(*Tx) error) (err error) {
	tx := &w.tx
	if tx.open {
		panic("world: Run was called inside a hook; use the hook's Tx")
	}
	tx.open, err = true, errExited
	defer func() {
		tx.open = false
		if err != nil {
			tx.undoFrom(0, 0)
		} else {
			tx.commit()
		}
		tx.edits, tx.onCommit, tx.onUndo = emptied(tx.edits), emptied(tx.onCommit), emptied(tx.onUndo)
	}()
	defer recoverInto(&err)
	return f(tx)
}

// recoverInto, when deferred, turns a panic into an error.
func recoverInto(err *error) {
	switch cause := recover().(type) {
	case nil:
	case error:
		*err = fmt.Errorf("panic: %w\n%s", cause, debug.Stack())
	default:
		*err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
	}
}

// undoFrom undoes all but the first so many edits and other changes.
func (tx *Tx) undoFrom(edits, others int) {
	restore(tx.edits[edits:])
	for _, edit := range tx.edits[edits:] {
		edit.entity.edited = false
	}
	for _, f := range slices.Backward(tx.onUndo[others:]) {
		f()
	}
}

func restore(edits []edit) {
	for _, edit := range slices.Backward(edits) {
		e := edit.entity
		if e.indexed {
			e.w.indexes.follow(e.id, e.components, edit.before.components)
		}
		e.state = edit.before
		e.w.reindex(e)
	}
}

func (tx *Tx) commit() {
	for i := range tx.edits {
		edit := &tx.edits[i]
		edit.entity.edited = false
		tx.w.settle(edit.entity, &edit.before)
	}
	for _, f := range tx.onCommit {
		f()
	}
}

// current returns the open Tx.
func (w *World) current() *Tx {
	if !w.tx.open {
		panic("world: an entity was changed outside a hook; use Server.Do")
	}
	return &w.tx
}

// later runs f if the open Tx succeeds.
func (w *World) later(f func()) {
	tx := w.current()
	tx.onCommit = append(tx.onCommit, f)
}

// faults are by the name of their hook.
type faults map[string]*fault

// fault counts the failures of one hook, so that it fills no log.
type fault struct {
	quietUntil int64
	skipped    int
}

// hook runs game code and logs its failure.
func (w *World) hook(name string, f func(*Tx) error) { _ = w.hookOf(name, "", f) }

// hookOf is hook for a name in two parts, such as "Think of " and a kind, which
// are joined only for the log. It returns the failure too.
func (w *World) hookOf(name, subject string, f func(*Tx) error) error {
	w.options.Watch(name, subject)
	err := w.Run(f)
	w.options.Watch("", "")
	if err != nil {
		w.logFault(name+subject, err)
	}
	return err
}

func (w *World) logFault(hook string, err error) {
	if errors.As(err, new(Refusal)) {
		return
	}
	if w.options.Failed != nil {
		w.options.Failed(hook, err)
	}
	f := w.faults[hook]
	if f == nil {
		f = &fault{quietUntil: w.tick}
		w.faults[hook] = f
	}
	if w.tick < f.quietUntil {
		f.skipped++
		return
	}
	w.options.Log.Error("a hook failed and was undone", "hook", hook, "error", err, "unlogged_before", f.skipped)
	*f = fault{quietUntil: w.tick + 1000/move.TickMillis}
}

// Rand returns the world's source of random numbers. It is not for secrets.
func (tx *Tx) Rand() *rand.Rand { return tx.w.random }

// AfterSave runs a hook once the changes made so far are on disk, and asks for
// them to be written at once. It panics if 100,000 are waiting already.
func (tx *Tx) AfterSave(hook func(*Tx) error) {
	if len(tx.w.ledger.afterSave) >= maxAfterSave {
		panic(fmt.Sprintf("world: %d hooks are waiting for a save already", maxAfterSave))
	}
	tx.w.later(func() { tx.w.ledger.afterSave = append(tx.w.ledger.afterSave, hook) })
}
