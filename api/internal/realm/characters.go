package realm

import (
	"context"

	"github.com/everacre/everacre/api/internal/live"
	"github.com/everacre/everacre/world"
)

// Guard gives a session that was just entered a way to ask whether its login is revoked.
func (r *Realm) Guard(character world.ID, session uint32, revoked func() bool) error {
	return r.keeperOf(character).with(func(hub *live.Hub) error { hub.Guard(session, revoked); return nil })
}

// ExpelRevoked ends those of an account's sessions whose login is revoked.
func (r *Realm) ExpelRevoked(_ context.Context, account, reason string) error {
	return r.eachCharacter(account, func(hub *live.Hub, id world.ID) { hub.ExpelRevoked(r.clock.now(), id, reason) })
}

// Connected lists the accounts of those who are playing.
func (r *Realm) Connected() ([]string, error) {
	var accounts []string
	err := r.Apply(func(tx *world.Tx) error {
		for _, player := range tx.Players() {
			accounts = append(accounts, player.Account())
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return accounts, nil
}

// HasCharacters reports whether there is any character, online or not.
func (r *Realm) HasCharacters() (bool, error) {
	var has bool
	err := r.Apply(func(tx *world.Tx) error {
		has = len(tx.SearchNames("")) > 0
		return nil
	})
	return err == nil && has, err
}
