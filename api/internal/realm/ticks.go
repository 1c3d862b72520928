package realm

import (
	"context"
	"net/netip"
	"runtime"
	"sync"
	"time"

	"github.com/everacre/everacre/api/internal/live"
	"github.com/everacre/everacre/world/move"
)

const (
	// The socket is emptied every drainWait milliseconds, which costs less than
	// waking for each datagram, or every busyWait after finding busyDrain of them.
	drainWait = 13
	busyWait  = 3
	busyDrain = 150

	// queuedBatches is how many ticks a sender may fall behind before its
	// sessions wait for it.
	queuedBatches = 3

	maxSenders = 8
)

// sender seals and sends the batches of its share of the sessions.
type sender struct{ full, free chan *live.Batch }

func (r *Realm) startSenders(running *sync.WaitGroup) []sender {
	senders := make([]sender, min(max(runtime.GOMAXPROCS(0)/2, 1), maxSenders))
	for i := range senders {
		s, send := sender{make(chan *live.Batch, queuedBatches), make(chan *live.Batch, queuedBatches)}, r.socket.NewSender()
		for range queuedBatches {
			s.free <- new(live.Batch)
		}
		running.Go(func() {
			for batch := range s.full {
				send(batch)
				s.free <- batch
			}
		})
		senders[i] = s
	}
	return senders
}

// ticks runs the world on the server's clock. A late tick skips those it missed.
func (r *Realm) ticks(ctx context.Context) {
	var running sync.WaitGroup
	senders := r.startSenders(&running)
	batches := make([]*live.Batch, len(senders))
	var now int64
	receive := func(from netip.AddrPort, datagram []byte) { r.hub.Receive(now, from, datagram) }
	timer := time.NewTimer(0)
	defer timer.Stop()
	for nextTick, stopping := int64(0), false; !stopping; {
		select {
		case <-timer.C:
		case <-ctx.Done():
			stopping = true
		}
		began := time.Now()
		for i, s := range senders {
			if batches[i] == nil && (stopping || len(s.free) > 0) {
				batches[i] = <-s.free
			}
		}

		r.mu.Lock()
		now = r.now()
		ticked := stopping || now >= nextTick
		if ticked {
			r.priority.take()
		}
		drained := r.socket.Drain(receive)
		if r.stopped = stopping; stopping {
			r.hub.Stop(now)
		} else if ticked {
			r.hub.Tick(now)
		}
		if ticked {
			r.hub.Flush(r.now(), batches)
			r.saveIfWanted()
		}
		r.mu.Unlock()

		if ticked {
			r.priority.release()
			for i, batch := range batches {
				if batch != nil && !batch.Empty() {
					senders[i].full <- batch
					batches[i] = nil
				}
			}
			r.tickSeconds.UpdateDuration(began)
			nextTick = (now/move.TickMillis + 1) * move.TickMillis
		}
		wake := nextTick
		if drained >= busyDrain {
			wake = min(wake, now+busyWait)
		} else if r.hub.Stats.Sessions.Load() > 0 || drained > 0 {
			wake = min(wake, now+drainWait)
		}
		timer.Reset(time.Duration(wake-r.start.UnixMilli())*time.Millisecond - time.Since(r.start))
	}
	for _, s := range senders {
		close(s.full)
	}
	running.Wait()
}
