package realm

import (
	"errors"
	"fmt"
	"time"

	"github.com/everacre/everacre/store"
	"github.com/everacre/everacre/world"
)

// failure tells those who wait for a save that it has failed.
type failure struct {
	done chan struct{}
	err  error // set before done is closed
}

func newFailure() *failure { return &failure{done: make(chan struct{})} }

// checkpoint starts to write the world's changes, if that is due. The owner calls it.
func (run *runner) checkpoint() {
	if !run.running || run.abandoned.Load() != nil {
		return
	}
	if changes := run.shard.Checkpoint(run.clock.now(), false); changes != nil {
		run.writing.Go(func() { _ = run.write(changes) }) // it is logged, and tried again
	}
}

// write writes a checkpoint, and tells the shard how that went.
func (run *runner) write(changes *world.Changes) error {
	began := time.Now()
	err := run.store.Save(*changes)
	run.realm.saveSeconds.UpdateDuration(began)
	if callErr := run.owner.call(nil, func() { run.saved(err) }); callErr != nil {
		return callErr
	}
	return err
}

func (run *runner) saved(err error) {
	switch {
	case run.lost != nil:
		return
	case err != nil && (run.realm.options.Clustered || errors.Is(err, store.ErrDivided)):
		// It may stand or not, so only the database knows how to go on.
		run.log.Warn("the shard could not save, and must start again from its last checkpoint", "error", err)
		run.lose(err)
		return
	case err != nil && !run.failing:
		run.log.Error("cannot save the world; it keeps running, and saving resumes by itself", "error", err)
	case err == nil && run.failing:
		run.log.Info("the world is being saved again")
	}
	if run.failing = err != nil; run.failing {
		run.fail(err)
	}
	run.shard.Saved(err)
}

func (run *runner) fail(err error) {
	run.saveFailed.err = err
	close(run.saveFailed.done)
	run.saveFailed = newFailure()
}

// lose ends a shard that may never save again, and sends its players on. The owner calls it.
func (run *runner) lose(err error) {
	run.lost = err
	run.halt()
	run.fail(err)
	run.stopServing()
}

// saveTheRest runs a last step for the players who are sent away, and saves all.
func (run *runner) saveTheRest(beforeStep func(*world.World)) error {
	err := run.owner.call(nil, func() {
		if run.running {
			beforeStep(run.shard.World)
			run.owner.stepAt(run.clock.now())
		}
		run.halt()
	})
	run.writing.Wait()
	// The first save may only repeat a failed one, and hooks that waited for the
	// second may change more.
	for i := 0; i < 3 && err == nil; i++ {
		var changes *world.Changes
		var lost error
		err = run.owner.call(nil, func() {
			if lost = run.lost; lost == nil {
				changes = run.shard.Checkpoint(run.clock.now(), true)
			}
		})
		if err == nil && changes != nil {
			err = run.write(changes)
		} else if err == nil {
			err = lost
		}
	}
	if err != nil {
		return fmt.Errorf("the world's last changes could not be saved: %w", err)
	}
	return nil
}
