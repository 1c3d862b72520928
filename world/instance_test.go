package world_test

import (
	"testing"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

func dungeon() *world.MapData {
	return flat("dungeon", patch.Entity{ID: "a", Type: "boss", X: 20, Y: 20})
}

// openFor opens an instance of the dungeon, and puts some entities in it.
func (r *rig) openFor(guests ...*world.Entity) (name string) {
	r.do(func(tx *world.Tx) {
		name, _ = tx.OpenInstance("dungeon")
		for _, e := range guests {
			world.Location.Set(e, at(name, 20, 21))
		}
	})
	r.ticks(1)
	return name
}

func (r *rig) isOpen(instance string) (open bool) {
	r.ticks(1)
	r.do(func(tx *world.Tx) { _, open = tx.Start(instance) })
	return open
}

func TestAnInstanceIsPrivateAndEndsWithItsLastPlayer(t *testing.T) {
	r := newRig(t, newGame(), dungeon())
	ada, bo, pet := r.join("Ada"), r.join("Bo"), r.spawn("pet", at("dungeon", 7, 7))
	name := r.openFor(ada, bo, pet)
	loot := r.spawn("loot", ada.Place())
	r.do(func(tx *world.Tx) {
		want(t, "entities inside", len(tx.Near(ada.Place(), 5)), 5)
		want(t, "entities outside", len(tx.Near(at("dungeon", 20, 21), 50)), 1)
		wantLines(t, tx.Maps(), "dungeon")
		loot.SetOwner(ada)
		world.Location.Set(loot, world.Place{})
	})
	r.teleport(ada, at("dungeon", 1, 1))
	want(t, "open for Bo", r.isOpen(name), true)
	r.Leave(bo.ID())
	want(t, "open for nobody", r.isOpen(name), false)
	want(t, "Bo", bo.Place(), at("dungeon", 10.5, 10.5))
	want(t, "the pet", pet.Place(), at("dungeon", 7, 7))
	r.restart(dungeon())
	want(t, "the boss, two characters, the pet and the loot", len(r.all()), 5)
	want(t, "the name is used again after a restart", r.openFor() == name, false)
}

func TestEveryWayOutClosesAnInstance(t *testing.T) {
	for name, end := range map[string]func(r *rig, ada *world.Entity){
		"deleted":   func(r *rig, ada *world.Entity) { r.do(func(*world.Tx) { ada.Remove() }) },
		"closed":    func(r *rig, ada *world.Entity) { r.do(func(tx *world.Tx) { tx.CloseInstance(ada.Place().Map) }) },
		"withdrawn": func(r *rig, _ *world.Entity) { r.WithdrawMap("dungeon") },
		"offline":   func(r *rig, ada *world.Entity) { r.Leave(ada.ID()) },
	} {
		r := newRig(t, newGame(), dungeon(), flat("camp"))
		ada := r.join("Ada")
		instance := r.openFor(ada)
		boss := r.all()[2]
		end(r, ada)
		want(t, name+": open", r.isOpen(instance), false)
		want(t, name+": its boss is removed", boss.Removed(), true)
		want(t, name+": Ada is back", ada.Removed() || ada.Place() == at("camp", 10.5, 10.5), true)
	}
}

func TestAnInstanceWaitsAMinuteForItsFirstPlayer(t *testing.T) {
	r := newRig(t, newGame(), dungeon())
	name := r.openFor()
	r.ticks(59 * 20)
	want(t, "after 59 s", r.isOpen(name), true)
	r.ticks(20)
	want(t, "after 60 s", r.isOpen(name), false)
}

func TestAnInstanceFollowsItsMapAndKeepsItsOwnWarps(t *testing.T) {
	r := newRig(t, newGame(), dungeon())
	ada := r.join("Ada")
	name := r.openFor(ada)
	edited := flat("dungeon")
	edited.Rules.Warps = []world.Warp{{X: 21.5, Y: 21.5, Map: "dungeon", To: &patch.Point{X: 90, Y: 90}}}
	r.SetMap(edited)
	r.walk(ada, 5, 0, 10)
	want(t, "place", ada.Place(), at(name, 90, 90))
	want(t, "entities", len(r.all()), 1)
}

func TestATakeoverStaysInTheInstance(t *testing.T) {
	r := newRig(t, newGame(), dungeon())
	ada := r.join("Ada")
	name := r.openFor(ada)
	r.Leave(ada.ID())
	r.check(r.Join(ada.ID()))
	want(t, "open", r.isOpen(name), true)
	want(t, "place", ada.Place(), at(name, 20, 21))
}
