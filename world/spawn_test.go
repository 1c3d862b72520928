package world_test

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"weak"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

func TestAFailedOnSpawnIsWhollyUndone(t *testing.T) {
	var ada, coin *world.Entity
	g := newGame()
	g.Define("imp", world.Behavior{OnSpawn: func(tx *world.Tx, self *world.Entity) error { purse.Set(ada, 7); return nil }})
	g.Define("dud", world.Behavior{OnSpawn: func(tx *world.Tx, self *world.Entity) error {
		purse.Set(ada, 1)
		_, _ = tx.Spawn(world.Spawn{Kind: "imp", At: self.Place()})
		hat.Set(ada, "dunce")
		coin.Remove()
		note.Send(ada, "from the dud")
		ada.Kick("by the dud")
		return errors.New("it fizzles")
	}})
	cave := flat("cave", patch.Entity{ID: "1", Type: "imp"}, patch.Entity{ID: "2", Type: "dud"})
	r := newRig(t, g, flat("a"))
	ada, coin = r.join("Ada"), r.spawn("coin", at("a", 9, 9))
	r.SetMap(cave)
	r.heard()
	before := len(r.all())
	r.do(func(tx *world.Tx) {
		purse.Set(ada, 50)
		note.Send(ada, "before")
		_, spawnErr := tx.Spawn(world.Spawn{Kind: "dud", At: at("a", 9, 9)})
		_, openErr := tx.OpenInstance("cave")
		want(t, "both fail", spawnErr != nil && openErr != nil, true)
		note.Send(ada, "after")
	})
	wantLines(t, r.heard(), "to 1: owns 1 purse=50", `to 1: note "before"`, `to 1: note "after"`)
	want(t, "entities", len(r.all()), before)
	want(t, "the coin is removed", coin.Removed(), false)

	// The hook around it can still be undone.
	dump := r.dump()
	_ = r.Run(func(tx *world.Tx) error {
		_, _ = tx.Spawn(world.Spawn{Kind: "dud", At: at("a", 9, 9)})
		_, _ = tx.Spawn(world.Spawn{Kind: "imp", At: at("a", 9, 9)})
		coin.Remove()
		return errors.New("no")
	})
	wantLines(t, r.dump(), dump...)
}

func TestCharactersNames(t *testing.T) {
	r := newRig(t, newGame(), flat("a"))
	for name, kept := range map[string]string{
		" ": "", "\t\n": "", strings.Repeat("x", 65): "", strings.Repeat("x", 500): "", "a\x00b": "", "\xff": "",
		"  Ada   Byron ": "Ada Byron", strings.Repeat("é", 64): strings.Repeat("é", 64),
	} {
		r.do(func(tx *world.Tx) {
			got := ""
			if e, err := tx.CreateCharacter("account", name); err == nil {
				got = e.Name()
			}
			want(t, fmt.Sprintf("%.70q", name), got, kept)
		})
	}
}

func TestOnlyOneFindsAnItem(t *testing.T) {
	for _, finder := range []string{"coin", "magpie"} {
		var d diary
		g := newGame()
		g.Define(finder, world.Behavior{
			Sight: 2,
			OnSee: func(_ *world.Tx, self, other *world.Entity) error {
				if coin := map[string]*world.Entity{self.Kind(): self, other.Kind(): other}["coin"]; coin != nil {
					_ = d.add("%d finds %d", self.ID(), other.ID())
					return coin.Teleport(world.Place{})
				}
				return nil
			},
			OnLose: func(_ *world.Tx, self, other *world.Entity) error { return d.add("%d loses %d", self.ID(), other.ID()) },
		})
		r := newRig(t, g, flat("a"))
		r.join("Ada")
		r.spawn("coin", at("a", 20, 20))
		r.spawn("magpie", at("a", 21, 20))
		r.spawn("magpie", at("a", 18.5, 20))
		r.ticks(3)
		if finder == "coin" {
			wantLines(t, d.take(), "2 finds 3", "2 loses 3")
		} else {
			wantLines(t, d.take(), "3 finds 2", "3 loses 2")
		}
	}
}

func TestOnSeeSkipsWhatAnEarlierHookPocketed(t *testing.T) {
	var d diary
	g := newGame()
	g.Define("broom", world.Behavior{Sight: 2, OnSee: func(tx *world.Tx, self, other *world.Entity) error {
		for _, coin := range tx.Near(self.Place(), 2)[1:] {
			_ = coin.Teleport(world.Place{})
		}
		return d.add("sees %d", other.ID())
	}})
	r := newRig(t, g, flat("a"))
	r.join("Ada")
	r.spawn("coin", at("a", 21, 20))
	r.spawn("coin", at("a", 19, 20))
	r.spawn("broom", at("a", 20, 20))
	r.ticks(3)
	wantLines(t, d.take(), "sees 2")
}

