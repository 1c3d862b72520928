package world_test

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/everacre/everacre/store"
	"github.com/everacre/everacre/world"
)

func TestAMapIsInTheFirstShardThatNamesIt(t *testing.T) {
	s := world.Sharding{Others: []world.ShardMaps{
		{Name: "west", Maps: []string{"Harbor", "maps/west-*"}},
		{Name: "deep", Maps: []string{"*cave*", "a*b*a", "maps/west-1"}},
	}}
	for name, want := range map[string]string{
		"harbor": "west", "HARBOR": "west", "harbor2": "main", "maps/west-": "west", "maps/west-1": "west", "maps/west-a/cave": "west",
		"old/maps/west-1": "main", "cave": "deep", "ice caves": "deep", "aba": "deep", "a-b-b-a": "deep", "ab": "main", "a": "main", "": "main",
	} {
		if got := s.OfMap(name); got != want {
			t.Errorf("%q is in %s, want %s", name, got, want)
		}
	}
	for id, want := range map[world.ID]string{1: "main", 1023: "main", 1024: "west", 2048: "deep", 3072: "main"} {
		if got := s.OfID(id); got != want {
			t.Errorf("the id %d is of %s, want %s", id, got, want)
		}
	}
}

// divided is a realm with a town in main, and a cave in the shard "deep".
type divided struct {
	main, deep *rig
	db         *store.Store
}

func newDivided(t *testing.T, game *world.Game) *divided {
	d := &divided{main: newRig(t, game), deep: newRig(t, game)}
	var err error
	d.db, err = store.Open(filepath.Join(t.TempDir(), "world.db"))
	d.main.check(err)
	t.Cleanup(func() { d.db.Close() })
	d.divide()
	return d
}

func (d *divided) divide() {
	d.main.check(d.db.Divide(world.Sharding{Others: []world.ShardMaps{{Name: "deep", Maps: []string{"cave"}}}}))
	d.load(d.main, "main")
	d.load(d.deep, "deep")
	d.main.ticks(1)
	d.deep.ticks(1)
}

func (d *divided) load(r *rig, shard string) {
	sharding, err := d.db.Sharding()
	r.check(err)
	directory, err := d.db.Directory(strings.ToLower)
	r.check(err)
	r.World = world.New(r.game, world.Options{
		Tick: r.now, Seed: uint64(r.now) << 20, NameKey: strings.ToLower, Shard: shard, Sharding: sharding, Directory: directory,
	})
	_, err = d.db.LoadShard(r.World, shard, sharding.Number)
	r.check(err)
	town := flat("town")
	town.Rules.StartRank = 1
	r.SetMap(town)
	r.SetMap(flat("cave"))
}

func (d *divided) save(r *rig) {
	r.check(d.db.Save(r.Changes()))
	r.Saved()
}

func (d *divided) fetch(r *rig, shard string) {
	letters, err := d.db.Letters(shard, r.Receive(nil), 10_000)
	r.check(err)
	r.Receive(letters)
}

// settle passes letters to and fro.
func (d *divided) settle() {
	for range 4 {
		for i, r := range []*rig{d.main, d.deep} {
			d.fetch(r, []string{"main", "deep"}[i])
			r.ticks(2)
			d.save(r)
		}
	}
}

func TestAHookFailsForWhatIsElsewhere(t *testing.T) {
	d := newDivided(t, newGame())
	ada, sword := d.main.character("Ada"), d.main.spawn("sword", at("town", 1, 1))
	d.main.do(func(*world.Tx) { sword.SetOwner(ada) })
	d.main.teleport(ada, at("cave", 2, 2))
	for _, when := range []string{"before the save", "on the way", "after the arrival"} {
		for what, hook := range map[string]func(*world.Tx){
			"Entity":       func(tx *world.Tx) { tx.Entity(ada.ID()) },
			"Character":    func(tx *world.Tx) { tx.Character("ADA") },
			"Characters":   func(tx *world.Tx) { tx.Characters("Ada's") },
			"Owner":        func(*world.Tx) { sword.Owner() },
			"Solid":        func(tx *world.Tx) { tx.Solid(at("cave", 1, 1)) },
			"Listen":       func(tx *world.Tx) { _, _ = tx.Listen(at("cave", 1, 1), world.Behavior{}) },
			"FindInstance": func(tx *world.Tx) { tx.FindInstance("cave", "key") },
		} {
			if err := d.main.Run(func(tx *world.Tx) error { hook(tx); return nil }); !errors.Is(err, world.ErrElsewhere) {
				t.Errorf("%s %s: got %v", what, when, err)
			}
		}
		d.main.do(func(tx *world.Tx) {
			p, ok := tx.LocateName("ada")
			if _, err := tx.CreateCharacter("other", "ada"); !errors.Is(err, world.ErrNameTaken) {
				t.Errorf("a second Ada %s: got %v", when, err)
			}
			if !ok || p.Shard != "deep" || p.Crossing != (when != "after the arrival") || sword.OwnerID() != p.ID {
				t.Errorf("%s, she is at %+v", when, p)
			}
		})
		if err := d.main.Join(ada.ID()); !errors.Is(err, world.ErrElsewhere) {
			t.Errorf("joining %s: got %v", when, err)
		}
		if d.save(d.main); when == "on the way" {
			d.settle()
		}
	}
	for what, hook := range map[string]func(*world.Tx) error{
		"Realm":           func(tx *world.Tx) error { tx.Realm(); return nil },
		"CreateCharacter": func(tx *world.Tx) error { _, err := tx.CreateCharacter("other", "Bo"); return err },
	} {
		if err := d.deep.Run(hook); !errors.Is(err, world.ErrElsewhere) {
			t.Errorf("%s outside main: got %v", what, err)
		}
	}
}

