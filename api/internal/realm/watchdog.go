package realm

import (
	"bytes"
	"cmp"
	"fmt"
	"log/slog"
	"runtime"
	"sync"
	"time"

	"github.com/everacre/everacre/world/move"
)

const (
	// slowAfter is how long one hook's runs may take in a step before it is logged,
	// which is done once in quietFor at most.
	slowAfter = move.TickMillis * time.Millisecond
	quietFor  = 10 * time.Second

	// defaultStuckAfter is how long a step or a call may take before the realm counts as stuck.
	defaultStuckAfter = 5 * time.Second
)

// hookName is a name in two parts, which cost nothing until they are joined.
type hookName struct{ hook, subject string }

func (n hookName) String() string { return n.hook + n.subject }

// watchdog times the work of a shard's owner, and names the hooks that hold it up.
type watchdog struct {
	log        *slog.Logger
	start      time.Time
	alarm      *time.Timer
	stuckAfter time.Duration

	// Only the owner uses these.
	hookBegan  time.Duration
	spent      map[hookName]time.Duration // in this piece of work
	quietUntil map[hookName]time.Duration

	mu        sync.Mutex
	running   hookName
	working   bool
	workBegan time.Duration
	fault     error
	stuck     chan struct{} // closed while there is a fault
}

func newWatchdog(log *slog.Logger, stuckAfter time.Duration) *watchdog {
	d := &watchdog{
		log: log, stuckAfter: cmp.Or(stuckAfter, defaultStuckAfter), start: time.Now(), stuck: make(chan struct{}),
		spent: map[hookName]time.Duration{}, quietUntil: map[hookName]time.Duration{},
	}
	d.alarm = time.AfterFunc(d.stuckAfter, d.ring)
	d.alarm.Stop()
	return d
}

// work marks the beginning of a step or a call, and rest its end.
func (d *watchdog) work() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.working, d.workBegan = true, time.Since(d.start)
	d.alarm.Reset(d.stuckAfter)
}

func (d *watchdog) rest() {
	now := time.Since(d.start)
	for name, spent := range d.spent {
		if spent >= slowAfter && now >= d.quietUntil[name] {
			d.quietUntil[name] = now + quietFor
			d.log.Warn("a slow hook held the world up", "hook", name.String(), "took", spent.Round(time.Millisecond))
		}
	}
	clear(d.spent)

	d.mu.Lock()
	defer d.mu.Unlock()
	d.alarm.Stop()
	d.working, d.running = false, hookName{}
	if d.fault != nil {
		d.fault, d.stuck = nil, make(chan struct{})
		d.log.Info("the world runs again", "after", (now - d.workBegan).Round(time.Millisecond))
	}
}

// watch is world.Options.Watch.
func (d *watchdog) watch(hook, subject string) {
	now := time.Since(d.start)
	d.mu.Lock()
	ended := d.running
	d.running = hookName{hook, subject}
	d.mu.Unlock()
	if ended != (hookName{}) {
		d.spent[ended] += now - d.hookBegan
	}
	d.hookBegan = now
}

func (d *watchdog) ring() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.working || d.fault != nil || time.Since(d.start)-d.workBegan < d.stuckAfter {
		return // the alarm crossed with the end of the work
	}
	d.fault = ErrStuck
	if d.running != (hookName{}) {
		d.fault = fmt.Errorf("%w, in the hook %q", ErrStuck, d.running)
	}
	d.log.Error("the world is stuck, and takes no players until it runs again",
		"hook", d.running.String(), "for", d.stuckAfter, "stack", ownersStacks())
	close(d.stuck)
}

// state returns a channel that is closed once the owner is stuck, and why it is now.
func (d *watchdog) state() (stuck <-chan struct{}, fault error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.stuck, d.fault
}

// ownersStacks returns the stack of each owner in the process that is at work.
func ownersStacks() string {
	const mostBytes = 64 << 20 // for all goroutines, one for each WebSocket among them
	all := make([]byte, min(runtime.NumGoroutine()*(4<<10)+1<<20, mostBytes))
	var stacks [][]byte
	for stack := range bytes.SplitSeq(all[:runtime.Stack(all, true)], []byte("\n\n")) {
		if bytes.Contains(stack, []byte("realm.(*owner).own(")) && bytes.Contains(stack, []byte("everacre/world.")) {
			stacks = append(stacks, stack)
		}
	}
	return string(bytes.Join(stacks, []byte("\n\n")))
}
