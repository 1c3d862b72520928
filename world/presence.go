package world

import (
	"fmt"
	"maps"
	"slices"
)

// Presence says where a character is. For one in another shard, it is a moment late.
type Presence struct {
	ID      ID     `json:"id"`
	Name    string `json:"name"`
	Account string `json:"account"`
	Place   Place  `json:"place"`
	Online  bool   `json:"online"`

	Shard string `json:"shard"`
	// Crossing says that it is on its way to that shard, and so in none.
	Crossing bool `json:"crossing"`
}

// Directory knows all of a realm's characters as they were last saved. Its lists are
// in the order of ids. It is safe for concurrent use.
type Directory interface {
	Find(id ID) (Presence, bool)
	Named(name string) (Presence, bool)
	OfAccount(account string) []Presence
	Search(text string) []ID
	Online() []Presence
	CountOnline() int
}

func (e *Entity) presence() Presence {
	return Presence{ID: e.id, Name: e.name, Account: e.account, Place: e.Place(), Online: e.player != nil, Shard: e.w.border.shard}
}

// Locate finds a character in any shard. Unless its Shard is this one and it is not
// Crossing, only a post can reach it.
func (tx *Tx) Locate(id ID) (Presence, bool) {
	if e := tx.w.entity(id); e != nil && e.account != "" {
		return e.presence(), true
	}
	return tx.w.abroad(id)
}

// LocateName is Locate for the character with a name.
func (tx *Tx) LocateName(name string) (Presence, bool) { return tx.Locate(tx.w.idOfName(name)) }

// Online returns the characters that are online in all shards, by rising id.
func (tx *Tx) Online() (online []Presence) {
	w, ids := tx.w, idsOf(tx.Players())
	if w.isSharded() {
		ids = slices.AppendSeq(ids, maps.Keys(w.border.departed))
		for _, p := range w.options.Directory.Online() {
			ids = append(ids, p.ID)
		}
	}
	for _, id := range sortedSet(ids) {
		if p, _ := tx.Locate(id); p.Online {
			online = append(online, p)
		}
	}
	return online
}

// abroad finds a character that this shard does not have.
func (w *World) abroad(id ID) (Presence, bool) {
	if !w.isSharded() {
		return Presence{}, false
	}
	if d, left := w.border.departed[id]; left {
		return d.Presence, true
	}
	// Else it would still be found for a moment after a hook has removed it here.
	if p, ok := w.options.Directory.Find(id); ok && (p.Crossing || p.Shard != w.border.shard) {
		return p, true
	}
	return Presence{}, false
}

// idOfName returns the id of a character in any shard, or 0.
func (w *World) idOfName(name string) ID {
	key := w.options.NameKey(name)
	if id := w.directory.names[key]; id != 0 || !w.isSharded() {
		return id
	}
	for id, d := range w.border.departed {
		if d.nameKey == key {
			return id
		}
	}
	p, _ := w.options.Directory.Named(name)
	p, _ = w.abroad(p.ID)
	return p.ID
}

// idsOfAccount returns the ids of an account's characters in all shards, in order.
func (w *World) idsOfAccount(account string) []ID {
	ids := slices.Clone(w.directory.accounts[account])
	if w.isSharded() {
		for id, d := range w.border.departed {
			if d.Account == account {
				ids = append(ids, id)
			}
		}
		for _, p := range w.options.Directory.OfAccount(account) {
			if _, ok := w.abroad(p.ID); ok {
				ids = append(ids, p.ID)
			}
		}
	}
	return sortedSet(ids)
}

// LocateAccount is Locate for each of an account's characters, by rising id.
func (tx *Tx) LocateAccount(account string) (found []Presence) {
	for _, id := range tx.w.idsOfAccount(account) {
		if p, ok := tx.Locate(id); ok {
			found = append(found, p)
		}
	}
	return found
}

// reach is entity for a game. It fails for a character that is elsewhere, since nil
// would read as deleted.
func (w *World) reach(id ID) *Entity {
	e := w.entity(id)
	if e != nil || id == 0 {
		return e
	}
	if p, ok := w.abroad(id); ok {
		panic(fmt.Errorf("the character %q cannot be reached here: %w, or on its way; send it a post, or ask Locate first", p.Name, ErrElsewhere))
	}
	return nil
}

// Holds reports whether this shard has an entity, or a saved instance.
func (w *World) Holds(id ID) bool {
	_, rests := w.dormitory.bytes.get(id)
	return rests || w.directory.unpacked[id] != nil || w.instances.byID[id] != nil
}
