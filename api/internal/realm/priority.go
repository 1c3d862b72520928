package realm

import (
	"sync/atomic"
	"time"
)

// longestGiveWay bounds the wait, so that a slow hook does not stop downloads.
const longestGiveWay = 25 * time.Millisecond

// priority lets other work stand aside for a tick. Go's scheduler has no
// priorities: a tick that it preempts queues behind every request that is ready.
type priority struct{ over atomic.Pointer[chan struct{}] }

func (p *priority) take() {
	over := make(chan struct{})
	p.over.Store(&over)
}

func (p *priority) release() { close(*p.over.Swap(nil)) }

func (p *priority) giveWay() {
	if over := p.over.Load(); over != nil {
		select {
		case <-*over:
		case <-time.After(longestGiveWay):
		}
	}
}

// GiveWay waits, briefly, for running ticks to end. It is for work that comes in
// crowds, as downloads do after a save.
func (r *Realm) GiveWay() {
	for run := range r.runners {
		run.priority.giveWay()
	}
}
