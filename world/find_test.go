package world_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

type charter struct {
	Name string `json:"name"`
	Fame struct {
		Wins int `json:"wins"`
	} `json:"fame"`
}

var (
	guild     = world.NewComponent[charter]("guild", world.Everyone)
	guildName = world.NewKey(guild, "name")
	famous    = world.NewRanking(guild, "fame.wins")
	poorest   = world.NewReverseRanking(purse, "")
)

func indexedGame() *world.Game {
	g := newGame()
	g.Declare(guild)
	g.Index(guildName, famous, poorest)
	return g
}

// checkIndexes compares each way of finding with a search of all entities.
func checkIndexes(t *testing.T, tx *world.Tx) {
	t.Helper()
	huts, chartered := ids(tx.OfKind("hut")), ids(tx.WithComponent(guild))
	top, bottom := famous.Top(tx, math.MaxInt), poorest.Top(tx, math.MaxInt)
	those := func(fits func(*world.Entity) bool) []*world.Entity {
		return slices.DeleteFunc(tx.All(), func(e *world.Entity) bool { return !fits(e) })
	}
	guilds := those(func(e *world.Entity) bool { _, has := guild.Get(e); return has })
	want(t, "of a kind", fmt.Sprint(huts), fmt.Sprint(ids(those(func(e *world.Entity) bool { return e.Kind() == "hut" }))))
	want(t, "with a component", fmt.Sprint(chartered), fmt.Sprint(ids(guilds)))
	for _, name := range []string{"a", "b", "c", "d"} {
		holders := those(func(e *world.Entity) bool { c, _ := guild.Get(e); return c.Name == name })
		want(t, "holders of a key", len(holders) <= 1, true)
		want(t, "found by it", guildName.Find(tx, name), append(holders, nil)[0])
	}
	compare := func(r world.Ranking, got []world.Ranked, list []*world.Entity, sign int, score func(*world.Entity) int) {
		slices.SortStableFunc(list, func(a, b *world.Entity) int { return sign * cmp.Compare(score(a), score(b)) })
		lines := []world.Ranked{}
		for i, e := range list {
			lines = append(lines, world.Ranked{Rank: i + 1, ID: e.ID(), Name: e.Name(), Score: float64(score(e))})
			want(t, "rank", r.Rank(e), i+1)
		}
		want(t, "lines", fmt.Sprint(got), fmt.Sprint(lines))
		want(t, "a page", fmt.Sprint(r.Page(tx, 3, 2)), fmt.Sprint(lines[min(2, len(lines)):min(4, len(lines))]))
		want(t, "count", r.Count(tx), len(lines))
	}
	compare(famous, top, guilds, -1, func(e *world.Entity) int { c, _ := guild.Get(e); return c.Fame.Wins })
	compare(poorest, bottom, those(func(e *world.Entity) bool { _, has := purse.Get(e); return has }), 1,
		func(e *world.Entity) int { coins, _ := purse.Get(e); return coins })
}

