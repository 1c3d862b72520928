package realm

import (
	"context"
	"sync"
	"time"

	"github.com/everacre/everacre/api/internal/live"
	"github.com/everacre/everacre/api/internal/shard"
)

const (
	maxWorkers = 8

	// queuedFrames is how many steps a worker may fall behind before the shard
	// waits for it.
	queuedFrames = 8
)

// worker serves one hub's sessions, and never waits for the shard.
type worker struct {
	mu  sync.Mutex
	hub *live.Hub

	mail    mailbox
	frames  chan *shard.Frames
	stopped chan struct{}
}

func newWorker(hub *live.Hub) *worker {
	return &worker{hub: hub, frames: make(chan *shard.Frames, queuedFrames), stopped: make(chan struct{})}
}

// with runs f between two slices of the worker's work, unless the worker has stopped.
func (w *worker) with(f func(*live.Hub) error) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	select {
	case <-w.stopped:
		return ErrStopped
	default:
		return f(w.hub)
	}
}

// work serves a worker's sessions until ctx ends, and then ends them.
func (run *runner) work(ctx context.Context, w *worker) {
	r := run.realm
	sender := r.udp.NewSender()
	send := sender.Send
	timer := time.NewTimer(0)
	defer timer.Stop()
	for stopping := false; !stopping; {
		var frames *shard.Frames
		select {
		case frames = <-w.frames:
		case <-timer.C:
		case <-ctx.Done():
			stopping = true
		}
		received := 0
		for more := true; more; {
			r.drainUDP()
			w.mu.Lock()
			now := r.clock.now()
			received = w.mail.open(now, w.hub)
			if frames != nil {
				w.hub.Deliver(now, frames)
			}
			if stopping {
				w.hub.Stop(now)
			}
			more = w.hub.Flush(r.clock.now(), send)
			run.owner.post(w.hub.Inputs())
			if stopping && !more {
				close(w.stopped)
			}
			w.mu.Unlock()
			sender.Flush()
			frames = nil
			if !stopping && (len(w.frames) > 0 || ctx.Err() != nil) {
				break // what is left to send stays due
			}
		}
		timer.Reset(r.clock.until(run.hubs.NextPoll(r.clock.now(), received)))
	}
}
