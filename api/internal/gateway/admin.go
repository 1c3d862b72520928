package gateway

import (
	"context"
	"errors"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/everacre/everacre/api/internal/body"
	"github.com/everacre/everacre/api/internal/names"
	"github.com/everacre/everacre/store"
)

// accountPage is how many accounts are read, or listed, at a time.
const accountPage = 500

// Listing is what an admin may know of an account.
type Listing struct {
	Profile
	Created time.Time  `json:"created"`
	Seen    time.Time  `json:"seen"`
	Ban     *store.Ban `json:"ban,omitempty"`
}

// Query picks accounts: by Name if that is set, and else those after an id.
type Query struct {
	Name, After string
	OnlyBanned  bool
}

// Accounts returns a page of accounts, and the After of the next, or "".
func (g *Gateway) Accounts(q Query) (page []Listing, next string, err error) {
	page = []Listing{}
	add := func(a store.Account) {
		if !a.Ban.Holds(g.Now()) {
			a.Ban = nil
		}
		if a.Ban != nil || !q.OnlyBanned {
			page = append(page, Listing{profileOf(&a), a.Created, a.Seen, a.Ban})
		}
	}
	if q.Name != "" {
		a, err := g.Store.AccountByLogin(nameLogin + names.Key(q.Name))
		if err == nil {
			add(a)
		} else if !errors.Is(err, store.ErrNotFound) {
			return nil, "", err
		}
		return page, "", nil
	}
	for next = q.After; len(page) < accountPage; {
		accounts, err := g.Store.Accounts(next, accountPage-len(page))
		if err != nil || len(accounts) == 0 {
			return page, "", err
		}
		for _, a := range accounts {
			add(a)
			next = a.ID
		}
	}
	return page, next, nil
}

// SetBan bans an account in every realm, or with nil lets it in again.
func (g *Gateway) SetBan(_ context.Context, account string, ban *store.Ban) error {
	err := g.Store.EditAccount(account, func(a *store.Account) (*store.Notice, error) {
		a.Ban = ban
		return &store.Notice{At: g.Now(), Ban: ban}, nil
	})
	if errors.Is(err, store.ErrNotFound) {
		return body.Problemf(http.StatusNotFound, "not_found", "there is no account %.64q", account)
	}
	if err == nil {
		g.Log.Info("ban changed", "account", account, "banned", ban != nil)
	}
	return err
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

// sweepGuests deletes the guests that have not been seen for GuestLife.
func (g *Gateway) sweepGuests(ctx context.Context) error {
	abandoned := func(a *store.Account) bool { return a.Login == "" && g.Now().Sub(a.Seen) > g.GuestLife }
	errReturned := errors.New("the guest came back")
	for after := ""; ctx.Err() == nil; {
		accounts, err := g.Store.Accounts(after, accountPage)
		if err != nil || len(accounts) == 0 {
			return err
		}
		var deletions errgroup.Group // in parallel, so that they share commits
		for _, a := range accounts {
			if after = a.ID; !abandoned(&a) {
				continue
			}
			deletions.Go(func() error {
				err := g.Store.EditAccount(a.ID, func(a *store.Account) (*store.Notice, error) {
					if !abandoned(a) {
						return nil, errReturned
					}
					return &store.Notice{At: g.Now(), Deleted: true}, nil
				})
				if errors.Is(err, errReturned) || errors.Is(err, store.ErrNotFound) {
					return nil
				}
				return err
			})
		}
		if err := deletions.Wait(); err != nil {
			return err
		}
	}
	return nil
}
