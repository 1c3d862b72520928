package gateway

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/everacre/everacre/api/internal/body"
	"github.com/everacre/everacre/api/internal/names"
	"github.com/everacre/everacre/store"
)

// Prefixes keep the two kinds of store.Account.Login apart.
const (
	nameLogin   = "name:"
	customLogin = "custom:"

	maxCustomID = 512
)

var (
	errWrongLogin = body.Problemf(http.StatusUnauthorized, "wrong_login", "the name or password is wrong")
	errNameTaken  = body.Problemf(http.StatusConflict, "name_taken", "that name is taken")
)

func disabled(what string) error {
	return body.Problemf(http.StatusForbidden, "disabled", "this server does not allow %s", what)
}

// prepare gives a new account an id and a session. Ids start with the time, so
// that new accounts share a page, and are random, so that a gateway restored from
// a backup never gives out one that owns characters already.
func (g *Gateway) prepare(a *store.Account) Session {
	a.Created = g.Now()
	a.ID = fmt.Sprintf("%011x%.13s", a.Created.UnixMilli(), rand.Text())
	return g.addSession(a)
}

func (g *Gateway) create(a store.Account) (Session, error) {
	session := g.prepare(&a)
	if err := g.Store.CreateAccount(a); err != nil {
		return Session{}, err
	}
	return session, nil
}

// Guest makes an account that has no name, and logs in to it.
func (g *Gateway) Guest(c Caller) (Session, error) {
	if g.NoGuests && !c.Admin {
		return Session{}, disabled("guests")
	}
	if err := g.limit(g.guests, c); err != nil {
		return Session{}, err
	}
	if c.Key != "" && len(c.Key) < minGuestKey {
		return Session{}, errWeakKey
	}
	return g.createOnce(context.Background(), c, store.Account{}, "")
}

// Register makes an account and logs in to it. If token is a guest's, that guest
// becomes the account.
func (g *Gateway) Register(ctx context.Context, c Caller, token, name, password string) (session Session, err error) {
	if g.NoRegistration && !c.Admin {
		return Session{}, disabled("new accounts")
	}
	if err := g.limit(g.attempts, c); err != nil {
		return Session{}, err
	}
	if name, err = names.Clean(name); err != nil {
		return Session{}, body.Problemf(http.StatusBadRequest, "bad_name", "%v", err)
	}
	var current Profile
	if token != "" {
		// Going on without it would silently leave a guest's characters behind.
		if current, err = g.Profile(token); err != nil {
			return Session{}, err
		}
	}
	hash, err := g.hasher.hash(ctx, password)
	if err != nil {
		return Session{}, err
	}
	login := nameLogin + names.Key(name)
	registered := store.Account{Name: name, Login: login, Password: hash}
	// If the token has this very name already, its guest may have asked before.
	if current.Guest || c.Key != "" && token != "" && names.Key(current.Name) == names.Key(name) {
		session, err = g.registerGuest(ctx, c, token, registered, password)
	} else {
		session, err = g.createOnce(ctx, c, registered, password)
	}
	if errors.Is(err, store.ErrLoginTaken) {
		err = errNameTaken
	}
	return session, err
}

// registerGuest gives a token's guest the name and the password of registered.
func (g *Gateway) registerGuest(ctx context.Context, c Caller, token string, registered store.Account, password string) (Session, error) {
	var account store.Account
	err := g.editOwn(token, func(a *store.Account, session int) (*store.Notice, error) {
		if a.Login != "" {
			account = *a
			return nil, errUnchanged
		}
		a.Name, a.Login, a.Password, a.Sessions[session].Used = registered.Name, registered.Login, registered.Password, g.Now()
		account = *a
		return nil, nil
	})
	if errors.Is(err, errUnchanged) {
		if c.Key == "" || account.Login != registered.Login {
			return Session{}, body.Problemf(http.StatusConflict, "registered", "this guest has just become %q", account.Name)
		}
		err = g.checkRepeatedPassword(ctx, c, &account, password)
	}
	if err != nil {
		return Session{}, err
	}
	return Session{token, profileOf(&account)}, nil
}

// LogIn starts a session of the account with a name and password.
func (g *Gateway) LogIn(ctx context.Context, c Caller, name, password string) (Session, error) {
	name, err := names.Clean(name)
	if err != nil {
		return Session{}, errWrongLogin
	}
	login := nameLogin + names.Key(name)
	a, err := g.Store.AccountByLogin(login)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return Session{}, err
	}
	if err := g.checkPassword(ctx, c, login, password, a.Password); err != nil {
		return Session{}, err
	}
	return g.resume(a)
}

