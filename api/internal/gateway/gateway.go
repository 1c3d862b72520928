// Package gateway keeps accounts, lists realms, and signs the passes that let
// an account into one. A Gateway is that service. A Member is a realm's end of
// it, in the same process or another, and checks passes by itself.
//
// Refusals are *body.Problem values, ready for a client.
package gateway

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"encoding/json"
	"log/slog"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/everacre/everacre/store"
)

// DefaultGuestLife is how long a guest who does not return is kept.
const DefaultGuestLife = 30 * 24 * time.Hour

// Options configure a Gateway.
type Options struct {
	Store *store.Store
	Log   *slog.Logger
	Now   func() time.Time // nil means time.Now

	// Secret is shared with realms in other processes. Empty admits none.
	Secret string

	NoGuests       bool
	NoRegistration bool
	GuestLife      time.Duration

	// Login is a game's own: it returns a lasting id and a name for credentials.
	Login func(ctx context.Context, credentials json.RawMessage) (id, name string, err error)

	// Revoked, if set, is called once a changed password has revoked sessions, so
	// that a realm in this process need not wait for its next report.
	Revoked func(context.Context)

	// Standby, if set, reports whether another node is the gateway at present. This one
	// then writes nothing, and only tells its own realm of the notices.
	Standby func() bool
}

// Caller is who makes a request, for rate limits. An admin has none.
type Caller struct {
	Address netip.Addr
	Admin   bool
	Key     string // its Idempotency-Key, if any
}

// Gateway is safe for concurrent use.
type Gateway struct {
	Options
	key    ed25519.PrivateKey
	hasher *hasher
	banned banIndex

	guests, attempts    *Limiter // for each address
	guesses, allGuesses *Limiter // at an account: for each address, and from all
	passes              *Limiter // for each account

	uptimeNanos atomic.Int64
	strangers   rate.Sometimes // logs realms that know another gateway

	mu     sync.Mutex
	realms map[string]*realm
}

// New returns the gateway whose accounts are in options.Store.
func New(options Options) (*Gateway, error) {
	if options.Now == nil {
		options.Now = time.Now
	}
	options.Log = cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	options.GuestLife = cmp.Or(options.GuestLife, DefaultGuestLife)
	seed, err := options.Store.Secret("pass-seed")
	if err != nil {
		return nil, err
	}
	g := &Gateway{
		Options:    options,
		key:        ed25519.NewKeyFromSeed(seed),
		hasher:     newHasher(),
		guests:     NewLimiter("new guests", 200, time.Second),
		attempts:   NewLimiter("logins", 60, time.Second),
		guesses:    NewLimiter("wrong passwords", 10, 10*time.Second),
		allGuesses: NewLimiter("wrong passwords for this account", 100, 2*time.Second),
		passes:     NewLimiter("passes", 200, 100*time.Millisecond),
		strangers:  rate.Sometimes{Interval: time.Hour},
		realms:     map[string]*realm{},
	}
	return g, g.TakeOver()
}

// TakeOver reads what the gateway before this one has left in the database.
func (g *Gateway) TakeOver() error {
	saved, err := g.Store.Realms()
	if err != nil {
		return err
	}
	g.mu.Lock()
	for _, r := range saved {
		g.realms[r.Name] = cmp.Or(g.realms[r.Name], &realm{})
		g.realms[r.Name].saved = r.Seen
	}
	g.mu.Unlock()
	g.banned.mu.Lock()
	g.banned.ids = nil
	g.banned.mu.Unlock()
	return g.loadUptime()
}

// Run counts uptime and cleans up, until ctx ends.
func (g *Gateway) Run(ctx context.Context) {
	steps, minutes := time.NewTicker(uptimeStep), time.NewTicker(time.Minute)
	defer steps.Stop()
	defer minutes.Stop()
	var awaited []string
	for last := g.Now(); ctx.Err() == nil; {
		var err error
		select {
		case <-steps.C:
			now := g.Now()
			if g.countUptime(now.Sub(last)) {
				err = g.sweepGuests(ctx)
			}
			last = now
		case <-minutes.C:
			silent := g.silentRealms()
			if len(silent) > 0 && !slices.Equal(silent, awaited) {
				g.Log.Info("guests' time away does not count while a realm is offline or stuck", "realms", silent)
			}
			awaited = silent
			err = cmp.Or(g.saveUptime(), g.pruneNotices())
		case <-ctx.Done():
		}
		if err != nil {
			g.Log.Warn("cleaning up accounts failed", "error", err)
		}
	}
	_ = g.saveUptime() // failing only keeps guests a little longer
}
