package world

// attempts lets a part of a hook be undone by itself.
type attempts struct {
	current, last uint64 // current is 0 outside any attempt

	// edits holds entities that the Tx had edited already, as they were before an
	// attempt changed them again.
	edits []edit
}

// attempt runs f within the hook, and undoes only f's changes if it fails or panics.
func (tx *Tx) attempt(f func() error) (err error) {
	a := &tx.attempts
	outer, again := a.current, len(a.edits)
	edits, onCommit, onUndo := len(tx.edits), len(tx.onCommit), len(tx.onUndo)
	a.last++
	a.current, err = a.last, errExited
	defer func() {
		if err != nil {
			restore(a.edits[again:])
			tx.undoFrom(edits, onUndo)
			a.edits, tx.edits = shortened(a.edits, again), shortened(tx.edits, edits)
			tx.onCommit, tx.onUndo = shortened(tx.onCommit, onCommit), shortened(tx.onUndo, onUndo)
		}
		a.current = outer
		if outer == 0 {
			a.edits = emptied(a.edits)
		}
	}()
	return f()
}
