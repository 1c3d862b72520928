package gateway

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/everacre/everacre/api/internal/body"
	"github.com/everacre/everacre/store"
)

const (
	maxSessions = 32                  // for an account; a new one ends the longest unused
	sessionLife = 30 * 24 * time.Hour // unused; a guest's lasts as long as the guest
)

var errLoggedOut = body.Problemf(http.StatusUnauthorized, "logged_out", "the session token is missing or has ended; log in")

// Session is a new login.
type Session struct {
	Token string `json:"token"`
	Profile
}

// Profile is what a player may know of its account.
type Profile struct {
	ID    string `json:"id"`
	Name  string `json:"name,omitempty"`
	Guest bool   `json:"guest"`
}

func profileOf(a *store.Account) Profile { return Profile{a.ID, a.Name, a.Login == ""} }

func tokenHash(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}

// sessionID names a session to realms, which cannot get its token from that.
func sessionID(s store.Session) string { return hex.EncodeToString(s.Hash[:8]) }

// addSession makes a token of the account's id and a secret. Only its hash is kept.
func (g *Gateway) addSession(a *store.Account) Session {
	token := a.ID + "." + rand.Text()
	g.markSeen(a)
	slices.SortStableFunc(a.Sessions, func(x, y store.Session) int { return x.Used.Compare(y.Used) })
	a.Sessions = append(a.Sessions[max(len(a.Sessions)+1-maxSessions, 0):], store.Session{Hash: tokenHash(token), Used: a.Seen})
	return Session{token, profileOf(a)}
}

// findSession returns the index of a token's session, if it may be used.
func (g *Gateway) findSession(a *store.Account, token string) (int, error) {
	hash := tokenHash(token)
	i := slices.IndexFunc(a.Sessions, func(s store.Session) bool { return subtle.ConstantTimeCompare(s.Hash, hash) == 1 })
	if i < 0 || a.Login != "" && g.Now().Sub(a.Sessions[i].Used) > sessionLife {
		return 0, errLoggedOut
	}
	return i, refuseBanned(a.Ban, g.Now())
}

func (g *Gateway) authenticate(token string) (a store.Account, session int, err error) {
	id, _, _ := strings.Cut(token, ".")
	if a, err = g.Store.Account(id); err != nil {
		return a, 0, orLoggedOut(err)
	}
	session, err = g.findSession(&a, token)
	return a, session, err
}

// editOwn changes the account of a session that is still valid at that moment.
func (g *Gateway) editOwn(token string, edit func(a *store.Account, session int) (*store.Notice, error)) error {
	// A false token should not get as far as the queue of writes.
	a, _, err := g.authenticate(token)
	if err != nil {
		return err
	}
	return orLoggedOut(g.Store.EditAccount(a.ID, func(a *store.Account) (*store.Notice, error) {
		session, err := g.findSession(a, token)
		if err != nil {
			return nil, err
		}
		return edit(a, session)
	}))
}

func orLoggedOut(err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return errLoggedOut
	}
	return err
}

// Profile returns the account that a token belongs to.
func (g *Gateway) Profile(token string) (Profile, error) {
	a, session, err := g.authenticate(token)
	if err != nil {
		return Profile{}, err
	}
	if a.Login == "" {
		g.touch(token, &a, session) // a guest who looks in has returned
	}
	return profileOf(&a), nil
}

// LogOut ends a token's session.
func (g *Gateway) LogOut(token string) error {
	return g.editOwn(token, func(a *store.Account, session int) (*store.Notice, error) {
		a.Sessions = slices.Delete(a.Sessions, session, session+1)
		return nil, nil
	})
}

// touch notes that a session is in use, rarely enough to cost nothing.
func (g *Gateway) touch(token string, a *store.Account, session int) {
	if g.Now().Sub(a.Sessions[session].Used) < time.Hour && g.uptime()-a.SeenUptime < g.markEvery() {
		return
	}
	// A full disk must not keep players out, so the outcome does not matter.
	_ = g.editOwn(token, func(a *store.Account, session int) (*store.Notice, error) {
		g.markSeen(a)
		a.Sessions[session].Used = a.Seen
		return nil, nil
	})
}