func TestManyLettersTakeSeveralTicks(t *testing.T) {
	d := newDivided(t, newGame())
	for range 1200 {
		d.main.spawn("leaf", at("cave", 1, 1))
	}
	d.save(d.main)
	d.fetch(d.deep, "deep")
	for _, want := range []int{700, 200, 0} { // each counts once, and once for its entity
		if got := d.deep.LettersWaiting(); got != want {
			t.Fatalf("%d letters wait, want %d", got, want)
		}
		d.deep.ticks(1)
	}
}

func TestAnItemOnItsWayToADeletedOwnerEnds(t *testing.T) {
	d := newDivided(t, newGame())
	ada, sword := d.main.character("Ada"), d.main.spawn("sword", at("town", 1, 1))
	d.main.do(func(*world.Tx) { sword.SetOwner(ada) })
	d.main.teleport(ada, at("cave", 2, 2))
	d.settle()
	d.main.teleport(sword, world.Place{})
	d.save(d.main)
	d.deep.do(func(tx *world.Tx) { tx.Entity(ada.ID()).Remove() })
	d.settle()
	if d.main.Holds(sword.ID()) || d.deep.Holds(sword.ID()) {
		t.Error("the sword is in nobody's bag")
	}
}

func TestWhatIsInABagKeepsItsCargo(t *testing.T) {
	d := newDivided(t, newGame())
	ada, mule, sack := d.main.character("Ada"), d.main.spawn("mule", at("town", 1, 1)), d.main.spawn("sack", at("town", 1, 1))
	d.main.do(func(*world.Tx) { mule.SetOwner(ada); d.main.check(mule.Carry(sack, world.Point{})) })
	d.main.teleport(mule, world.Place{})
	d.main.teleport(ada, at("cave", 2, 2))
	d.save(d.main)
	d.divide() // while they are on their way
	d.deep.do(func(tx *world.Tx) {
		if cargo := tx.Entity(mule.ID()).Cargo(); len(cargo) != 1 || cargo[0].ID() != sack.ID() {
			t.Errorf("the mule carries %v", cargo)
		}
	})
}

func TestOnlyWhatWasMadeThereEndsWithAnotherShardsInstance(t *testing.T) {
	d, raid := newDivided(t, newGame()), world.Instance{Map: "cave", Key: "raid"}
	visitor := d.main.spawn("visitor", world.Place{})
	var native *world.Entity
	d.main.do(func(tx *world.Tx) {
		name, err := tx.Instance(raid)
		d.main.check(errors.Join(err, visitor.Teleport(at(name, 1, 1))))
		native, err = tx.Spawn(world.Spawn{Kind: "native", At: at(name, 1, 1)})
		d.main.check(err)
	})
	d.settle()
	if !d.deep.Holds(native.ID()) {
		t.Fatal("nothing has arrived")
	}
	d.main.do(func(tx *world.Tx) { name, _ := tx.Instance(raid); tx.CloseInstance(name) })
	d.settle()
	if d.deep.Holds(native.ID()) || !d.deep.Holds(visitor.ID()) {
		t.Errorf("the native is left: %t, and the visitor: %t", d.deep.Holds(native.ID()), d.deep.Holds(visitor.ID()))
	}
}

func TestAPlayerWhoseClientDoesNotFollowLeavesAfterTenSeconds(t *testing.T) {
	g, hooks := newGame(), []string{}
	g.OnJoin(func(tx *world.Tx, _ *world.Entity) error { hooks = append(hooks, "join "+tx.Shard()); return nil })
	g.OnLeave(func(tx *world.Tx, _ *world.Entity) error { hooks = append(hooks, "leave "+tx.Shard()); return nil })
	d := newDivided(t, g)
	ada := d.main.character("Ada")
	d.main.check(d.main.Join(ada.ID()))
	d.main.ticks(1)
	d.main.teleport(ada, at("cave", 2, 2))
	d.save(d.main)
	d.fetch(d.deep, "deep")
	if d.deep.ticks(199); !d.deep.Awaits(ada.ID()) {
		t.Error("she is not waited for")
	}
	if d.deep.ticks(1); !slices.Equal(hooks, []string{"join main", "leave deep"}) {
		t.Errorf("the hooks were %q", hooks)
	}
}

func TestAKickOutlastsAHandOver(t *testing.T) {
	d := newDivided(t, newGame())
	ada := d.main.character("Ada")
	d.main.check(d.main.Join(ada.ID()))
	d.main.ticks(1)
	d.main.teleport(ada, at("cave", 2, 2))
	d.settle()
	d.deep.do(func(tx *world.Tx) { tx.Entity(ada.ID()).Kick("No.") })
	d.deep.Suspend()
	d.deep.ticks(1)
	if err := d.deep.Join(ada.ID()); !errors.Is(err, world.ErrElsewhere) {
		t.Errorf("a suspended shard answers a join with %v", err)
	}
	d.save(d.deep)
	d.load(d.deep, "deep")
	d.fetch(d.deep, "deep")
	d.deep.check(d.deep.Join(ada.ID()))
	if heard := d.deep.heard(); !slices.Contains(heard, "to 1: kicked: No.") {
		t.Errorf("got %q", heard)
	}
}
