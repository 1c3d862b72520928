package gateway

import (
	"errors"
	"time"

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
