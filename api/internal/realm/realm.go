// Package realm runs a realm's shards, or those of them that a node holds. It gives them a
// clock, sockets and a database.
//
// One goroutine owns each shard, and runs its steps and callers' hooks in turn.
// Workers serve the sessions, and another goroutine writes each checkpoint. They
// exchange values that are never written to again, and share no lock with a hook.
package realm

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/VictoriaMetrics/metrics"

	"github.com/everacre/everacre/api/internal/live"
	"github.com/everacre/everacre/api/internal/socket"
	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/store"
	"github.com/everacre/everacre/world"
)

// Why a call fails, beside the errors of package live, store.ErrWrite and Elsewhere.
var (
	ErrStopped     = errors.New("the realm has stopped")
	ErrStuck       = errors.New("the world is stuck")
	ErrNoCharacter = errors.New("this account has no such character")
	ErrMoving      = errors.New("that part of the realm is moving to another shard or node; try again")
)

// Options describe a Realm.
type Options struct {
	Game     *world.Game // until SetGame; may be nil
	Crowd    int         // 0 is never
	SendRate int         // 0 follows the number of players
	Workers  int         // for each shard; 0 follows the number of cores
	Store    *store.Store
	UDP      *net.UDPConn // the realm takes it over; only LocalAddr works afterwards
	Metrics  *metrics.Set
	Log      *slog.Logger

	// Clustered has it run only the shards that it is told to Take.
	Clustered bool

	stuckAfter time.Duration // tests shorten it
}

// Realm is a running world. It is safe for concurrent use, but a hook must not
// call it.
type Realm struct {
	Target // the main shard

	options Options
	clock   clock
	totals  live.Totals

	udp      socket.UDP
	draining sync.Mutex // of that socket

	tickSeconds, saveSeconds *metrics.PrometheusHistogram

	slots  [live.MaxShards]atomic.Pointer[runner] // in the order of the Sharding's names
	layout atomic.Pointer[layout]
	held   sync.Map // the shards that a node has taken, as keys
	closed atomic.Bool

	unloadable atomic.Pointer[error]

	// arranging is held while shards are started or given content, and guards the rest.
	arranging sync.Mutex
	content   content
	paused    bool
	started   bool
	running   context.Context // nil until Run
}

// Open returns a realm that is paused. Give it its content, call Resume, Start and Run, and
// then Close.
func Open(o Options) (r *Realm, err error) {
	r = &Realm{options: o, clock: clock{time.Now()}, paused: true}
	r.Target = Target{realm: r}
	r.layout.Store(&layout{})
	r.content = content{game: func() *world.Game { return o.Game }, maps: map[string]*world.MapData{}}
	if r.udp, err = socket.NewUDP(o.UDP); err != nil {
		return nil, err
	}
	warnOfSmallBuffer(o.Log, r.udp.ReadBuffer())
	r.register(o.Metrics)
	return r, nil
}

func warnOfSmallBuffer(log *slog.Logger, size int) {
	if size > 0 && size < socket.Buffer {
		log.Warn("the kernel caps the UDP buffer, so a crowd of some hundreds will lose packets",
			"bytes", size, "fix", fmt.Sprintf("sysctl -w net.core.rmem_max=%[1]d net.core.wmem_max=%[1]d", socket.Buffer))
	}
}

// runners yields the shards that are loaded.
func (r *Realm) runners(yield func(*runner) bool) {
	for i := range r.slots {
		if run := r.slots[i].Load(); run != nil && !yield(run) {
			return
		}
	}
}

// together calls f for each loaded shard at once, and waits for all.
func (r *Realm) together(f func(*runner) error) error {
	var calls sync.WaitGroup
	var errs [live.MaxShards]error
	for run := range r.runners {
		calls.Go(func() { errs[run.slot] = f(run) })
	}
	calls.Wait()
	return errors.Join(errs[:]...)
}

// Start runs the game's hooks for the realm's start.
func (r *Realm) Start(ctx context.Context) {
	r.arranging.Lock()
	defer r.arranging.Unlock()
	r.started = true
	_ = r.together(func(run *runner) error {
		defer context.AfterFunc(ctx, run.abandonIfStuck)()
		run.change((*world.World).Start)
		return nil
	})
}

// Run ticks, serves and saves until ctx ends, and then ends every session.
func (r *Realm) Run(ctx context.Context) {
	r.arranging.Lock()
	r.running = ctx
	_ = r.together(func(run *runner) error { run.run(ctx); return nil })
	r.arranging.Unlock()
	<-ctx.Done()
	_ = r.together(func(run *runner) error { run.endSessions(); return nil })
}

// Close saves what is left. Call it after Run has returned, or instead of Run.
func (r *Realm) Close() error {
	r.closed.Store(true)
	return errors.Join(r.together(func(run *runner) error { return run.stop(leaving) }), r.udp.Close())
}

// Fault returns an ErrStuck that names the hook while a shard is stuck, or nil.
func (r *Realm) Fault() error {
	if fault := r.unloadable.Load(); fault != nil {
		return *fault
	}
	return r.Stuck()
}

// Stuck is Fault for the shards that are loaded.
func (r *Realm) Stuck() error {
	for run := range r.runners {
		if _, fault := run.watchdog.state(); fault != nil {
			return fault
		}
	}
	return nil
}

// Connections counts the players who are connected to this process.
func (r *Realm) Connections() (players int) {
	for run := range r.runners {
		players += int(run.shard.Stats.Players.Load())
	}
	return players
}

// drainUDP sorts the datagrams that have come into the workers' mailboxes.
func (r *Realm) drainUDP() {
	r.draining.Lock()
	defer r.draining.Unlock()
	r.udp.Drain(r.postDatagram)
}

func (r *Realm) postDatagram(from netip.AddrPort, datagram []byte) {
	if run := r.runnerOfSession(wire.SessionOf(datagram)); run != nil {
		run.workers[run.hubs.OfDatagram(datagram)].mail.post(letter{from: from}, datagram)
	} else {
		r.totals.Refused.Add(1)
	}
}

func (r *Realm) runnerOfSession(session uint32) *runner { return r.slots[live.SlotOf(session)].Load() }
