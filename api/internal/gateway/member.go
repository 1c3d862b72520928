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

// noticeLife outlasts every pass that was signed before a notice.
const noticeLife = passLife + 2*maxClockGap

const passwordChanged = "this account's password was changed; log in again"

var errRevoked = body.Problemf(http.StatusUnauthorized, "logged_out", passwordChanged)

// Roster is the realm that a Member speaks for.
type Roster interface {
	// Players counts those who are connected.
	Players() int
	// Fault returns why the world is stuck, or nil. What follows fails while it is.
	Fault() error
	// Connected lists their accounts.
	Connected() ([]string, error)
	// HasCharacters reports whether there is any, online or not.
	HasCharacters() (bool, error)
	// ExpelRevoked ends those of an account's sessions whose Holder is Revoked.
	ExpelRevoked(ctx context.Context, account, reason string) error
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

	// AcceptGateway is the id of a gateway's database that may replace the known one.
	AcceptGateway string
}

// Member keeps a realm listed, acts on its gateway's notices, and checks passes
// without asking the gateway. It is safe for concurrent use.
type Member struct {
	MemberOptions
	database []byte

	syncing sync.Mutex
	applied uint64
	refused string // the id of the last gateway that was

	connectedEvery time.Duration // as the gateway asks
	listed         time.Time     // when the connected accounts last were
	unreported     []string      // of those

	mu      sync.RWMutex
	key     ed25519.PublicKey       // changed only while syncing too
	barred  map[string]store.Notice // accounts whose passes no longer count
	revoked map[string]store.Notice // accounts whose older passes do not
	fault   error                   // of the last report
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
	return &Member{
		MemberOptions: options, database: database, key: key,
		barred: map[string]store.Notice{}, revoked: map[string]store.Notice{},
	}, err
}

// Check returns whom a pass lets in.
func (m *Member) Check(pass string) (Holder, error) {
	m.mu.RLock()
	key := m.key
	m.mu.RUnlock()
	if len(key) != ed25519.PublicKeySize {
		return Holder{}, body.Problemf(http.StatusServiceUnavailable, "realm_offline", "this realm has not yet reached its gateway")
	}
	holder, err := readPass(pass, key, m.Name, m.Now())
	if err == nil {
		err = m.Admits(holder)
	}
	return holder, err
}

// Admits refuses a holder whose account was lately banned or deleted, or whose
// session was revoked.
func (m *Member) Admits(h Holder) error {
	m.mu.RLock()
	notice := m.barred[h.ID]
	m.mu.RUnlock()
	switch {
	case notice.Deleted:
		return errLoggedOut
	case m.Revoked(h):
		return errRevoked
	}
	return refuseBanned(notice.Ban, m.Now())
}

// Revoked reports whether another session changed the password after a holder got
// its pass.
func (m *Member) Revoked(h Holder) bool {
	m.mu.RLock()
	defer m.mu.RUnlock()
	notice := m.revoked[h.ID]
	return h.Epoch < notice.Epoch && h.Session != notice.Session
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
	// A gateway that was down and then refuses is news too.
	refusal, refused := errors.AsType[*body.Problem](err)
	changed := before == nil || refused && refusal.Code != "" && !errors.Is(before, refusal)
	if err != nil && changed && ctx.Err() == nil {
		m.Log.Warn("out of step with the gateway; players stay, and the realm keeps trying", "error", err)
	} else if err == nil && before != nil {
		m.Log.Info("in step with the gateway again")
	}
	return err
}

// SetBan has the gateway ban an account, or with nil let it in again. It is in
// force in this realm when SetBan returns, though a stuck world expels only later.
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
	if err := m.listConnected(); err != nil && m.Roster.Fault() == nil {
		return err
	}
	for ; ; order = (Report{}) {
		order.Connected = m.unreported[:min(len(m.unreported), connectedPage)]
		notices, err := m.report(ctx, order)
		if err != nil {
			return err
		}
		m.unreported = m.unreported[len(order.Connected):]
		if m.Roster.Fault() != nil {
			return nil // passes follow the notices already, and the rest of them can wait
		}
		if err := m.apply(ctx, notices); err != nil || len(notices) < noticePage {
			return err
		}
	}
}

// listConnected starts to report who is playing, when the gateway wants to know again.
func (m *Member) listConnected() (err error) {
	now := m.Now()
	due := m.connectedEvery > 0 && now.Sub(m.listed).Abs() >= m.connectedEvery
	if due && len(m.unreported) == 0 && m.Roster.Players() > 0 {
		m.unreported, err = m.Roster.Connected()
		if err == nil {
			m.listed = now
		}
	}
	return err
}

// report completes and sends a report, and learns from the reply which passes count.
func (m *Member) report(ctx context.Context, r Report) ([]store.Notice, error) {
	r.Realm, r.Database, r.URL, r.Key = m.Name, m.database, m.URL, m.key
	r.Sent, r.Players, r.Applied = m.Now(), m.Roster.Players(), m.applied
	r.Stuck = m.Roster.Fault() != nil
	reply, err := m.Link.Exchange(ctx, r)
	if err != nil {
		return nil, err
	}
	if !reply.Key.Equal(m.key) {
		if err := m.trust(reply.Key); err != nil {
			return nil, err
		}
		if len(r.Key) > 0 { // so the gateway has ignored it
			return m.report(ctx, r)
		}
	}
	m.connectedEvery = reply.ConnectedEvery
	m.learn(reply.Notices, r.Sent)
	return reply.Notices, nil
}

func (m *Member) learn(notices []store.Notice, now time.Time) {
	m.mu.Lock()
	defer m.mu.Unlock()
	old := func(_ string, n store.Notice) bool { return now.Sub(n.At) > noticeLife }
	maps.DeleteFunc(m.barred, old)
	maps.DeleteFunc(m.revoked, old)
	for _, n := range notices {
		if n.Epoch != 0 {
			m.revoked[n.Account] = n
		} else {
			m.barred[n.Account] = n
		}
	}
}

// apply may see a notice twice: after a failure, and after a restart.
func (m *Member) apply(ctx context.Context, notices []store.Notice) error {
	// A realm that cannot save must go on reporting, or it would be unlisted.
	ctx, cancel := context.WithTimeout(ctx, reportTimeout)
	defer cancel()
	now, latest := m.Now(), map[string]store.Notice{}
	for _, n := range notices {
		if n.Epoch == 0 {
			latest[n.Account] = n
		} else if err := m.Roster.ExpelRevoked(ctx, n.Account, passwordChanged); err != nil {
			return err
		}
	}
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
