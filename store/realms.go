package store

import (
	"bytes"
	"crypto/rand"
	"math"
	"time"
)

var (
	realmsBucket  = []byte("realms")  // name to Realm, as sealed JSON
	noticesBucket = []byte("notices") // number to Notice, as sealed JSON
)

// Realm is a realm that a gateway has heard from.
type Realm struct {
	Name string    `json:"name"`
	Seen time.Time `json:"seen"`
}

// Notice tells realms what became of an account: it was deleted, or banned, or
// its password was changed, or, with none of those, it was let in again.
type Notice struct {
	Number  uint64    `json:"number"`
	At      time.Time `json:"at"`
	Account string    `json:"account"`
	Deleted bool      `json:"deleted,omitempty"`
	Ban     *Ban      `json:"ban,omitempty"`

	// Epoch is the account's after a change of password, which Session made.
	Epoch   uint64 `json:"epoch,omitempty"`
	Session string `json:"session,omitempty"`
}

// SaveRealm adds or replaces a realm.
func (s *Store) SaveRealm(r Realm) error {
	return s.share(func(tx *txn) (func() error, error) {
		value, err := sealJSON([]byte(r.Name), r)
		return func() error { return tx.Bucket(realmsBucket).Put([]byte(r.Name), value) }, err
	})
}

// Realms returns all saved realms.
func (s *Store) Realms() (realms []Realm, err error) {
	err = s.view(func(tx *txn) error {
		realms, err = listJSON[Realm](tx.Bucket(realmsBucket), nil, math.MaxInt)
		return err
	})
	return realms, err
}

func addNotice(tx *txn, n Notice) (err error) {
	notices := tx.Bucket(noticesBucket)
	// Numbers follow the clock, so that a gateway restored from a backup does not
	// reuse those that realms have passed.
	n.Number = max(notices.Sequence()+1, uint64(max(n.At.UnixMicro(), 0)))
	if err := notices.SetSequence(n.Number); err != nil {
		return err
	}
	value, err := sealJSON(numberKey(n.Number), n)
	if err != nil {
		return err
	}
	return notices.Put(numberKey(n.Number), value)
}

// Notices returns up to limit notices whose numbers follow after, oldest first.
func (s *Store) Notices(after uint64, limit int) (notices []Notice, err error) {
	err = s.view(func(tx *txn) error {
		notices, err = listJSON[Notice](tx.Bucket(noticesBucket), numberKey(after+1), limit)
		return err
	})
	return notices, err
}

// DeleteNotices removes the given notices.
func (s *Store) DeleteNotices(notices []Notice) error {
	return s.write(GatewayRole, func(tx *txn) error {
		for _, n := range notices {
			if err := tx.Bucket(noticesBucket).Delete(numberKey(n.Number)); err != nil {
				return err
			}
		}
		return nil
	})
}

// Setting returns a small named value, or nil.
func (s *Store) Setting(name string) (value []byte, err error) {
	err = s.view(func(tx *txn) error {
		value = bytes.Clone(tx.Bucket(metaBucket).Get(settingKey(name)))
		return nil
	})
	return value, err
}

// SetSetting saves a small named value.
func (s *Store) SetSetting(name string, value []byte) error {
	return s.write(AnyRole, func(tx *txn) error { return tx.Bucket(metaBucket).Put(settingKey(name), value) })
}

// Secret returns a setting of 32 random bytes, which it makes the first time.
func (s *Store) Secret(name string) (secret []byte, err error) {
	if secret, err = s.Setting(name); err != nil || len(secret) == 32 {
		return secret, err
	}
	err = s.share(func(tx *txn) (func() error, error) {
		meta := tx.Bucket(metaBucket)
		if secret = bytes.Clone(meta.Get(settingKey(name))); len(secret) == 32 {
			return nil, nil
		}
		secret = make([]byte, 32)
		rand.Read(secret)
		return func() error { return meta.Put(settingKey(name), secret) }, nil
	})
	return secret, err
}

func settingKey(name string) []byte { return []byte("setting:" + name) }
