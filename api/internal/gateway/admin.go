package gateway

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"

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
	// Characters is for a realm to fill in.
	Characters []string `json:"characters,omitempty"`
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
			page = append(page, Listing{Profile: profileOf(&a), Created: a.Created, Seen: a.Seen, Ban: a.Ban})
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
	read := g.Store.Accounts
	if q.OnlyBanned {
		read = g.bannedAccounts
	}
	for next = q.After; len(page) < accountPage; {
		accounts, err := read(next, accountPage-len(page))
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
