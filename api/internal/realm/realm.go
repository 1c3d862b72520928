// Package realm runs a shard: it gives it a clock, sockets and a database.
//
// One goroutine owns the shard, and runs its steps and callers' hooks in turn.
// Workers serve the sessions, and another goroutine writes each checkpoint. They
// exchange values that are never written to again, and share no lock with a hook.
package realm

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/VictoriaMetrics/metrics"

	"github.com/everacre/everacre/api/internal/live"
	"github.com/everacre/everacre/api/internal/names"
	"github.com/everacre/everacre/api/internal/shard"
	"github.com/everacre/everacre/api/internal/socket"
	"github.com/everacre/everacre/store"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/move"
)

// Why a call fails, beside the errors of package live and store.ErrWrite.
var (
	ErrStopped     = errors.New("the realm has stopped")
	ErrStuck       = errors.New("the world is stuck")
	ErrNoCharacter = errors.New("this account has no such character")
)

// Options describe a Realm.
type Options struct {
	Game     *world.Game // may be nil
	Crowd    int         // 0 is never
	SendRate int         // 0 follows the number of players
	Workers  int         // 0 follows the number of cores
	Store    *store.Store
	UDP      *net.UDPConn // the realm takes it over; only LocalAddr works afterwards
	Metrics  *metrics.Set
	Log      *slog.Logger

	stuckAfter time.Duration // tests shorten it
}

// Realm is a running world. It is safe for concurrent use, but a hook must not
// call it.
type Realm struct {
	store    *store.Store
	log      *slog.Logger
	clock    clock
	owner    *owner
	watchdog *watchdog
	priority priority

	udp      socket.UDP
	draining sync.Mutex // of that socket
	hubs     *live.Hubs
	workers  []*worker

	pipes, writing           sync.WaitGroup
	abandoned                atomic.Pointer[error] // why the owner was not waited for
	tickSeconds, saveSeconds *metrics.PrometheusHistogram

	// Only the owner uses these, apart from the shard's Stats.
	shard                     *shard.Shard
	running, stopped, failing bool
	saveFailed                chan struct{} // closed, and replaced, when a save fails
}

// Open loads a realm's entities. Give it its maps, call Run, and then Close.
func Open(o Options) (r *Realm, err error) {
	r = &Realm{
		store: o.Store, log: o.Log, clock: clock{time.Now()}, watchdog: newWatchdog(o.Log, o.stuckAfter),
		saveFailed: make(chan struct{}),
	}
	r.shard, err = Load(o.Store, o.Game, world.Options{
		Tick: r.clock.now() / move.TickMillis, Seed: rand.Uint64(), Crowd: o.Crowd, Log: o.Log, Watch: r.watchdog.watch,
	})
	if err != nil {
		return nil, err
	}
	if r.udp, err = socket.NewUDP(o.UDP); err != nil {
		return nil, err
	}
	warnOfSmallBuffer(o.Log, r.udp.ReadBuffer())
	if o.Workers == 0 {
		o.Workers = min(max(runtime.GOMAXPROCS(0)/2, 1), maxWorkers)
	}
	r.hubs = live.NewHubs(live.Options{Hubs: o.Workers, SendRate: o.SendRate, Log: o.Log})
	for _, hub := range r.hubs.List {
		r.workers = append(r.workers, newWorker(hub))
	}
	r.register(o.Metrics)
	r.owner = newOwner(r.clock, r.watchdog, r.step, r.checkpoint)
	return r, nil
}

// Load returns the shard of what a database holds, with the server's rules for names.
func Load(db *store.Store, game *world.Game, options world.Options) (*shard.Shard, error) {
	options.NameKey, options.CleanName = names.Key, names.Clean
	w := world.New(game, options)
	savedClock, err := db.Clock()
	if err != nil {
		return nil, err
	}
	w.SetClock(savedClock)
	nextID, err := db.Load(func(record world.Record) error { w.Load(record); return nil })
	if err != nil {
		return nil, err
	}
	w.SetNextID(nextID)
	if err := db.LoadEdits(w.LoadEdits); err != nil {
		return nil, err
	}
	if err := finishRenamings(db, w); err != nil {
		return nil, err
	}
	return shard.New(w, nextID), nil
}

func warnOfSmallBuffer(log *slog.Logger, size int) {
	if size > 0 && size < socket.Buffer {
		log.Warn("the kernel caps the UDP buffer, so a crowd of some hundreds will lose packets",
			"bytes", size, "fix", fmt.Sprintf("sysctl -w net.core.rmem_max=%[1]d net.core.wmem_max=%[1]d", socket.Buffer))
	}
}

// Run ticks, serves and saves until ctx ends, and then ends every session.
func (r *Realm) Run(ctx context.Context) {
	context.AfterFunc(ctx, r.abandonIfStuck)
	var working sync.WaitGroup
	for _, w := range r.workers {
		working.Go(func() { r.work(ctx, w) })
	}
	r.change(func(*world.World) {
		r.running = true
		r.owner.ticker.Reset(0)
	})
	working.Wait()
	r.pipes.Wait()
}

// step runs a step, and passes its frames to the workers. The owner calls it.
func (r *Realm) step(now int64, inputs []*shard.Inputs) {
	began := time.Now()
	r.priority.take()
	defer r.priority.release()
	frames := r.shard.Step(now, inputs)
	r.tickSeconds.UpdateDuration(began)
	for _, w := range r.workers {
		select {
		case w.frames <- frames:
		case <-w.stopped:
		}
	}
}

// abandonIfStuck keeps a hook that never returns from holding up a shutdown.
func (r *Realm) abandonIfStuck() {
	stuck, _ := r.watchdog.state()
	select {
	case <-stuck:
		fault := errors.Join(r.Fault(), errors.New("what changed since its last checkpoint is lost"))
		r.abandoned.Store(&fault)
		r.owner.dismiss()
	case <-r.owner.quit:
	}
}

// Close saves what is left. Call it after Run has returned, or instead of Run.
func (r *Realm) Close() error {
	err := r.saveTheRest()
	r.owner.dismiss()
	if fault := r.abandoned.Load(); fault != nil {
		err = *fault
	}
	return errors.Join(err, r.udp.Close())
}

// Fault returns an ErrStuck that names the hook while the world is stuck, or nil.
func (r *Realm) Fault() error {
	_, fault := r.watchdog.state()
	return fault
}

// Players counts those who are connected.
func (r *Realm) Players() int { return int(r.shard.Stats.Players.Load()) }
