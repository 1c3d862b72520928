package realm

import (
	"context"
	"errors"

	"github.com/everacre/everacre/api/internal/live"
	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/store"
	"github.com/everacre/everacre/world"
)

// change has the owner change the world between two ticks, however long that takes.
// It does nothing once the realm has closed.
func (r *Realm) change(f func(*world.World)) {
	_ = r.owner.call(nil, func() { f(r.shard.World) })
}

// Start runs the game's hooks for the realm's start.
func (r *Realm) Start(ctx context.Context) {
	stop := context.AfterFunc(ctx, r.abandonIfStuck)
	defer stop()
	r.change((*world.World).Start)
}

// SetMap swaps a published map into the world, between two ticks.
func (r *Realm) SetMap(data *world.MapData) { r.change(func(w *world.World) { w.SetMap(data) }) }

// WithdrawMap takes a map out of the world.
func (r *Realm) WithdrawMap(name string) { r.change(func(w *world.World) { w.WithdrawMap(name) }) }

// Apply runs f as a hook between two ticks. What it changes is saved with the next
// checkpoint. While the world is stuck, it refuses with ErrStuck and does not run f.
func (r *Realm) Apply(f func(*world.Tx) error) error {
	stuck, _ := r.watchdog.state()
	result := ErrStopped
	err := r.owner.call(stuck, func() {
		if !r.stopped {
			r.watchdog.watch("Apply or Do", "")
			result = r.shard.World.Run(f)
			r.watchdog.watch("", "")
		}
	})
	if err != nil {
		return err
	}
	return result
}

// Do is Apply, and then waits until the changes are on disk. While the database
// cannot be written, it refuses with store.ErrWrite and does not run f. If that
// begins, or ctx ends, during the wait, the changes stand and are saved later.
func (r *Realm) Do(ctx context.Context, f func(*world.Tx) error) error {
	if err := r.store.Health(); err != nil {
		return errors.Join(store.ErrWrite, err)
	}
	saved := make(chan struct{})
	var failed chan struct{}
	err := r.Apply(func(tx *world.Tx) error {
		failed = r.saveFailed
		tx.AfterSave(func(*world.Tx) error { close(saved); return nil })
		return f(tx)
	})
	if err != nil {
		return err
	}
	stuck, _ := r.watchdog.state()
	select {
	case <-saved:
		return nil
	case <-failed:
		return errors.Join(store.ErrWrite, r.store.Health())
	case <-stuck:
		return ErrStuck
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Enter opens a session for one of an account's characters. Network names where
// the request came from, or is "" for no limit. The caller fills in the entry's
// UDP and WebSocket.
func (r *Realm) Enter(account string, id world.ID, resume uint32, network string, features ...string) (entry wire.Entry, err error) {
	err = r.Apply(func(tx *world.Tx) error {
		if e := tx.Entity(id); e == nil || account == "" || e.Account() != account {
			return ErrNoCharacter
		}
		return nil
	})
	if err != nil {
		return entry, err
	}
	err = r.keeperOf(id).with(func(hub *live.Hub) (err error) {
		entry, err = hub.Admit(r.clock.now(), id, resume, network, features...)
		return err
	})
	return entry, err
}

func (r *Realm) keeperOf(character world.ID) *worker { return r.workers[r.hubs.OfCharacter(character)] }

// Expel ends an account's sessions, even those that have yet to connect.
func (r *Realm) Expel(_ context.Context, account, reason string) error {
	return r.eachCharacter(account, func(hub *live.Hub, id world.ID) { hub.Expel(r.clock.now(), id, reason) })
}

// eachCharacter calls f with each of an account's characters and the hub of its sessions.
func (r *Realm) eachCharacter(account string, f func(*live.Hub, world.ID)) error {
	var characters []world.ID
	err := r.Apply(func(tx *world.Tx) error {
		for _, e := range tx.Characters(account) {
			characters = append(characters, e.ID())
		}
		return nil
	})
	if err != nil {
		return err
	}
	for _, id := range characters {
		if err := r.keeperOf(id).with(func(hub *live.Hub) error { f(hub, id); return nil }); err != nil {
			return err
		}
	}
	return nil
}

// Erase deletes some accounts' characters, and waits until that is on disk.
func (r *Realm) Erase(ctx context.Context, accounts []string) error {
	return r.Do(ctx, func(tx *world.Tx) error {
		for _, account := range accounts {
			for _, e := range tx.Characters(account) {
				e.Remove()
			}
		}
		return nil
	})
}