func TestTheServersLiveObjectsAreNotSent(t *testing.T) {
	var d diary
	g := newGame()
	g.Define("trap", world.Behavior{Sight: 3, OnSee: func(_ *world.Tx, self, other *world.Entity) error {
		hat.Set(self, "sprung")
		if other.Online() {
			return d.add("%s sees %s", self.Name(), other.Name())
		}
		return nil
	}})
	cave := func(secret ...string) *world.MapData {
		m := flat("cave", patch.Entity{ID: "1", Type: "trap", Name: "_pit", X: 11, Y: 10}, patch.Entity{ID: "2", Type: "trap", Name: "net", X: 12, Y: 10})
		m.Rules.Unseen = secret
		return m
	}
	r := newRig(t, g, cave("2"))
	ada := r.join("Ada")
	wantLines(t, r.heard(), "all: 3 arrives", "to 3: owns 3")
	wantLines(t, d.take(), "_pit sees Ada", "net sees Ada")
	wantLines(t, r.inView(ada), "Ada")

	r.restart(cave("2"))
	r.check(r.Join(ada.ID()))
	wantLines(t, r.inView(ada), "Ada")
	r.SetMap(cave())
	wantLines(t, r.inView(ada), "net", "Ada")
	r.heard()
	r.SetMap(cave("2"))
	wantLines(t, r.heard(), "all: 2 leaves")
}

func (r *rig) enterInstance(e *world.Entity, mapName string) (place world.Place) {
	r.do(func(tx *world.Tx) {
		name, err := tx.OpenInstance(mapName)
		r.check(err)
		place, _ = tx.Start(name)
		r.check(e.Teleport(place))
	})
	return place
}

func TestADiscardedItemEndsWithItsInstance(t *testing.T) {
	for _, crash := range []bool{false, true} {
		r := newRig(t, newGame(), flat("a"), flat("cave"))
		ada := r.join("Ada")
		dropped, disowned, lent, retaken, prop := r.spawn("dropped", world.Place{}), r.spawn("disowned", world.Place{}),
			r.spawn("lent", world.Place{}), r.spawn("retaken", world.Place{}), r.spawn("prop", world.Place{})
		r.do(func(*world.Tx) {
			for _, item := range []*world.Entity{dropped, disowned, lent, retaken} {
				item.SetOwner(ada)
			}
		})
		r.save()
		floor := r.enterInstance(ada, "cave")
		r.do(func(*world.Tx) { disowned.SetOwner(nil) })
		for _, item := range []*world.Entity{dropped, disowned, lent, retaken, prop} {
			r.teleport(item, floor)
		}
		r.do(func(*world.Tx) { dropped.SetOwner(nil); retaken.SetOwner(nil) })
		r.save()
		r.do(func(*world.Tx) { hat.Set(dropped, "dusty"); retaken.SetOwner(ada) })
		if !crash {
			r.teleport(ada, at("a", 5, 5))
		}
		r.restart(flat("a"), flat("cave"))
		want(t, "what is left", fmt.Sprint(ids(r.all())), fmt.Sprint(ids([]*world.Entity{ada, lent, retaken, prop})))
	}
}

func TestLootLetsGoOfItsInstance(t *testing.T) {
	r := newRig(t, newGame(), flat("a"), flat("cave", patch.Entity{ID: "1", Type: "gem", Name: "ruby", X: 3, Y: 4}, patch.Entity{ID: "2", Type: "bat"}))
	ada := r.join("Ada")
	floor := r.enterInstance(ada, "cave")
	r.ticks(1)
	var gem *world.Entity
	var bat weak.Pointer[world.Entity]
	r.do(func(tx *world.Tx) {
		inside := tx.OnMap(floor.Map)
		gem, bat = inside[1], weak.Make(inside[2])
		gem.SetOwner(ada)
		r.check(gem.Teleport(world.Place{}))
	})
	r.teleport(ada, at("a", 5, 5))
	r.save()
	r.ticks(2)
	runtime.GC()
	want(t, "the bat is forgotten", bat.Value() == nil, true)
	object, _ := gem.Object()
	home, _ := gem.Home()
	want(t, "the gem's object", object.Name, "ruby")
	want(t, "its home", home, at(floor.Map, 3, 4))
	want(t, "entities", len(r.all()), 4)
}