func TestIndexesAgreeWithTheEntitiesThroughUndoRestAndRestarts(t *testing.T) {
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 0))
		town := flat("town", patch.Entity{ID: "1", Type: "hut", X: 9, Y: 9})
		change := func(tx *world.Tx) {
			all := tx.All()
			if len(all) == 0 || random.IntN(4) == 0 {
				kind := []string{"hut", "cart", "ruin"}[random.IntN(3)]
				_, _ = tx.Spawn(world.Spawn{Kind: kind, Name: fmt.Sprint("n", len(all)), At: at("town", 5, 5)})
				return
			}
			switch e := all[random.IntN(len(all))]; random.IntN(8) {
			case 0:
				e.Remove()
			case 1:
				guild.Remove(e)
			case 2, 3:
				purse.Set(e, random.IntN(5)-2)
			default:
				data := fmt.Appendf(nil, `{"name":"%.*s","fame":{"wins":%d}}`, random.IntN(2), "abcd"[random.IntN(4):], random.IntN(5)-2)
				if err := e.SetComponent("guild", data); err != nil && !errors.Is(err, world.ErrKeyTaken) {
					t.Fatal(err)
				}
			}
		}
		g := indexedGame()
		g.Define("ruin", world.Behavior{OnSpawn: func(tx *world.Tx, _ *world.Entity) error {
			change(tx)
			change(tx)
			return errJammed // which undoes only this part of the hook
		}})
		r := newRig(t, g, town)
		for range 60 {
			_ = r.Run(func(tx *world.Tx) error {
				for range 4 {
					change(tx)
					if random.IntN(4) == 0 {
						checkIndexes(t, tx)
					}
				}
				return []error{nil, nil, errJammed}[random.IntN(3)]
			})
			switch random.IntN(12) {
			case 0:
				r.restart(town)
			case 1:
				r.doze()
			case 2:
				continue // so that some indexes are first built within a hook that fails
			}
			if random.IntN(2) == 0 {
				r.do(func(tx *world.Tx) { checkIndexes(t, tx) })
			}
		}
		if t.Failed() {
			t.Fatal("seed", seed)
		}
	}
}

func TestASecondEntityWithAKeyIsRefused(t *testing.T) {
	g, found := indexedGame(), world.NewMessage[string]("found")
	found.Handle(g, func(tx *world.Tx, _ *world.Entity, name string) error {
		hall, _ := tx.Spawn(world.Spawn{Kind: "hall"})
		guild.Set(hall, charter{Name: name})
		return nil
	})
	r := newRig(t, g, flat("town"))
	ada := r.join("Ada")
	r.send(ada, "found", `"Owls"`)
	r.send(ada, "found", `"Owls"`)
	r.ticks(1)
	want(t, "told", strings.Contains(strings.Join(r.heard(), "\n"), `\"Owls\" is taken`), true)
	want(t, "logged", r.log.String(), "")
	r.do(func(tx *world.Tx) { want(t, "halls", len(tx.OfKind("hall")), 1) })
}

func TestKeysAreComparedAsNamesAndThoseSavedTwiceAreKept(t *testing.T) {
	w := world.New(indexedGame(), world.Options{NameKey: strings.ToLower})
	for i, data := range []string{`{"name":"OWLS"}`, `{"name":"\u004fwls"}`, `{"name":7,"fame":{"wins":"x"}}`, `{"fame":{"wins":1e999}}`, `[`} {
		w.Load(world.Record{ID: world.ID(i + 1), Components: []world.RawComponent{{Name: "guild", JSON: []byte(data)}}})
	}
	err := w.Run(func(tx *world.Tx) error {
		want(t, "ranked", famous.Count(tx), 0)
		want(t, "no rank", famous.Rank(tx.Entity(3)), 0)
		want(t, "no key", guildName.Find(tx, ""), nil)
		want(t, "the oldest", guildName.Find(tx, "owls").ID(), 1)
		guild.Set(tx.Entity(2), charter{Name: "owLs"}) // it keeps the key that it has
		tx.Entity(1).Remove()
		want(t, "the next", guildName.Find(tx, "Owls").ID(), 2)
		guild.Set(tx.Entity(3), charter{Name: "OwlS"})
		return nil
	})
	want(t, "a third", errors.Is(err, world.ErrKeyTaken) && errors.As(err, new(world.Refusal)), true)
}

func TestFindingUnpacksOnlyWhatItReturns(t *testing.T) {
	r := newRig(t, indexedGame(), flat("town"))
	for i := range 20 {
		e := r.spawn([]string{"hut", "cart"}[min(i/2, 1)], at("town", 5, 5))
		r.do(func(*world.Tx) { guild.Set(e, charter{Name: fmt.Sprint(i)}) })
	}
	r.restart(flat("town"))
	r.do(func(tx *world.Tx) {
		want(t, "lines", len(famous.Top(tx, 10))+len(tx.WithComponent(purse)), 10)
		want(t, "unpacked for a ranking", r.Unpacked(), 0)
		want(t, "huts", len(tx.OfKind("hut")), 2)
		want(t, "by key", guildName.Find(tx, "7").ID(), 8)
		want(t, "unpacked", r.Unpacked(), 3)
		want(t, "on the map", len(tx.OnMap("town")), 20)
	})
}

