package gateway

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/everacre/everacre/api/internal/body"
	"github.com/everacre/everacre/store"
)

// banIndex lets the console poll the bans without reading every account each time.
type banIndex struct {
	mu sync.Mutex
	// ids holds every banned account, and some that no longer are. It is nil until
	// the bans are first asked for.
	ids map[string]bool
}

// add must follow the ban's commit, so that a scan either sees it or waits for add.
func (b *banIndex) add(account string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.ids != nil {
		b.ids[account] = true
	}
}

// bannedAccounts returns up to limit banned accounts whose IDs follow after.
func (g *Gateway) bannedAccounts(after string, limit int) (banned []store.Account, err error) {
	index := &g.banned
	index.mu.Lock()
	defer index.mu.Unlock()
	if index.ids == nil {
		if index.ids, err = g.scanBans(); err != nil {
			return nil, err
		}
	}
	for _, id := range slices.Sorted(maps.Keys(index.ids)) {
		if id <= after {
			continue
		}
		a, err := g.Store.Account(id)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return nil, err
		}
		if a.Ban.Holds(g.Now()) {
			banned = append(banned, a)
		} else {
			delete(index.ids, id)
		}
		if len(banned) == limit {
			break
		}
	}
	return banned, nil
}

func (g *Gateway) scanBans() (map[string]bool, error) {
	ids := map[string]bool{}
	for after := ""; ; {
		accounts, err := g.Store.Accounts(after, accountPage)
		if err != nil {
			return nil, err
		}
		if len(accounts) == 0 {
			return ids, nil
		}
		for _, a := range accounts {
			after = a.ID
			if a.Ban != nil {
				ids[a.ID] = true
			}
		}
	}
}

// SetBan bans an account in every realm, or with nil lets it in again.
func (g *Gateway) SetBan(_ context.Context, account string, ban *store.Ban) error {
	return g.setBan(account, ban, false)
}

func (g *Gateway) setBan(account string, ban *store.Ban, keepLonger bool) error {
	err := g.Store.EditAccount(account, func(a *store.Account) (*store.Notice, error) {
		if keepLonger && a.Ban.Holds(g.Now()) && shortens(ban, a.Ban) {
			return nil, alreadyBanned(a.Ban)
		}
		a.Ban = ban
		return &store.Notice{At: g.Now(), Ban: ban}, nil
	})
	if errors.Is(err, store.ErrNotFound) {
		return body.Problemf(http.StatusNotFound, "not_found", "there is no account %.64q", account)
	}
	if err == nil {
		g.banned.add(account)
		g.Log.Info("ban changed", "account", account, "banned", ban != nil)
	}
	return err
}

// shortens reports whether ban, which may be nil, ends before old.
func shortens(ban, old *store.Ban) bool {
	if ban == nil {
		return true
	}
	return !ban.Until.IsZero() && old.Holds(ban.Until)
}

func alreadyBanned(ban *store.Ban) error {
	longer := "a longer ban stands"
	if ban.Until.IsZero() {
		longer += ", with no end"
	}
	return body.Problemf(http.StatusConflict, "already_banned", "%s; %s", longer, describeBan(ban))
}

func refuseBanned(ban *store.Ban, now time.Time) error {
	if !ban.Holds(now) {
		return nil
	}
	return body.Problemf(http.StatusForbidden, "banned", "%s", describeBan(ban))
}

func describeBan(ban *store.Ban) string {
	text := "this account is banned"
	if !ban.Until.IsZero() {
		text += " until " + ban.Until.UTC().Format("2006-01-02 15:04 UTC")
	}
	if ban.Reason != "" {
		text += ": " + ban.Reason
	}
	return text
}
