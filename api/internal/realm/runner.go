package realm

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/everacre/everacre/api/internal/live"
	"github.com/everacre/everacre/api/internal/names"
	"github.com/everacre/everacre/api/internal/shard"
	"github.com/everacre/everacre/store"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/move"
)

// runner runs one shard, from its loading to its stop.
type runner struct {
	realm    *Realm
	name     string
	slot     int
	store    *store.Store
	log      *slog.Logger
	clock    clock
	owner    *owner
	watchdog *watchdog
	priority priority

	hubs    *live.Hubs
	workers []*worker

	serving                 context.Context // ends its sessions
	stopServing             context.CancelFunc
	working, pipes, writing sync.WaitGroup
	abandoned               atomic.Pointer[error] // why the owner was not waited for
	stopOnce                sync.Once
	stopErr                 error

	// Only the owner uses these, apart from the shard's Stats.
	shard                     *shard.Shard
	running, stopped, failing bool
	lost                      error    // why it may never save again
	saveFailed                *failure // replaced when a save fails
}

func (r *Realm) newRunner(name string, slot int) (run *runner, err error) {
	o, layout := r.options, r.layout.Load()
	if len(layout.sharding.Others) > 0 {
		o.Log = o.Log.With("shard", name)
	}
	run = &runner{
		realm: r, name: name, slot: slot, store: o.Store, log: o.Log, clock: r.clock,
		watchdog: newWatchdog(o.Log, o.stuckAfter), saveFailed: newFailure(),
	}
	run.shard, err = Load(o.Store, cmp.Or(r.content.game(), o.Game), world.Options{
		Tick: r.clock.now() / move.TickMillis, Seed: rand.Uint64(), Crowd: o.Crowd, Log: o.Log, Watch: run.watchdog.watch,
		Shard: name, Sharding: layout.sharding, Directory: layout.directory,
	})
	if err != nil {
		return nil, err
	}
	workers := cmp.Or(o.Workers, min(max(runtime.GOMAXPROCS(0)/2/len(r.Shards()), 1), maxWorkers))
	run.hubs = live.NewHubs(live.Options{Hubs: workers, SendRate: o.SendRate, Log: o.Log, Slot: slot, Totals: &r.totals})
	for _, hub := range run.hubs.List {
		run.workers = append(run.workers, newWorker(hub))
	}
	run.serving, run.stopServing = context.WithCancel(context.Background())
	context.AfterFunc(run.serving, run.abandonIfStuck)
	run.owner = newOwner(r.clock, run.watchdog, run.step, run.checkpoint)
	return run, nil
}

// Load returns a shard of what a database holds, with the server's rules for names.
func Load(db *store.Store, game *world.Game, options world.Options) (*shard.Shard, error) {
	options.NameKey, options.CleanName = names.Key, names.Clean
	w := world.New(game, options)
	nextID, err := db.LoadShard(w, cmp.Or(options.Shard, world.MainShard), options.Sharding.Number)
	if err != nil {
		return nil, err
	}
	return shard.New(w, nextID), nil
}

// change has the owner change the world between two ticks, however long that takes.
// It does nothing once the shard has stopped.
func (run *runner) change(f func(*world.World)) {
	_ = run.owner.call(nil, func() { f(run.shard.World) })
}

// run starts to tick, serve and save, until ctx ends or the shard is stopped.
func (run *runner) run(ctx context.Context) {
	forget := context.AfterFunc(ctx, run.stopServing)
	context.AfterFunc(run.serving, func() { forget() })
	for _, w := range run.workers {
		run.working.Go(func() { run.work(run.serving, w) })
	}
	run.startCourier()
	run.change(func(*world.World) {
		run.running = true
		run.owner.ticker.Reset(0)
	})
}

// step runs a step, and passes its frames to the workers. The owner calls it.
func (run *runner) step(now int64, inputs []*shard.Inputs) {
	began := time.Now()
	run.priority.take()
	defer run.priority.release()
	frames := run.shard.Step(now, inputs)
	run.realm.tickSeconds.UpdateDuration(began)
	for _, w := range run.workers {
		select {
		case w.frames <- frames:
		case <-w.stopped:
		}
	}
}

// abandonIfStuck keeps a hook that never returns from holding up a shutdown.
func (run *runner) abandonIfStuck() {
	stuck, _ := run.watchdog.state()
	select {
	case <-stuck:
		_, fault := run.watchdog.state()
		fault = errors.Join(fault, errors.New("what changed since its last checkpoint is lost"))
		run.abandoned.Store(&fault)
		run.owner.dismiss()
	case <-run.owner.quit:
	}
}

func (run *runner) endSessions() {
	run.stopServing()
	run.working.Wait()
	run.pipes.Wait()
}

// ending is how a shard stops.
type ending int

const (
	leaving    ending = iota // its players leave, and all is saved
	suspending               // all is saved, and its players wait for its next holder
	dropping                 // nothing more is saved
)

// crossingWait is how long a suspended shard's clients have to take the rest of their streams.
const crossingWait = 200 * time.Millisecond

// stop may be called again, and then waits for the first call.
func (run *runner) stop(how ending) error {
	run.stopOnce.Do(func() {
		go run.abandonIfStuck()
		switch how {
		case leaving:
			run.endSessions()
			run.stopErr = run.saveTheRest(func(*world.World) {})
		case suspending:
			patience := time.Now().Add(crossingWait)
			run.stopErr = run.saveTheRest((*world.World).Suspend)
			for run.isCrossing() && time.Now().Before(patience) {
				time.Sleep(5 * time.Millisecond)
			}
		case dropping:
			run.change(func(*world.World) { run.lose(ErrMoving) })
			run.writing.Wait() // or it could write after the shard has been loaded again
		}
		run.endSessions()
		run.owner.dismiss()
		if fault := run.abandoned.Load(); fault != nil {
			run.stopErr = *fault
		}
		run.realm.slots[run.slot].CompareAndSwap(run, nil)
	})
	return run.stopErr
}

// halt ends the steps and calls. The owner calls it.
func (run *runner) halt() {
	run.owner.ticker.Stop()
	run.running, run.stopped = false, true
}

func (run *runner) isCrossing() (crossing bool) {
	for _, w := range run.workers {
		_ = w.with(func(hub *live.Hub) error { crossing = crossing || hub.Playing() > 0; return nil })
	}
	return crossing
}
