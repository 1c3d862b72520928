package realm

import (
	"errors"
	"fmt"
	"slices"

	"github.com/everacre/everacre/api/internal/names"
	"github.com/everacre/everacre/store"
	"github.com/everacre/everacre/world"
)

// layout is how the realm is divided.
type layout struct {
	sharding world.Sharding
	// directory is nil while one shard in one process knows every character itself.
	directory world.Directory
}

// Pause stops every shard cleanly, for the database to be divided anew. Calls wait for Resume.
func (r *Realm) Pause() {
	r.arranging.Lock()
	defer r.arranging.Unlock()
	r.paused = true
	if err := r.together(func(run *runner) error { return run.stop(leaving) }); err != nil && !errors.Is(err, store.ErrDivided) {
		r.options.Log.Error("a shard starts again from its last checkpoint", "error", err)
	}
}

// Resume loads the shards of a Sharding, which must be the one that the content was read with.
func (r *Realm) Resume(sharding world.Sharding) (err error) {
	r.arranging.Lock()
	defer r.arranging.Unlock()
	next := &layout{sharding: sharding}
	if r.options.Clustered || len(sharding.Others) > 0 {
		if next.directory, err = r.options.Store.Directory(names.Key); err != nil {
			return err
		}
	}
	r.layout.Store(next)
	r.unloadable.Store(nil)
	r.paused = false
	for _, name := range sharding.Names() {
		err = errors.Join(err, r.load(name))
	}
	return err
}

// Shards returns the names of all the realm's shards.
func (r *Realm) Shards() []string { return r.layout.Load().sharding.Names() }

func (r *Realm) holds(shard string) bool {
	_, held := r.held.Load(shard)
	return held || !r.options.Clustered
}

// Take has a node run a shard.
func (r *Realm) Take(shard string) error {
	r.held.Store(shard, true)
	r.arranging.Lock()
	defer r.arranging.Unlock()
	return r.load(shard)
}

// Yield has a node stop a shard. With save, its players wait for the next holder, and
// notice nothing but a pause. Without, what is unsaved is dropped.
func (r *Realm) Yield(shard string, save bool) error {
	r.held.Delete(shard)
	how := dropping
	if save {
		how = suspending
	}
	stop := func() error {
		if run := r.runnerNamed(shard); run != nil {
			return run.stop(how)
		}
		return nil
	}
	// The first frees the lock from a stuck shard. The second is for one that was loading.
	err := stop()
	r.arranging.Lock()
	defer r.arranging.Unlock()
	return errors.Join(err, stop())
}

func (r *Realm) runnerNamed(shard string) *runner {
	for run := range r.runners {
		if run.name == shard {
			return run
		}
	}
	return nil
}

// load starts a shard if it should run here, and does not.
func (r *Realm) load(shard string) error {
	slot := slices.Index(r.Shards(), shard)
	if slot < 0 || r.paused || r.closed.Load() || !r.holds(shard) || r.slots[slot].Load() != nil {
		return nil
	}
	run, err := r.newRunner(shard, slot)
	if errors.Is(err, store.ErrDivided) {
		return nil // another Resume is coming
	} else if err != nil {
		r.unloadable.Store(new(fmt.Errorf("%w: the shard %q cannot be loaded; the log says why", ErrStuck, shard)))
		return fmt.Errorf("cannot load the world from %s: %w", r.options.Store.Path(), err)
	}
	run.change(r.content.giveMaps)
	if r.started {
		run.change((*world.World).Start)
	}
	if r.running != nil {
		run.run(r.running)
	}
	r.slots[slot].Store(run)
	return nil
}
