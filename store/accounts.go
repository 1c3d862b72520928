package store

import (
	"errors"
	"time"
)

var (
	accountsBucket     = []byte("accounts")      // id to Account, as sealed JSON
	accountNamesBucket = []byte("account-names") // Account.Login to id
)

// ErrLoginTaken refuses an account whose Login another has.
var ErrLoginTaken = errors.New("another account has that login")

// Account is a player's identity at a gateway.
type Account struct {
	ID   string `json:"id"`
	Name string `json:"name,omitempty"`
	// Login is the unique key by which the player logs in. A guest has none.
	Login    string `json:"login,omitempty"`
	Password string `json:"password,omitempty"` // a hash in PHC form

	Created  time.Time `json:"created"`
	Seen     time.Time `json:"seen"`
	Sessions []Session `json:"sessions,omitempty"`
	Ban      *Ban      `json:"ban,omitempty"`

	// SeenUptime is Seen on a clock that runs only while the gateway does. It is 0
	// if that is not known.
	SeenUptime time.Duration `json:"seen_uptime,omitempty"`
	// Epoch counts the changes of password.
	Epoch uint64 `json:"epoch,omitempty"`
}

// Session is one device's login.
type Session struct {
	Hash []byte    `json:"hash"` // of its token
	Used time.Time `json:"used"`
}

// Ban keeps an account out.
type Ban struct {
	Reason string    `json:"reason,omitempty"`
	Until  time.Time `json:"until,omitzero"` // zero is for ever
	// Character names the one for whose sake it was given, if any. A gateway alone
	// knows no characters.
	Character string `json:"character,omitempty"`
}

// Holds reports whether b, which may be nil, is in force.
func (b *Ban) Holds(now time.Time) bool { return b != nil && (b.Until.IsZero() || now.Before(b.Until)) }

// CreateAccount saves an account with a new ID.
func (s *Store) CreateAccount(a Account) error {
	return s.share(func(tx *txn) (func() error, error) { return planAccount(tx, Account{}, a) })
}

// Account returns the account with an ID, or ErrNotFound.
func (s *Store) Account(id string) (a Account, err error) {
	err = s.view(func(tx *txn) error { return getJSON(tx.Bucket(accountsBucket), []byte(id), &a) })
	return a, err
}

// AccountByLogin returns the account with a Login, or ErrNotFound.
func (s *Store) AccountByLogin(login string) (a Account, err error) {
	err = s.view(func(tx *txn) error {
		id := tx.Bucket(accountNamesBucket).Get([]byte(login))
		if id == nil {
			return ErrNotFound
		}
		err := getJSON(tx.Bucket(accountsBucket), id, &a)
		if errors.Is(err, ErrNotFound) || err == nil && a.Login != login {
			return damaged("a login leads to %q, which is not its account", id)
		}
		return err
	})
	return a, err
}

// Accounts returns up to limit accounts whose IDs follow after, by rising ID.
func (s *Store) Accounts(after string, limit int) (accounts []Account, err error) {
	err = s.view(func(tx *txn) error {
		accounts, err = listJSON[Account](tx.Bucket(accountsBucket), []byte(after+"\x00"), limit)
		return err
	})
	return accounts, err
}

// EditAccount has edit change an account, unless it returns an error. If it
// returns a Notice, that is added in the same commit, and one that says Deleted
// deletes the account. Other writes wait while edit runs.
func (s *Store) EditAccount(id string, edit func(*Account) (*Notice, error)) error {
	return s.share(func(tx *txn) (func() error, error) {
		var after Account
		if err := getJSON(tx.Bucket(accountsBucket), []byte(id), &after); err != nil {
			return nil, err
		}
		before := after
		notice, err := edit(&after)
		if err != nil {
			return nil, err
		}
		if notice != nil && notice.Deleted {
			after = Account{}
		}
		write, err := planAccount(tx, before, after)
		if err != nil || notice == nil {
			return write, err
		}
		notice.Account = id
		return func() error { return errors.Join(write(), addNotice(tx, *notice)) }, nil
	})
}

// planAccount replaces before with after, either of which may be zero.
func planAccount(tx *txn, before, after Account) (func() error, error) {
	accounts, logins := tx.Bucket(accountsBucket), tx.Bucket(accountNamesBucket)
	renamed := after.Login != before.Login
	if renamed && after.Login != "" && logins.Get([]byte(after.Login)) != nil {
		return nil, ErrLoginTaken
	}
	value, err := sealJSON([]byte(after.ID), after)
	if err != nil {
		return nil, err
	}
	return func() (err error) {
		if renamed && before.Login != "" {
			err = logins.Delete([]byte(before.Login))
		}
		if renamed && after.Login != "" {
			err = errors.Join(err, logins.Put([]byte(after.Login), []byte(after.ID)))
		}
		if after.ID == "" {
			return errors.Join(err, accounts.Delete([]byte(before.ID)))
		}
		return errors.Join(err, accounts.Put([]byte(after.ID), value))
	}, nil
}
