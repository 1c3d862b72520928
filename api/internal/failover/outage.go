package failover

import (
	"context"
	"math/rand/v2"
	"time"
)

const (
	// The wait between two tries doubles from firstRetry to lastRetry, or in a cluster
	// to lastClusterRetry.
	firstRetry       = 100 * time.Millisecond
	lastRetry        = 3 * time.Second
	lastClusterRetry = 500 * time.Millisecond

	// For the grace after a crossing, the wait stays at firstRetry.
	grace = time.Second

	// A client that is reconnecting asks again anyway, and waiting on a lost request would
	// only put that off. In a cluster, it is hasty while a role may be changing hands.
	answerWait = 5 * time.Second
	hastyWait  = 2 * time.Second
	haste      = 10 * time.Second
)

// Outage paces a client's tries to enter again, from the end of a session to the first
// state of another.
type Outage struct {
	began            time.Time
	crossed, cluster bool
	tries, slowTries int
}

// NewOutage begins one now.
func NewOutage(crossed, cluster bool) *Outage {
	return &Outage{began: time.Now(), crossed: crossed, cluster: cluster}
}

// IsCrossing reports whether the player need not yet be told of it.
func (o *Outage) IsCrossing() bool { return o.crossed && time.Since(o.began) < grace }

// Wait waits before a try, and reports whether to make it.
func (o *Outage) Wait(ctx context.Context) bool {
	o.tries++
	switch {
	case o.crossed && o.tries == 1:
		return ctx.Err() == nil
	case o.IsCrossing():
		return BackOff(ctx, 0, o.cluster)
	}
	o.slowTries++
	return BackOff(ctx, o.slowTries-1, o.cluster)
}

// Timeout returns how long to wait for each answer.
func (o *Outage) Timeout() time.Duration {
	if o.cluster && time.Since(o.began) < haste {
		return hastyWait
	}
	return answerWait
}

// BackOff waits after some failures, and reports whether to try again.
func BackOff(ctx context.Context, failures int, cluster bool) bool {
	wait := min(firstRetry<<min(failures, 8), lastRetry)
	if cluster {
		wait = min(wait, lastClusterRetry)
	}
	select {
	case <-time.After(wait/2 + rand.N(wait/2)):
		return true
	case <-ctx.Done():
		return false
	}
}
