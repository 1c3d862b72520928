package realm

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/everacre/everacre/world"
)

// list asks the directory, or the one shard of a realm that needs none.
func (r *Realm) list(
	ofDirectory func(world.Directory) []world.Presence, ofShard func(*world.Tx) []world.Presence,
) ([]world.Presence, error) {
	if directory := r.layout.Load().directory; directory != nil {
		return ofDirectory(directory), nil
	}
	var list []world.Presence
	if err := r.Apply(func(tx *world.Tx) error { list = ofShard(tx); return nil }); err != nil {
		return nil, err
	}
	return list, nil
}

// Character finds a character in any shard. The list is empty if there is none.
func (r *Realm) Character(id world.ID) ([]world.Presence, error) {
	found := func(p world.Presence, ok bool) []world.Presence {
		if !ok {
			return nil
		}
		return []world.Presence{p}
	}
	return r.list(
		func(d world.Directory) []world.Presence { return found(d.Find(id)) },
		func(tx *world.Tx) []world.Presence { return found(tx.Locate(id)) })
}

// Characters lists an account's characters in all shards.
func (r *Realm) Characters(account string) ([]world.Presence, error) {
	return r.list(
		func(d world.Directory) []world.Presence { return d.OfAccount(account) },
		func(tx *world.Tx) []world.Presence { return tx.LocateAccount(account) })
}

// Online lists those who are playing.
func (r *Realm) Online() ([]world.Presence, error) {
	return r.list(r.playing, (*world.Tx).Online)
}

// playing corrects the directory by what a lone server's shards know, since that waits for
// the disk. It stands for a shard that is stuck or starting.
func (r *Realm) playing(directory world.Directory) []world.Presence {
	saved := directory.Online()
	if r.options.Clustered {
		return saved
	}
	online := make(map[world.ID]world.Presence, len(saved))
	for _, p := range saved {
		online[p.ID] = p
	}
	for run := range r.runners {
		var gone []world.ID
		var here []world.Presence
		err := run.apply(func(tx *world.Tx) error {
			for _, p := range saved {
				if now, _ := tx.Locate(p.ID); !now.Online {
					gone = append(gone, p.ID)
				}
			}
			for _, e := range tx.Players() {
				p, _ := tx.Locate(e.ID())
				here = append(here, p)
			}
			return nil
		})
		if err != nil {
			continue
		}
		for _, id := range gone {
			if online[id].Shard == run.name {
				delete(online, id)
			}
		}
		for _, p := range here {
			online[p.ID] = p
		}
	}
	return slices.SortedFunc(maps.Values(online), func(a, b world.Presence) int { return cmp.Compare(a.ID, b.ID) })
}

// Search counts the characters whose names hold some text, and returns the first so many, a
// whole name first. Online, if not nil, says whether they must be playing or not.
func (r *Realm) Search(text string, online *bool, limit int) (found []world.Presence, total int, err error) {
	choose := func(ids []world.ID, playing []world.Presence, whole world.ID, find func(world.ID) (world.Presence, bool)) (found []world.Presence) {
		if online != nil {
			plays := map[world.ID]bool{}
			for _, p := range playing {
				plays[p.ID] = true
			}
			ids = slices.DeleteFunc(ids, func(id world.ID) bool { return plays[id] != *online })
		}
		if i := slices.Index(ids, whole); i > 0 {
			ids = slices.Insert(slices.Delete(ids, i, i+1), 0, whole)
		}
		total = len(ids)
		for _, id := range ids[:min(total, limit)] {
			if p, ok := find(id); ok {
				found = append(found, p)
			}
		}
		return found
	}
	found, err = r.list(func(d world.Directory) []world.Presence {
		whole, _ := d.Named(text)
		return choose(d.Search(text), r.playing(d), whole.ID, d.Find)
	}, func(tx *world.Tx) []world.Presence {
		whole, _ := tx.LocateName(text)
		return choose(tx.SearchNames(text), tx.Online(), whole.ID, tx.Locate)
	})
	if err != nil {
		return nil, 0, err
	}
	return found, total, nil
}

// Players counts those who are playing, on all nodes.
func (r *Realm) Players() int {
	if directory := r.layout.Load().directory; directory != nil && r.options.Clustered {
		return directory.CountOnline()
	}
	return r.Connections()
}

// Connected lists their accounts.
func (r *Realm) Connected() (accounts []string, err error) {
	online, err := r.Online()
	for _, p := range online {
		accounts = append(accounts, p.Account)
	}
	return accounts, err
}

// HasCharacters reports whether there is any character, online or not.
func (r *Realm) HasCharacters() (bool, error) {
	_, total, err := r.Search("", nil, 0)
	return total > 0, err
}

// Erase deletes some accounts' characters in this process, and waits until no shard has any.
func (r *Realm) Erase(ctx context.Context, accounts []string) error {
	for {
		if err := r.options.Store.Health(); err != nil {
			return err
		}
		if err := r.together(func(run *runner) error { return run.erase(ctx, accounts) }); err != nil {
			return err
		}
		directory := r.layout.Load().directory
		if directory == nil || !slices.ContainsFunc(accounts, func(account string) bool { return len(directory.OfAccount(account)) > 0 }) {
			return nil
		}
		select {
		case <-time.After(100 * time.Millisecond):
		case <-ctx.Done():
			return errors.Join(ErrMoving, ctx.Err())
		}
	}
}

func (run *runner) erase(ctx context.Context, accounts []string) error {
	var wait func(context.Context) error
	err := run.apply(func(tx *world.Tx) error {
		wait = run.awaitSave(tx)
		for _, account := range accounts {
			for _, p := range tx.LocateAccount(account) {
				if run.shard.World.Holds(p.ID) {
					tx.Entity(p.ID).Remove()
				}
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return wait(ctx)
}
