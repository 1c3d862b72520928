package sim

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	bolt "go.etcd.io/bbolt"

	"github.com/everacre/everacre/api/internal/names"
	"github.com/everacre/everacre/world"
)

func (r *shardedRealm) judgeNames(m *machine) {
	taken := map[string]bool{}
	for _, p := range m.directory.OfAccount(mayflyAccount) {
		if taken[names.Key(p.Name)] {
			r.Fatalf("two characters are called %q", p.Name)
		}
		taken[names.Key(p.Name)] = true
	}
}

// judgeMessages is for seeds with no crash, in which crossings must not show.
func (r *shardedRealm) judgeMessages() error {
	for _, id := range r.characters {
		f := r.followers[id]
		if !f.steady {
			continue
		}
		if f.joins != 1 || f.leaves != 0 {
			return fmt.Errorf("player %d has joined %d times and left %d, in one stay", id, f.joins, f.leaves)
		}
		slices.Sort(f.got[news.Name()]) // those of different shards have no order
		for _, name := range []string{request.Name(), aside.Name(), news.Name()} {
			if !slices.Equal(f.got[name], f.expected[name]) {
				return fmt.Errorf("player %d got the messages %q %v, want %v", id, name, f.got[name], f.expected[name])
			}
		}
	}
	return nil
}

// judgeWorlds returns an error unless all has come to rest where it belongs, and the
// directories say so. It notes the shard of each entity.
func (r *shardedRealm) judgeWorlds() (err error) {
	r.truth = map[world.ID]string{}
	var characters []world.Presence
	bags := map[world.ID]world.ID{}
	for _, m := range r.machines {
		_ = m.catchUp() // or a letter could be in the log alone
	}
	for _, name := range r.sharding.Names() {
		h := r.current[name]
		if h == nil || h.writing != nil || h.World.SaveWanted() || h.World.LettersWaiting()+len(h.letters()) > 0 {
			return fmt.Errorf("the shard %s is not at rest", name)
		}
		err = cmp.Or(err, h.World.Run(func(tx *world.Tx) error {
			for _, e := range tx.All() {
				_, rings := bell.Left(e)
				switch at := e.Place().Map; {
				case r.truth[e.ID()] != "":
					return fmt.Errorf("entity %d is in %s and in %s", e.ID(), r.truth[e.ID()], name)
				case rings || e.Kind() == "everacre.post":
					return fmt.Errorf("entity %d in %s still has %s", e.ID(), name, e.Components())
				case at != "" && tx.ShardOf(at) != name:
					return fmt.Errorf("entity %d is on %s, in %s", e.ID(), at, name)
				case e.Account() != "":
					p, _ := tx.Locate(e.ID())
					characters = append(characters, p)
				case at == "" && e.OwnerID() != 0:
					bags[e.ID()] = e.OwnerID()
				}
				r.truth[e.ID()] = name
			}
			return nil
		}))
	}
	for _, id := range slices.Sorted(maps.Keys(bags)) {
		if owners := r.truth[bags[id]]; owners != "" && owners != r.truth[id] {
			err = cmp.Or(err, fmt.Errorf("item %d is in %s, and its bag in %s", id, r.truth[id], owners))
		}
	}
	for _, m := range r.machines {
		err = cmp.Or(err, judgeDirectory(m.directory, characters))
	}
	return err
}

func judgeDirectory(d world.Directory, characters []world.Presence) error {
	online := 0
	for _, want := range characters {
		got, _ := d.Named(want.Name)
		if strings.HasPrefix(want.Place.Map, "_") {
			got.Place = want.Place // it may be saved at the place that it came from
		}
		if got != want {
			return fmt.Errorf("the directory has %+v, want %+v", got, want)
		}
		if want.Online {
			online++
		}
	}
	if all := d.Search(""); len(all) != len(characters) || d.CountOnline() != online {
		return fmt.Errorf("the directory has %v with %d online, want %+v", all, d.CountOnline(), characters)
	}
	return nil
}

// judgeBooks holds what is saved to the facts among it.
func (r *shardedRealm) judgeBooks(records []world.Record) {
	books := map[string]int{}
	for _, e := range records {
		if e.Kind == factKind {
			books[e.Name]++
		} else if e.Account == mayflyAccount {
			books[fmt.Sprint("lives ", e.ID)]++
		}
		for _, c := range e.Components {
			if c.Name == serial.Name() {
				books["exists "+string(c.JSON)]++
			}
		}
	}
	for _, fact := range slices.Sorted(maps.Keys(books)) {
		what, n, _ := strings.Cut(fact, " ")
		count := func(what string) int { return books[what+" "+n] }
		switch r.see("fact: " + what); {
		case count("made") != count("exists"):
			r.Fatalf("item %s was made %d times, and exists %d times", n, count("made"), count("exists"))
		case count("sent") != count("settled"):
			r.Fatalf("post %s was sent %d times, and ran or returned %d times", n, count("sent"), count("settled"))
		case count("set") != count("rang"):
			r.Fatalf("timer %s was set %d times, and ran %d times", n, count("set"), count("rang"))
		case count("deliverable") > 0 && count("undeliverable") > 0:
			r.Fatalf("post %s did not find a recipient who exists", n)
		case count("born") != count("lives")+count("died"):
			r.Fatalf("character %s was made %d times and deleted %d, and exists %d times", n, count("born"), count("died"), count("lives"))
		case books[fact] > 1:
			r.Fatalf("%q happened %d times", fact, books[fact])
		}
	}
	for _, id := range r.characters {
		if !slices.ContainsFunc(records, func(e world.Record) bool { return e.ID == id && e.Account != "" }) {
			r.Fatalf("character %d is gone", id)
		}
	}
}

// judgeFile reads a closed database, and returns its entities and shards as text. There
// must be no letter, nobody online, and whereabouts for just what is saved outside main.
func (r *shardedRealm) judgeFile(path string) string {
	db, err := bolt.Open(path, 0, &bolt.Options{ReadOnly: true})
	r.must(err)
	defer db.Close()
	var all []byte
	r.must(db.View(func(tx *bolt.Tx) error {
		entities, shards := tx.Bucket([]byte("entities")), tx.Bucket([]byte("shards"))
		return errors.Join(entities.ForEach(func(key, value []byte) error {
			all = append(append(all, key...), value...)
			id, noted := world.ID(binary.BigEndian.Uint64(key)), string(shards.Get(append([]byte{'w'}, key...)))
			if want := r.truth[id]; want != "" && want != cmp.Or(noted, world.MainShard) {
				return fmt.Errorf("entity %d is in %s, and is noted in %q", id, want, noted)
			}
			return nil
		}), shards.ForEach(func(key, value []byte) error {
			all = append(append(all, key...), value...)
			if key[0] == 'p' || key[0] == 's' || key[0] == 'w' && entities.Get(key[1:]) != nil && string(value) != world.MainShard {
				return nil
			}
			return fmt.Errorf("the shards bucket is left with %q: %q", key, value)
		}))
	}))
	return string(all)
}
