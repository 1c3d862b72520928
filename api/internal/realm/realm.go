// Package realm runs a world: it gives it a clock, its sockets and its database.
//
// One lock guards the world and its sessions. Ticks, packets and callers' hooks
// take turns with it; sealing, sending and saving happen outside it.
package realm

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net"
	"sync"
	"time"

	"github.com/VictoriaMetrics/metrics"

	"github.com/everacre/everacre/api/internal/live"
	"github.com/everacre/everacre/api/internal/names"
	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/store"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/move"
)

// Why a call fails, beside the errors of package live and store.ErrWrite.
var (
	ErrStopped     = errors.New("the realm has stopped")
	ErrNoCharacter = errors.New("this account has no such character")
)

// Options describe a Realm.
type Options struct {
	Game    *world.Game // may be nil
	Crowd   int         // 0 is never
	Store   *store.Store
	UDP     *net.UDPConn // the realm takes it over; only LocalAddr works afterwards
	Metrics *metrics.Set
	Log     *slog.Logger
}

// Realm is a running world. It is safe for concurrent use, but a hook must not
// call it.
type Realm struct {
	store  *store.Store
	socket live.Socket
	log    *slog.Logger
	start  time.Time

	tickSeconds, saveSeconds *metrics.PrometheusHistogram
	saveNow                  chan struct{}
	pipes                    sync.WaitGroup
	priority                 priority

	mu         sync.Mutex
	world      *world.World
	hub        *live.Hub
	stopped    bool
	saveFailed chan struct{} // closed, and replaced, when a save fails

	// Only the checkpoint loop uses these, and Close after it.
	unsaved     *world.Changes
	savedNextID world.ID
}

// Open loads a realm's entities. Give it its maps, call Run, and then Close.
func Open(o Options) (*Realm, error) {
	r := &Realm{store: o.Store, log: o.Log, start: time.Now(), saveNow: make(chan struct{}, 1), saveFailed: make(chan struct{})}
	r.world = world.New(o.Game, world.Options{
		Tick: r.now() / move.TickMillis, Seed: rand.Uint64(), Crowd: o.Crowd, NameKey: names.Key, Log: o.Log,
	})
	var err error
	if r.savedNextID, err = o.Store.Load(func(record world.Record) error { r.world.Load(record); return nil }); err != nil {
		return nil, err
	}
	r.world.SetNextID(r.savedNextID)
	r.hub = live.NewHub(r.world, o.Log)
	if r.socket, err = live.NewSocket(o.UDP); err != nil {
		return nil, err
	}
	r.register(o.Metrics)
	return r, nil
}

// now returns the server's clock in milliseconds. It starts at the time of day,
// and then ignores changes to that.
func (r *Realm) now() int64 { return r.start.UnixMilli() + time.Since(r.start).Milliseconds() }

// Run ticks and saves until ctx ends, and then ends every session.
func (r *Realm) Run(ctx context.Context) {
	var saving sync.WaitGroup
	saving.Go(func() { r.checkpoints(ctx) })
	r.ticks(ctx)
	saving.Wait()
	r.pipes.Wait()
}

// Close saves what is left. Call it after Run has returned, or instead of Run.
func (r *Realm) Close() error {
	r.mu.Lock()
	r.stopped = true
	r.mu.Unlock()
	var err error
	// The first save may only repeat a failed one, and hooks that waited for the
	// second may change more.
	for i := 0; i < 3 && err == nil; i++ {
		err = r.save()
	}
	if err != nil {
		err = fmt.Errorf("the world's last changes could not be saved: %w", err)
	}
	return errors.Join(err, r.socket.Close())
}

// SetMap swaps a published map into the world, between two ticks.
func (r *Realm) SetMap(data *world.MapData) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.world.SetMap(data)
}

// WithdrawMap takes a map out of the world.
func (r *Realm) WithdrawMap(name string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.world.WithdrawMap(name)
}

// Players counts those who are connected.
func (r *Realm) Players() int { return int(r.hub.Stats.Players.Load()) }

// Apply runs f as a hook between two ticks. What it changes is saved with the next
// checkpoint.
func (r *Realm) Apply(f func(*world.Tx) error) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.stopped {
		return ErrStopped
	}
	defer r.saveIfWanted()
	return r.world.Run(f)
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
	select {
	case <-saved:
		return nil
	case <-failed:
		return errors.Join(store.ErrWrite, r.store.Health())
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Enter opens a session for one of an account's characters. Network names where
// the request came from, or is "" for no limit. The caller fills in the entry's
// UDP and WebSocket.
func (r *Realm) Enter(account string, id world.ID, resume uint32, network string) (entry wire.Entry, err error) {
	err = r.Apply(func(tx *world.Tx) (err error) {
		if e := tx.Entity(id); e == nil || account == "" || e.Account() != account {
			return ErrNoCharacter
		}
		entry, err = r.hub.Admit(r.now(), id, resume, network)
		return err
	})
	return entry, err
}

// Expel ends an account's sessions, even those that have yet to connect.
func (r *Realm) Expel(_ context.Context, account, reason string) error {
	return r.Apply(func(tx *world.Tx) error {
		for _, e := range tx.Characters(account) {
			r.hub.Expel(r.now(), e.ID(), reason)
		}
		return nil
	})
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