// resume adds a session to an account, unless its password changed meanwhile.
func (g *Gateway) resume(checked store.Account) (session Session, err error) {
	err = g.Store.EditAccount(checked.ID, func(a *store.Account) (*store.Notice, error) {
		if a.Password != checked.Password {
			return nil, errWrongLogin
		}
		a.Name = checked.Name
		session = g.addSession(a)
		return nil, refuseBanned(a.Ban, g.Now())
	})
	if errors.Is(err, store.ErrNotFound) {
		err = errWrongLogin
	}
	return session, err
}

// checkPassword counts a guess before it hashes, so that parallel guesses gain
// nothing, and forgives it if it was right.
func (g *Gateway) checkPassword(ctx context.Context, c Caller, login, password, hash string) error {
	if err := g.limit(g.attempts, c); err != nil {
		return err
	}
	here := c.Network() + " " + login
	if !c.Admin {
		if err := g.guesses.Take(here, g.Now()); err != nil {
			return err
		}
		if err := g.allGuesses.Take(login, g.Now()); err != nil {
			return err
		}
	}
	right, err := g.hasher.matches(ctx, password, hash)
	if err == nil && !right {
		return errWrongLogin
	}
	if !c.Admin {
		g.guesses.giveBack(here)
		g.allGuesses.giveBack(login)
	}
	return err
}

// LogInWith starts a session through the game's own login, and makes the
// account the first time.
func (g *Gateway) LogInWith(ctx context.Context, c Caller, credentials json.RawMessage) (Session, error) {
	if g.Login == nil {
		return Session{}, disabled("custom logins")
	}
	if err := g.limit(g.attempts, c); err != nil {
		return Session{}, err
	}
	id, name, err := g.Login(ctx, credentials)
	if err != nil {
		return Session{}, body.Problemf(http.StatusUnauthorized, "wrong_login", "%v", err)
	}
	if id == "" || len(id) > maxCustomID {
		return Session{}, fmt.Errorf("the game's login must return an id of 1 to %d bytes", maxCustomID)
	}
	for {
		a, err := g.Store.AccountByLogin(customLogin + id)
		if err == nil {
			a.Name = name
			return g.resume(a)
		}
		if !errors.Is(err, store.ErrNotFound) {
			return Session{}, err
		}
		// If a parallel login makes it first, go round and join that one.
		if session, err := g.create(store.Account{Name: name, Login: customLogin + id}); !errors.Is(err, store.ErrLoginTaken) {
			return session, err
		}
	}
}

// ChangePassword sets a new password, and ends the account's other sessions,
// with their passes and their connections to realms.
func (g *Gateway) ChangePassword(ctx context.Context, c Caller, token, oldPassword, newPassword string) error {
	checked, _, err := g.authenticate(token)
	if err != nil {
		return err
	}
	if checked.Password == "" {
		return body.Problemf(http.StatusConflict, "no_password", "this account has no password; a guest gets one by registering")
	}
	if err := g.checkPassword(ctx, c, checked.Login, oldPassword, checked.Password); err != nil {
		return err
	}
	hash, err := g.hasher.hash(ctx, newPassword)
	if err != nil {
		return err
	}
	err = g.editOwn(token, func(a *store.Account, session int) (*store.Notice, error) {
		a.Password, a.Sessions = hash, a.Sessions[session:session+1]
		a.Epoch++
		return &store.Notice{At: g.Now(), Epoch: a.Epoch, Session: sessionID(a.Sessions[0])}, nil
	})
	if err == nil && g.Revoked != nil {
		g.Revoked(ctx)
	}
	return err
}

// Delete removes a token's account, and has realms remove its characters. It
// needs the password of an account that has one.
func (g *Gateway) Delete(ctx context.Context, c Caller, token, password string) error {
	checked, _, err := g.authenticate(token)
	if err == nil && checked.Password != "" {
		err = g.checkPassword(ctx, c, checked.Login, password, checked.Password)
	}
	if err != nil {
		return err
	}
	return g.editOwn(token, func(a *store.Account, _ int) (*store.Notice, error) {
		if a.Password != checked.Password {
			return nil, errWrongLogin
		}
		return &store.Notice{At: g.Now(), Deleted: true}, nil
	})
}
