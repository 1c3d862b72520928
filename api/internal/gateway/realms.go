package gateway

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"maps"
	"math"
	"net/http"
	"slices"
	"time"

	"github.com/everacre/everacre/api/internal/body"
	"github.com/everacre/everacre/store"
)

const (
	reportEvery  = time.Second
	offlineAfter = 15 * time.Second
	// forgetAfter is how long notices wait for a realm that is switched off.
	forgetAfter = 90 * 24 * time.Hour
	noticePage  = 2000
	// connectedPage keeps a report within the limit on its body.
	connectedPage = 1000
)

// Report is what a realm tells its gateway each second.
type Report struct {
	Realm    string    `json:"realm"`
	Database []byte    `json:"database"` // tells two realms of one name apart
	Sent     time.Time `json:"sent"`
	URL      string    `json:"url"`
	Players  int       `json:"players"`
	Applied  uint64    `json:"applied"` // the last notice that it acted on

	// Stuck says that a hook holds its world up, so that nobody can enter.
	Stuck bool `json:"stuck,omitempty"`
	// Key is that of the gateway that the realm knows, if any. Another gateway
	// answers only with its own.
	Key ed25519.PublicKey `json:"key,omitempty"`
	// Connected holds some of the accounts that are playing.
	Connected []string `json:"connected,omitempty"`

	// Account, if set, is one whose ban an admin of the realm has set to Ban.
	Account string     `json:"account,omitempty"`
	Ban     *store.Ban `json:"ban,omitempty"`
	// KeepLonger has that refused if it would shorten a ban.
	KeepLonger bool `json:"keep_longer,omitempty"`
}

// Reply answers a Report.
type Reply struct {
	Key     ed25519.PublicKey `json:"key"` // that checks passes
	Notices []store.Notice    `json:"notices,omitempty"`
	// ConnectedEvery is how often the gateway must hear of each account that plays.
	ConnectedEvery time.Duration `json:"connected_every,omitempty"`
}

// Link carries reports to a gateway. A *Gateway is one, and so is a *Remote.
type Link interface {
	Exchange(context.Context, Report) (Reply, error)
}

type realm struct {
	last  Report
	sent  map[string]time.Time // the latest by URL, since each node of a cluster has its own clock
	heard time.Time
	saved time.Time // the Seen in the store
}

// Realm is a realm as players see it listed.
type Realm struct {
	Name    string `json:"name"`
	URL     string `json:"url"` // empty for the realm in this process
	Players int    `json:"players"`
}

func (r *realm) online(now time.Time) bool { return now.Sub(r.heard) < offlineAfter }

func (r *realm) open(now time.Time) bool { return r.online(now) && !r.last.Stuck }

func (r *realm) forgotten(now time.Time) bool {
	return !r.online(now) && now.Sub(r.saved) >= forgetAfter
}

// Realms lists the realms that are online and not stuck, by name.
func (g *Gateway) Realms() []Realm {
	g.mu.Lock()
	defer g.mu.Unlock()
	list := []Realm{}
	for name, r := range g.realms {
		if r.open(g.Now()) {
			list = append(list, Realm{name, r.last.URL, r.last.Players})
		}
	}
	slices.SortFunc(list, func(a, b Realm) int { return cmp.Compare(a.Name, b.Name) })
	return list
}

func (g *Gateway) realmURL(name string) (string, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	r := g.realms[name]
	if r == nil {
		return "", body.Problemf(http.StatusNotFound, "not_found", "there is no realm %.64q; GET /v1/realms lists them", name)
	}
	if !r.open(g.Now()) {
		p := body.Problemf(http.StatusServiceUnavailable, "realm_offline", "the realm %q is offline", name)
		p.RetryAfter = 2
		return "", p
	}
	return r.last.URL, nil
}

// Exchange takes the report of a realm that has proved who it is.
func (g *Gateway) Exchange(_ context.Context, report Report) (Reply, error) {
	key := g.key.Public().(ed25519.PublicKey)
	if len(report.Key) > 0 && !key.Equal(report.Key) {
		g.strangers.Do(func() {
			g.Log.Warn("a realm knows a gateway with another database, and is not listed until it accepts this one; check --db", "realm", report.Realm)
		})
		return Reply{Key: key}, nil
	}
	unsaved, err := g.hear(report)
	if err != nil {
		return Reply{}, err
	}
	if g.Standby != nil && g.Standby() && report.Account == "" {
		notices, err := g.Store.Notices(report.Applied, noticePage)
		return Reply{Key: key, Notices: notices}, err
	}
	// Realms are saved only so that notices wait for them. It can be tried again.
	if seen := g.Now(); unsaved && g.Store.SaveRealm(store.Realm{Name: report.Realm, Seen: seen}) == nil {
		g.mu.Lock()
		g.realms[report.Realm].saved = seen
		g.mu.Unlock()
	}
	if report.Account != "" {
		if err := g.setBan(report.Account, report.Ban, report.KeepLonger); err != nil {
			return Reply{}, err
		}
	}
	// A full disk must not unlist the realm. It stops the uptime instead.
	if err := g.markConnected(report.Connected); err != nil {
		g.Log.Warn("cannot note which guests are playing", "error", err)
	}
	notices, err := g.Store.Notices(report.Applied, noticePage)
	return Reply{key, notices, g.markEvery()}, err
}

func (g *Gateway) hear(report Report) (unsaved bool, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	now, r := g.Now(), g.realms[report.Realm]
	switch {
	case r == nil:
		r = &realm{}
		g.realms[report.Realm] = r
	case r.online(now) && !slices.Equal(r.last.Database, report.Database):
		return false, body.Problemf(http.StatusConflict, "realm_taken",
			"another realm is online as %q; choose another name with --realm", report.Realm)
	case report.Account != "" && !report.Sent.After(r.sent[report.URL]):
		return false, body.Problemf(http.StatusConflict, "replayed", "the gateway has heard a later report")
	}
	if r.sent == nil {
		r.sent = map[string]time.Time{}
	}
	// A report that is this old is refused for its clock.
	maps.DeleteFunc(r.sent, func(_ string, sent time.Time) bool { return now.Sub(sent) > 2*maxClockGap })
	if !r.online(now) || report.Sent.After(r.sent[report.URL]) {
		r.sent[report.URL] = report.Sent
	}
	if !r.online(now) {
		g.Log.Debug("realm is online", "realm", report.Realm, "url", report.URL)
	} else if report.Sent.Before(r.last.Sent) {
		// Replayed, or from a clock that was put back: it says only that the realm lives.
		report = r.last
	}
	r.last, r.heard = report, now
	return now.Sub(r.saved) > 24*time.Hour, nil
}

// pruneNotices drops the notices that every realm has acted on, once the passes
// that they cancel have expired: a realm that restarts reads them all again.
func (g *Gateway) pruneNotices() error {
	now, applied := g.Now(), uint64(math.MaxUint64)
	g.mu.Lock()
	for _, r := range g.realms {
		if !r.forgotten(now) {
			applied = min(applied, r.last.Applied)
		}
	}
	g.mu.Unlock()
	for {
		notices, err := g.Store.Notices(0, noticePage)
		if i := slices.IndexFunc(notices, func(n store.Notice) bool {
			return n.Number > applied || now.Sub(n.At) < noticeLife
		}); i >= 0 {
			notices = notices[:i]
		}
		if err != nil || len(notices) == 0 {
			return err
		}
		if err := g.Store.DeleteNotices(notices); err != nil {
			return err
		}
	}
}
