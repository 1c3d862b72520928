package gateway

import (
	"maps"
	"math"
	"net/http"
	"sync"
	"time"

	"github.com/everacre/everacre/api/internal/body"
)

// maxLimiterKeys bounds a Limiter's memory. Past it, some keys are forgotten.
const maxLimiterKeys = 100_000

// Limiter allows each key a burst of events, and then one for each interval.
// Echo's store and x/time/rate neither bound their keys nor undo a past event,
// and the wrong-password limits need both.
type Limiter struct {
	what     string
	burst    int
	interval time.Duration

	mu    sync.Mutex
	clear map[string]time.Time // when each key's whole burst is back
	swept time.Time
}

// NewLimiter returns a Limiter whose refusals say "too many" and what.
func NewLimiter(what string, burst int, interval time.Duration) *Limiter {
	return &Limiter{what: what, burst: burst, interval: interval, clear: map[string]time.Time{}}
}

// Take counts one event, or refuses it with a 429 problem.
func (l *Limiter) Take(key string, now time.Time) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if now.Sub(l.swept) > time.Minute {
		l.swept = now
		maps.DeleteFunc(l.clear, func(_ string, clear time.Time) bool { return clear.Before(now) })
	}
	owed := max(l.clear[key].Sub(now), 0) + l.interval
	if wait := owed - time.Duration(l.burst)*l.interval; wait > 0 {
		seconds := int(math.Ceil(wait.Seconds()))
		p := body.Problemf(http.StatusTooManyRequests, "rate_limited", "too many %s; try again in %d s", l.what, seconds)
		p.RetryAfter = seconds
		return p
	}
	for other := range l.clear {
		if len(l.clear) < maxLimiterKeys {
			break
		}
		delete(l.clear, other)
	}
	l.clear[key] = now.Add(owed)
	return nil
}

// giveBack undoes one Take.
func (l *Limiter) giveBack(key string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if clear, ok := l.clear[key]; ok {
		l.clear[key] = clear.Add(-l.interval)
	}
}

// Network names the caller's address for limits. One IPv6 host commands a whole /64.
func (c Caller) Network() string {
	if c.Address.Is6() {
		prefix, _ := c.Address.Prefix(64)
		return prefix.String()
	}
	return c.Address.String()
}

func (g *Gateway) limit(l *Limiter, c Caller) error {
	if c.Admin {
		return nil
	}
	return l.Take(c.Network(), g.Now())
}
