package realm

import (
	"errors"
	"runtime"
	"sync"
	"time"

	"github.com/everacre/everacre/api/internal/shard"
)

var errExited = errors.New("the call ended its goroutine")

// owner is the one goroutine that uses a shard. It runs steps and calls in turn.
type owner struct {
	clock    clock
	watchdog *watchdog

	// step runs a step, and afterWork follows each step and call.
	step      func(now int64, inputs []*shard.Inputs)
	afterWork func()

	calls   chan call
	ticker  *time.Timer // stopped until the realm runs
	quit    chan struct{}
	dismiss func() // closes quit, after which calls fail

	mu             sync.Mutex
	inputs, passed []*shard.Inputs
}

type call struct {
	run  func()
	done chan error
}

// newOwner starts an owner, which only takes calls until its ticker is reset.
func newOwner(c clock, d *watchdog, step func(int64, []*shard.Inputs), afterWork func()) *owner {
	o := &owner{
		clock: c, watchdog: d, step: step, afterWork: afterWork,
		calls: make(chan call), ticker: time.NewTimer(time.Hour), quit: make(chan struct{}),
	}
	o.ticker.Stop()
	o.dismiss = sync.OnceFunc(func() { close(o.quit) })
	go o.own()
	return o
}

// post queues inputs, which may be nil, for the next step. Any goroutine may call it.
func (o *owner) post(inputs *shard.Inputs) {
	if inputs != nil {
		o.mu.Lock()
		defer o.mu.Unlock()
		o.inputs = append(o.inputs, inputs)
	}
}

// call has the owner run f, and waits for that. If giveUp is closed before f
// begins, f never runs.
func (o *owner) call(giveUp <-chan struct{}, f func()) error {
	c := call{f, make(chan error, 1)}
	select {
	case o.calls <- c:
	case <-giveUp:
		return ErrStuck
	case <-o.quit:
		return ErrStopped
	}
	var err error
	select {
	case err = <-c.done:
	case <-o.quit:
		if len(c.done) == 0 {
			return ErrStopped
		}
		err = <-c.done // it has run, and must not be tried again
	}
	if err != nil {
		runtime.Goexit() // as if f had run on the caller's goroutine, like a failing test
	}
	return nil
}

// own runs until quit is closed. It goes on in a new goroutine if a hook ends this one.
func (o *owner) own() {
	var running call
	quit := false
	defer func() {
		if cause := recover(); cause != nil {
			panic(cause)
		}
		if !quit {
			o.watchdog.rest()
			if running.done != nil {
				running.done <- errExited
			}
			go o.own()
		}
	}()
	for !quit {
		select {
		case running = <-o.calls:
			o.watchdog.work()
			running.run()
		case <-o.ticker.C:
			o.watchdog.work()
			o.tick()
		case <-o.quit:
			quit = true
			continue
		}
		o.afterWork()
		o.watchdog.rest()
		if running.done != nil {
			running.done <- nil
			running = call{}
		}
	}
}

// tick runs a step, and sets the time of the next.
func (o *owner) tick() {
	now := o.clock.now()
	defer func() { o.ticker.Reset(o.clock.until(shard.NextStep(now, o.clock.now()))) }()
	o.stepAt(now)
}

func (o *owner) stepAt(now int64) {
	o.mu.Lock()
	o.inputs, o.passed = o.passed[:0], o.inputs
	o.mu.Unlock()
	o.step(now, o.passed)
}
