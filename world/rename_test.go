package world_test

import (
	"testing"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

func TestAllFollowsARenamedMap(t *testing.T) {
	npcs := []patch.Entity{{ID: "1", Type: "npc", Name: "Ann", X: 3, Y: 3}, {ID: "2", Type: "npc", Name: "Slain", X: 4, Y: 4}}
	swap := world.Renaming{Number: 1, Names: map[string]string{"a": "b", "b": "a"}}
	for _, crash := range []bool{false, true} {
		r := newRig(t, newGame(), flat("a", npcs...), flat("b"))
		ann, slain := r.all()[0], r.all()[1]
		online, offline, guest := r.join("On"), r.character("Off"), r.join("Guest")
		chest := r.spawn("chest", at("b", 5, 5))
		r.do(func(tx *world.Tx) {
			slain.Remove()
			instance, err := tx.OpenInstance("b")
			r.check(err)
			r.check(guest.Teleport(at(instance, 1, 1)))
		})
		r.save()

		after := []*world.MapData{flat("a"), flat("b", npcs...)}
		r.RenameMaps(swap, after)
		want(t, "the player's map", online.Place().Map, "b")
		if crash {
			r.boot()
			r.RenameMaps(swap, nil)
		}
		r.restart(after...)
		maps := map[world.ID]string{ann.ID(): "b", online.ID(): "b", offline.ID(): "b", guest.ID(): "b", chest.ID(): "a"}
		want(t, "entities", len(r.all()), len(maps))
		for _, e := range r.all() {
			want(t, "the map of "+e.Name(), e.Place().Map, maps[e.ID()])
		}
	}
}

func TestAMapThatIsPutAsideIsWithdrawn(t *testing.T) {
	r := newRig(t, newGame(), flat("a"), flat("b"))
	player, chest := r.join("Ada"), r.spawn("chest", at("a", 5, 5))
	r.RenameMaps(world.Renaming{Number: 7, Names: map[string]string{"a": "_removed/a", "b": "a"}}, []*world.MapData{flat("a")})
	want(t, "the player's map", player.Place().Map, "a")
	want(t, "the chest's map", chest.Place().Map, "_removed/a")
	want(t, "the renaming to save", r.Changes().Renaming, 7)
}

func TestEntitiesThatAMigrationMovedAheadStay(t *testing.T) {
	r := newRig(t, newGame(), flat("a"))
	r.spawn("chest", at("a", 5, 5))
	r.Load(world.Record{ID: 9, Kind: "chest", Map: "b"})
	r.RenameMaps(world.Renaming{Number: 1, Names: map[string]string{"a": "b"}}, []*world.MapData{flat("b")})
	r.do(func(tx *world.Tx) { want(t, "entities on the map", len(tx.OnMap("b")), 2) })
}

func TestADeletedObjectsEntityFollowsItsMap(t *testing.T) {
	named := func(name string, m *world.MapData) *world.MapData { m.Name = name; return m }
	r := newRig(t, newGame(), revisionOf(1, smith))
	id := r.all()[0].ID()
	r.SetMap(revisionOf(2))
	r.save()
	r.RenameMaps(world.Renaming{Number: 1, Names: map[string]string{"town": "city"}}, []*world.MapData{named("city", revisionOf(2))})
	r.restart(named("city", revisionOf(3, smith)))
	want(t, "entities", len(r.all()), 1)
	want(t, "the entity", r.all()[0].ID(), id)
	want(t, "its map", r.all()[0].Place().Map, "city")
}