func TestMistakesWithIndexesNameTheirCause(t *testing.T) {
	r := newRig(t, newGame())
	r.wantFailure("pass it to Game.Index", func(tx *world.Tx) { famous.Top(tx, 1) })
	r.wantFailure("pass it to Game.Index", func(tx *world.Tx) { guildName.Find(tx, "a") })
	r.wantFailure(`no text in the field "Name"`, func(*world.Tx) { world.NewKey(guild, "Name") })
	r.wantFailure(`no number in the field "name"`, func(*world.Tx) { world.NewRanking(guild, "name") })
	r.wantFailure(`no number in the field "fame.*"`, func(*world.Tx) { world.NewRanking(guild, "fame.*") })
	r.wantFailure(`by the component "location"`, func(tx *world.Tx) { tx.WithComponent(world.Location) })
	r.do(func(*world.Tx) {
		world.NewRanking(world.NewComponent[json.RawMessage]("any", world.Server), "a*.b#")
		world.NewKey(world.NewComponent[time.Time]("date", world.Server), "")
	})
}

// The 100,000 characters rest, as offline ones do. An op is one hook.
func BenchmarkRanking(b *testing.B) {
	const characters = 100_000
	w, random := world.New(indexedGame(), world.Options{}), rand.New(rand.NewPCG(1, 1))
	for i := range characters {
		name, data := fmt.Sprint("Player ", i), fmt.Appendf(nil, `{"fame":{"wins":%d}}`, random.IntN(10_000))
		w.Load(world.Record{ID: world.ID(i + 1), Kind: world.PlayerKind, Account: name, Name: name, Components: []world.RawComponent{{Name: "guild", JSON: data}}})
	}
	anyone := func(tx *world.Tx) *world.Entity { return tx.Entity(world.ID(random.IntN(characters) + 1)) }
	run := func(name string, works func(tx *world.Tx) bool) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_ = w.Run(func(tx *world.Tx) error { want(b, "works", works(tx), true); return nil })
			}
		})
	}
	run("top ten", func(tx *world.Tx) bool { return len(famous.Top(tx, 10)) == 10 })
	run("a page", func(tx *world.Tx) bool { return len(famous.Page(tx, random.IntN(characters-10), 10)) == 10 })
	run("one rank", func(tx *world.Tx) bool { return famous.Rank(anyone(tx)) > 0 })
	run("a new score", func(tx *world.Tx) bool {
		var c charter
		c.Fame.Wins = random.IntN(10_000)
		guild.Set(anyone(tx), c)
		return true
	})
}

func TestASwappedInGameBringsAndDropsItsIndexes(t *testing.T) {
	plain, ranking := newGame(), &world.Game{}
	plain.Declare(guild)
	ranking.Index(guildName, famous, poorest)
	joined, err := world.Join(plain, ranking)
	r := newRig(t, plain, flat("town"))
	r.check(err)
	found := func(name string) error {
		return r.Run(func(tx *world.Tx) error {
			hut, _ := tx.Spawn(world.Spawn{Kind: "hut"})
			guild.Set(hut, charter{Name: name})
			return nil
		})
	}
	r.check(found("a"))
	r.doze()
	r.SetGame(joined)
	want(t, "taken", errors.Is(found("a"), world.ErrKeyTaken), true)
	r.SetGame(plain)
	r.check(found("b"))
	r.SetGame(joined)
	r.do(func(tx *world.Tx) { checkIndexes(t, tx) })
	r.SetGame(plain)
	r.check(found("b"))
}
