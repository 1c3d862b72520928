package realm

import (
	"context"
	"time"
)

const checkpointWait = 500 * time.Millisecond

// saveIfWanted starts a save at once if a hook waits for one. The lock is held.
func (r *Realm) saveIfWanted() {
	if r.world.SaveWanted() {
		select {
		case r.saveNow <- struct{}{}:
		default:
		}
	}
}

func (r *Realm) checkpoints(ctx context.Context) {
	ticker := time.NewTicker(checkpointWait)
	defer ticker.Stop()
	for failing := false; ; {
		hurry := r.saveNow
		if failing {
			hurry = nil
		}
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		case <-hurry:
		}
		switch err := r.save(); {
		case err != nil && !failing:
			r.log.Error("cannot save the world; it keeps running, and saving resumes by itself", "error", err)
			failing = true
		case err == nil && failing:
			r.log.Info("the world is being saved again")
			failing = false
		}
	}
}

// save writes what changed since the last save. After a failure it tries those
// same changes again, while newer ones collect in the world.
func (r *Realm) save() error {
	if r.unsaved == nil {
		r.mu.Lock()
		changes := r.world.Changes()
		r.mu.Unlock()
		r.unsaved = &changes
	}
	var err error
	if c := r.unsaved; len(c.Saved)+len(c.Moved)+len(c.Deleted) > 0 || c.NextID > max(r.savedNextID, 1) {
		began := time.Now()
		err = r.store.Save(*c)
		r.saveSeconds.UpdateDuration(began)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if err != nil {
		close(r.saveFailed)
		r.saveFailed = make(chan struct{})
		return err
	}
	r.savedNextID, r.unsaved = r.unsaved.NextID, nil
	r.world.Saved()
	r.saveIfWanted()
	return nil
}
