package realm

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/everacre/everacre/store"
	"github.com/everacre/everacre/world"
)

// moveWait is how long a call waits for an entity or a shard that is on its way.
const moveWait = 5 * time.Second

// Elsewhere refuses a call whose role another node holds. Nothing has been done.
type Elsewhere struct{ Role string }

func (e Elsewhere) Error() string { return fmt.Sprintf("another node of the cluster runs %q", e.Role) }

// Unwrap lets a game tell it from other failures.
func (Elsewhere) Unwrap() error { return world.ErrElsewhere }

// Target is the shard in which calls run: that of an entity or a map, or else main.
type Target struct {
	realm   *Realm
	entity  world.ID
	mapName string
	shard   string
}

// AtEntity returns the Target that has an entity.
func (r *Realm) AtEntity(id world.ID) Target { return Target{realm: r, entity: id} }

// AtMap returns the Target that has a map or an instance.
func (r *Realm) AtMap(name string) Target { return Target{realm: r, mapName: name} }

// AtShard returns the Target of a shard.
func (r *Realm) AtShard(name string) Target { return Target{realm: r, shard: name} }

// find returns the target's shard, and whether its entity is known to be there or on its way.
func (t Target) find() (shard string, saved bool, err error) {
	sharding, db := t.realm.layout.Load().sharding, t.realm.options.Store
	switch instance := world.InstanceID(t.mapName); {
	case len(sharding.Others) == 0:
	case t.shard != "":
		return t.shard, false, nil
	case t.entity != 0:
		return db.ShardOf(t.entity)
	case instance != 0:
		return db.ShardOf(instance)
	case t.mapName != "":
		return sharding.OfMap(t.mapName), false, nil
	}
	return world.MainShard, false, nil
}

// apply runs f as a hook in the target's shard, which it returns.
func (t Target) apply(f func(*runner, *world.Tx) error) (*runner, error) {
	for began, wait := time.Now(), time.Millisecond; ; wait = min(wait*3/2, 20*time.Millisecond) {
		name, saved, err := t.find()
		switch {
		case t.realm.closed.Load():
			return nil, ErrStopped
		case err != nil:
			return nil, err
		case !t.realm.holds(name):
			return nil, Elsewhere{name}
		}
		if run := t.realm.runnerNamed(name); run != nil {
			err := run.apply(func(tx *world.Tx) error {
				if t.entity != 0 && !run.shard.World.Holds(t.entity) {
					if _, abroad := tx.Locate(t.entity); saved || abroad {
						return errNotYet
					}
				}
				return f(run, tx)
			})
			if !errors.Is(err, errNotYet) {
				return run, err
			}
		}
		if time.Since(began) > moveWait {
			return nil, ErrMoving
		}
		time.Sleep(wait)
	}
}

// errNotYet says that a hook has not run, and can be tried again.
var errNotYet = fmt.Errorf("%w", ErrMoving)

func (run *runner) apply(f func(*world.Tx) error) error {
	stuck, _ := run.watchdog.state()
	result := errNotYet
	err := run.owner.call(stuck, func() {
		if !run.stopped {
			run.watchdog.watch("Apply or Do", "")
			result = run.shard.World.Run(f)
			run.watchdog.watch("", "")
		}
	})
	if errors.Is(err, ErrStopped) && run.abandoned.Load() == nil {
		return errNotYet
	} else if err != nil {
		return err
	}
	return result
}

// Apply runs f as a hook between two ticks. What it changes is saved with the next
// checkpoint. While the world is stuck, it refuses with ErrStuck and does not run f.
func (t Target) Apply(f func(*world.Tx) error) error {
	_, err := t.apply(func(_ *runner, tx *world.Tx) error { return f(tx) })
	return err
}

// Read calls f between two ticks, as Apply does, for what only the server may ask of
// the world.
func (t Target) Read(f func(*world.World) error) error {
	_, err := t.apply(func(run *runner, _ *world.Tx) error { return f(run.shard.World) })
	return err
}

// Do is Apply, and then waits until the changes are on disk. While the database
// cannot be written, it refuses with store.ErrWrite and does not run f. If that
// begins, or ctx ends, during the wait, a lone server saves the changes later.
func (t Target) Do(ctx context.Context, f func(*world.Tx) error) error {
	if err := t.realm.options.Store.Health(); err != nil {
		return errors.Join(store.ErrWrite, err)
	}
	var wait func(context.Context) error
	_, err := t.apply(func(run *runner, tx *world.Tx) error {
		wait = run.awaitSave(tx)
		return f(tx)
	})
	if err != nil {
		return err
	}
	return wait(ctx)
}

// awaitSave returns a function that waits until a hook's changes are on disk.
func (run *runner) awaitSave(tx *world.Tx) func(context.Context) error {
	saved, failed := make(chan struct{}), run.saveFailed
	tx.AfterSave(func(*world.Tx) error { close(saved); return nil })
	return func(ctx context.Context) error {
		stuck, _ := run.watchdog.state()
		select {
		case <-saved:
			return nil
		case <-failed.done:
			return errors.Join(store.ErrWrite, failed.err)
		case <-stuck:
			return ErrStuck
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
