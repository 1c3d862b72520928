package gateway

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"errors"
	"log/slog"
	"maps"
	"net/http"
	"sync"
	"time"

	"github.com/everacre/everacre/api/internal/body"
	"github.com/everacre/everacre/store"
)

const (
	// noticeLife outlasts every pass that was signed before a notice.
	noticeLife = passLife + 2*maxClockGap
	keySetting = "gateway-key"
)

// Roster is the realm that a Member speaks for.
type Roster interface {
	// Players counts those who are connected.
	Players() int
	// Expel disconnects an account's characters.
	Expel(ctx context.Context, account, reason string) error
	// Erase deletes these accounts' characters, and waits until that is on disk.
	Erase(ctx context.Context, accounts []string) error
}

// MemberOptions configure a Member.
type MemberOptions struct {
	Name   string
	URL    string // empty for a realm that shares its gateway's address
	Link   Link
	Roster Roster
	Store  *store.Store // the realm's own
	Log    *slog.Logger
	Now    func() time.Time // nil means time.Now
}

// Member keeps a realm listed, acts on its gateway's notices, and checks passes
// without asking the gateway. It is safe for concurrent use.
type Member struct {
	MemberOptions
	database []byte

	syncing sync.Mutex
	applied uint64

	mu     sync.RWMutex
	key    ed25519.PublicKey
	barred map[string]store.Notice // accounts whose passes no longer count
	fault  error                   // of the last report
}

// NewMember returns a Member that knows its gateway's key from last time, if any.
func NewMember(options MemberOptions) (*Member, error) {
	if options.Now == nil {
		options.Now = time.Now
	}
	options.Log = cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	database, err := options.Store.Secret("database-id")
	if err != nil {
		return nil, err
	}
	key, err := options.Store.Setting(keySetting)
	return &Member{MemberOptions: options, database: database, key: key, barred: map[string]store.Notice{}}, err
}

// Check returns the account that a pass lets in.
func (m *Member) Check(pass string) (Profile, error) {
	m.mu.RLock()
	key := m.key
	m.mu.RUnlock()
	if len(key) != ed25519.PublicKeySize {
		return Profile{}, body.Problemf(http.StatusServiceUnavailable, "realm_offline", "this realm has not yet reached its gateway")
	}
	account, err := readPass(pass, key, m.Name, m.Now())
	if err == nil {
		err = m.Admits(account.ID)
	}
	return account, err
}

// Admits refuses an account that was lately banned or deleted.
func (m *Member) Admits(account string) error {
	m.mu.RLock()
	notice := m.barred[account]
	m.mu.RUnlock()
	if notice.Deleted {
		return errLoggedOut
	}
	return refuseBanned(notice.Ban, m.Now())
}

// Fault returns why the last report failed, or nil.
func (m *Member) Fault() error {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.fault
}

// Run reports to the gateway until ctx ends.
func (m *Member) Run(ctx context.Context) {
	ticker := time.NewTicker(reportEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			_ = m.Sync(ctx) // it logs, and the next tick tries again
		}
	}
}

// Join makes the first report, before the realm runs. So it only learns which
// passes count, and leaves acting on the notices to Sync.
func (m *Member) Join(ctx context.Context) error {
	m.syncing.Lock()
	defer m.syncing.Unlock()
	_, err := m.report(ctx, Report{})
	return m.note(ctx, err)
}

// Sync reports once, and acts on the notices that are waiting.
func (m *Member) Sync(ctx context.Context) error { return m.note(ctx, m.exchange(ctx, Report{})) }

// note keeps the outcome of a report, and logs when that changes.
func (m *Member) note(ctx context.Context, err error) error {
	m.mu.Lock()
	before := m.fault
	m.fault = err
	m.mu.Unlock()
	if err != nil && before == nil && ctx.Err() == nil {
		m.Log.Warn("out of step with the gateway; players stay, and the realm keeps trying", "error", err)
	} else if err == nil && before != nil {
		m.Log.Info("in step with the gateway again")
	}
	return err
}

// SetBan has the gateway ban an account, or with nil let it in again. It is in
// force in this realm when SetBan returns.
func (m *Member) SetBan(ctx context.Context, account string, ban *store.Ban) error {
	return m.orderBan(ctx, Report{Account: account, Ban: ban})
}

// AddBan is SetBan, but is refused if the account has a ban that ends later.
func (m *Member) AddBan(ctx context.Context, account string, ban *store.Ban) error {
	return m.orderBan(ctx, Report{Account: account, Ban: ban, KeepLonger: true})
}

func (m *Member) orderBan(ctx context.Context, order Report) error {
	err := m.exchange(ctx, order)
	_, refused := errors.AsType[*body.Problem](err)
	if _, remote := m.Link.(*Remote); remote && err != nil && !refused {
		return body.Problemf(http.StatusBadGateway, "gateway_offline", "the gateway keeps the bans, and did not answer: %v", err)
	}
	return err
}

func (m *Member) exchange(ctx context.Context, order Report) error {
	m.syncing.Lock()
	defer m.syncing.Unlock()
	for ; ; order = (Report{}) {
		notices, err := m.report(ctx, order)
		if err == nil {
			err = m.apply(ctx, notices)
		}
		if err != nil || len(notices) < noticePage {
			return err
		}
	}
}

// report completes and sends a report, and learns from the reply which passes count.
func (m *Member) report(ctx context.Context, r Report) ([]store.Notice, error) {
	r.Realm, r.Database, r.URL = m.Name, m.database, m.URL
	r.Sent, r.Players, r.Applied = m.Now(), m.Roster.Players(), m.applied
	reply, err := m.Link.Exchange(ctx, r)
	if err != nil {
		return nil, err
	}
	m.mu.Lock()
	m.key = reply.Key
	maps.DeleteFunc(m.barred, func(_ string, n store.Notice) bool { return r.Sent.Sub(n.At) > noticeLife })
	for _, n := range reply.Notices {
		m.barred[n.Account] = n
	}
	m.mu.Unlock()
	return reply.Notices, m.saveKey(reply.Key)
}

// saveKey keeps the gateway's key, so that passes work after a restart without it.
func (m *Member) saveKey(key ed25519.PublicKey) error {
	if saved, err := m.Store.Setting(keySetting); err != nil || key.Equal(ed25519.PublicKey(saved)) {
		return err
	}
	return m.Store.SetSetting(keySetting, key)
}

// apply may see a notice twice: after a failure, and after a restart.
func (m *Member) apply(ctx context.Context, notices []store.Notice) error {
	now, latest := m.Now(), map[string]store.Notice{}
	for _, n := range notices {
		latest[n.Account] = n
	}
	// A realm that cannot save must go on reporting, or it would be unlisted.
	ctx, cancel := context.WithTimeout(ctx, reportTimeout)
	defer cancel()
	var deleted []string
	for account, n := range latest {
		if n.Deleted {
			deleted = append(deleted, account)
		} else if n.Ban.Holds(now) {
			if err := m.Roster.Expel(ctx, account, describeBan(n.Ban)); err != nil {
				return err
			}
		}
	}
	if len(deleted) > 0 {
		if err := m.Roster.Erase(ctx, deleted); err != nil {
			return err
		}
	}
	if len(notices) > 0 {
		m.applied = notices[len(notices)-1].Number
	}
	return nil
}
