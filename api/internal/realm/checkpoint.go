package realm

import (
	"fmt"
	"time"

	"github.com/everacre/everacre/world"
)

// checkpoint starts to write the world's changes, if that is due. The owner calls it.
func (r *Realm) checkpoint() {
	if !r.running || r.abandoned.Load() != nil {
		return
	}
	if changes := r.shard.Checkpoint(r.clock.now(), false); changes != nil {
		r.writing.Go(func() { _ = r.write(changes) }) // it is logged, and tried again
	}
}

// write writes a checkpoint, and tells the shard how that went.
func (r *Realm) write(changes *world.Changes) error {
	began := time.Now()
	err := r.store.Save(*changes)
	r.saveSeconds.UpdateDuration(began)
	if callErr := r.owner.call(nil, func() { r.saved(err) }); callErr != nil {
		return callErr
	}
	return err
}

func (r *Realm) saved(err error) {
	switch {
	case err != nil && !r.failing:
		r.log.Error("cannot save the world; it keeps running, and saving resumes by itself", "error", err)
	case err == nil && r.failing:
		r.log.Info("the world is being saved again")
	}
	r.failing = err != nil
	if r.failing {
		close(r.saveFailed)
		r.saveFailed = make(chan struct{})
	}
	r.shard.Saved(err)
}

// saveTheRest runs a last step for the players who were sent away, and saves all.
func (r *Realm) saveTheRest() error {
	err := r.owner.call(nil, func() {
		r.owner.ticker.Stop()
		if r.running {
			r.owner.stepAt(r.clock.now())
		}
		r.running, r.stopped = false, true
	})
	r.writing.Wait()
	// The first save may only repeat a failed one, and hooks that waited for the
	// second may change more.
	for i := 0; i < 3 && err == nil; i++ {
		var changes *world.Changes
		err = r.owner.call(nil, func() { changes = r.shard.Checkpoint(r.clock.now(), true) })
		if err == nil && changes != nil {
			err = r.write(changes)
		}
	}
	if err != nil {
		return fmt.Errorf("the world's last changes could not be saved: %w", err)
	}
	return nil
}
