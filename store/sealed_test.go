package store

import (
	"bytes"
	"errors"
	"testing"
)

func TestEveryChangedByteOfAnAccountIsNoticed(t *testing.T) {
	key := []byte("7")
	value, err := sealJSON(key, Account{ID: "7", Login: "name:ada", Ban: &Ban{}})
	must(t, err)
	for i := range value {
		for flip := 1; flip < 256; flip++ {
			changed := bytes.Clone(value)
			changed[i] ^= byte(flip)
			if err := unsealJSON(key, changed, new(Account)); !errors.Is(err, ErrDamaged) {
				t.Fatalf("%q: got %v", changed, err)
			}
		}
		if err := unsealJSON(key, value[:i], new(Account)); !errors.Is(err, ErrDamaged) {
			t.Fatalf("%q: got %v", value[:i], err)
		}
	}
	if err := unsealJSON([]byte("8"), value, new(Account)); !errors.Is(err, ErrDamaged) {
		t.Errorf("under another key: got %v", err)
	}
}

func TestBothStoredFormsOfAnAccountAreRead(t *testing.T) {
	for _, value := range []string{`{"id":"7"}`, "\x01" + `{"id":"7"}` + "\x2c\xdf\x6d\x3d"} {
		var a Account
		if err := unsealJSON([]byte("7"), []byte(value), &a); err != nil || a.ID != "7" {
			t.Errorf("%q: got %+v, %v", value, a, err)
		}
	}
}

func TestADamagedAccountIsAnErrorAndHarmsNoOther(t *testing.T) {
	s := openNew(t)
	for _, id := range []string{"ada", "bo"} {
		must(t, s.CreateAccount(Account{ID: id, Login: id}))
	}
	must(t, s.update(func(tx *txn) error {
		accounts, logins := tx.Bucket(accountsBucket), tx.Bucket(accountNamesBucket)
		asGuest := bytes.Replace(accounts.Get([]byte("ada")), []byte("login"), []byte("logim"), 1)
		return errors.Join(accounts.Put([]byte("ada"), asGuest), logins.Put([]byte("astray"), []byte("bo")), logins.Put([]byte("lost"), []byte("none")))
	}))
	errOf := func(_ any, err error) error { return err }
	for what, err := range map[string]error{
		"by id":              errOf(s.Account("ada")),
		"by login":           errOf(s.AccountByLogin("ada")),
		"listed":             errOf(s.Accounts("", 10)),
		"edited":             s.EditAccount("ada", func(*Account) (*Notice, error) { return nil, nil }),
		"a login to another": errOf(s.AccountByLogin("astray")),
		"a login to none":    errOf(s.AccountByLogin("lost")),
	} {
		if !errors.Is(err, ErrDamaged) {
			t.Errorf("%s: got %v", what, err)
		}
	}
	must(t, errOf(s.AccountByLogin("bo")))
}
