package store

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/everacre/everacre/world"
)

// directory follows the checkpoints, in memory, once somebody has asked for it.
type directory struct {
	nameKey func(string) string // nil until then
	stale   bool                // it must be read again; Store.saving guards both

	mu sync.RWMutex
	characters
}

type characters struct {
	byID      map[world.ID]*world.Presence
	byName    map[string]world.ID
	byAccount map[string][]world.ID
	online    map[world.ID]string // in which shard it last came online
}

// Directory returns where the characters are, which the Store keeps up from now on.
// NameKey gives names that count as the same one key.
func (s *Store) Directory(nameKey func(string) string) (world.Directory, error) {
	s.saving.Lock()
	defer s.saving.Unlock()
	if s.directory.nameKey == nil {
		s.directory.nameKey, s.directory.stale = nameKey, true
	}
	return &s.directory, s.renewDirectory()
}

func (s *Store) renewDirectory() error {
	d := &s.directory
	if !d.stale || d.nameKey == nil {
		return nil
	}
	return s.view(func(tx *txn) error {
		fresh := &directory{nameKey: d.nameKey, characters: characters{
			map[world.ID]*world.Presence{}, map[string]world.ID{}, map[string][]world.ID{}, byID(tx, 'o'),
		}}
		shards := byID(tx, 'w')
		_, _, err := eachRecord(tx, func(r world.Record) error {
			fresh.put(&r, cmp.Or(shards[r.ID], world.MainShard), false)
			return nil
		})
		letters, lettersErr := allLetters(tx)
		if err = cmp.Or(err, lettersErr); err != nil {
			return err
		}
		fresh.putTravellers(letters)
		d.mu.Lock()
		defer d.mu.Unlock()
		d.characters, d.stale = fresh.characters, false
		return nil
	})
}

func (d *directory) put(r *world.Record, shard string, crossing bool) {
	if r.Account == "" {
		return
	}
	if d.byID[r.ID] == nil {
		d.byName[d.nameKey(r.Name)], d.byAccount[r.Account] = r.ID, append(d.byAccount[r.Account], r.ID)
	}
	place := world.Place{Map: r.Map, Point: r.Position.Point()}
	d.byID[r.ID] = &world.Presence{ID: r.ID, Name: r.Name, Account: r.Account, Place: place, Shard: shard, Crossing: crossing}
}

func (d *directory) putTravellers(letters []world.Letter) {
	for _, l := range letters {
		for i := range l.Records {
			d.put(&l.Records[i], l.To, true)
		}
	}
}

func (d *directory) drop(id world.ID) {
	p := d.byID[id]
	if p == nil {
		return
	}
	if key := d.nameKey(p.Name); d.byName[key] == id {
		delete(d.byName, key)
	}
	d.byAccount[p.Account] = slices.DeleteFunc(d.byAccount[p.Account], func(other world.ID) bool { return other == id })
	if len(d.byAccount[p.Account]) == 0 {
		delete(d.byAccount, p.Account)
	}
	delete(d.byID, id)
	delete(d.online, id)
}

// follow takes a checkpoint that has been written, and its letters as they were addressed.
func (d *directory) follow(c *world.Changes, sent []world.Letter) {
	if d.nameKey == nil || d.stale {
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	from, travelling := roleOf(c), travellers(sent)
	if c.First {
		maps.DeleteFunc(d.online, func(_ world.ID, shard string) bool { return shard == from })
	}
	for id, online := range c.Online {
		if delete(d.online, id); online {
			d.online[id] = from
		}
	}
	for i := range c.Saved {
		d.put(&c.Saved[i], from, false)
	}
	for _, moved := range c.Moved {
		if p := d.byID[moved.ID]; p != nil {
			p.Place.Point = moved.Position.Point()
		}
	}
	for _, id := range c.Deleted {
		if !travelling[id] {
			d.drop(id)
		}
	}
	d.putTravellers(sent)
}

func (d *directory) get(id world.ID) (p world.Presence, ok bool) {
	if d.byID[id] == nil {
		return p, false
	}
	p = *d.byID[id]
	p.Online = d.online[id] != ""
	return p, true
}

func (d *directory) list(ids []world.ID) (list []world.Presence) {
	for _, id := range slices.Sorted(slices.Values(ids)) {
		if p, ok := d.get(id); ok {
			list = append(list, p)
		}
	}
	return list
}

func (d *directory) Find(id world.ID) (world.Presence, bool) {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return d.get(id)
}

func (d *directory) Named(name string) (world.Presence, bool) {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return d.get(d.byName[d.nameKey(name)])
}

func (d *directory) OfAccount(account string) []world.Presence {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return d.list(d.byAccount[account])
}

func (d *directory) Search(text string) (ids []world.ID) {
	d.mu.RLock()
	defer d.mu.RUnlock()
	text = d.nameKey(text)
	for key, id := range d.byName {
		if strings.Contains(key, text) {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

func (d *directory) Online() []world.Presence {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return d.list(slices.Collect(maps.Keys(d.online)))
}

func (d *directory) CountOnline() int {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return len(d.online)
}
