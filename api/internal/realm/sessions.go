package realm

import (
	"context"

	"github.com/everacre/everacre/api/internal/live"
	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/world"
)

// Enter opens a session for one of an account's characters. Network names where
// the request came from, or is "" for no limit. The caller fills in the entry's
// addresses.
func (r *Realm) Enter(account string, id world.ID, resume uint32, network string, features ...string) (entry wire.Entry, err error) {
	run, err := r.AtEntity(id).apply(func(_ *runner, tx *world.Tx) error {
		if e := tx.Entity(id); e == nil || account == "" || e.Account() != account {
			return ErrNoCharacter
		}
		return nil
	})
	if err != nil {
		return entry, err
	}
	err = run.keeperOf(id).with(func(hub *live.Hub) (err error) {
		entry, err = hub.Admit(r.clock.now(), id, resume, network, features...)
		return err
	})
	return entry, err
}

func (run *runner) keeperOf(character world.ID) *worker {
	return run.workers[run.hubs.OfCharacter(character)]
}

// Guard gives a session that was just entered a way to ask whether its login is revoked.
func (r *Realm) Guard(character world.ID, session uint32, revoked func() bool) error {
	run := r.runnerOfSession(session)
	if run == nil {
		return ErrMoving
	}
	return run.keeperOf(character).with(func(hub *live.Hub) error { hub.Guard(session, revoked); return nil })
}

// Expel ends an account's sessions in this process, even those that have yet to connect.
func (r *Realm) Expel(_ context.Context, account, reason string) error {
	return r.eachCharacter(account, func(hub *live.Hub, id world.ID) { hub.Expel(r.clock.now(), id, reason) })
}

// ExpelRevoked ends those of them whose login is revoked.
func (r *Realm) ExpelRevoked(_ context.Context, account, reason string) error {
	return r.eachCharacter(account, func(hub *live.Hub, id world.ID) { hub.ExpelRevoked(r.clock.now(), id, reason) })
}

// eachCharacter calls f with each of an account's characters and each hub that may have its sessions.
func (r *Realm) eachCharacter(account string, f func(*live.Hub, world.ID)) error {
	characters, err := r.Characters(account)
	for _, p := range characters {
		for run := range r.runners {
			// A worker that has stopped has ended its sessions.
			_ = run.keeperOf(p.ID).with(func(hub *live.Hub) error { f(hub, p.ID); return nil })
		}
	}
	return err
}
