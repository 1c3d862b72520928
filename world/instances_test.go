package world_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

// Long enough for an empty instance to close, its entities to rest, and it to be packed.
const untilPacked = 100 * 20

func town() *world.MapData {
	m := flat("town")
	m.Rules.StartRank = 1
	return m
}

func house(more ...patch.Entity) *world.MapData {
	m := flat("house", append(more, patch.Entity{ID: "a", Type: "chest", X: 20, Y: 20})...)
	m.Oldest = 1
	return m
}

var doorstep = at("town", 40, 40)

func houseOf(key string) world.Instance {
	return world.Instance{Map: "house", Key: key, Saved: true, Exit: doorstep}
}

func (r *rig) instance(spec world.Instance) (name string) {
	r.t.Helper()
	r.check(r.Run(func(tx *world.Tx) (err error) { name, err = tx.Instance(spec); return err }))
	return name
}

func (r *rig) info(name string) (info world.InstanceInfo) {
	r.do(func(tx *world.Tx) { info, _ = tx.InstanceAt(name) })
	return info
}

func (r *rig) entity(id world.ID) (e *world.Entity) {
	r.do(func(tx *world.Tx) { e = tx.Entity(id) })
	return e
}

// kindsOn lists what is on a map, each with its hat.
func (r *rig) kindsOn(name string) string {
	var kinds []string
	r.do(func(tx *world.Tx) {
		for _, e := range tx.OnMap(name) {
			worn, _ := hat.Get(e)
			kinds = append(kinds, e.Kind()+worn)
		}
	})
	return strings.Join(kinds, " ")
}

func (r *rig) first(name string) (e *world.Entity) {
	r.do(func(tx *world.Tx) { e = tx.OnMap(name)[0] })
	return e
}

// closings are the ways in which a saved instance comes to be packed.
var closings = map[string]func(r *rig, published ...*world.MapData){
	"left alone": func(r *rig, _ ...*world.MapData) { r.save(); r.ticks(untilPacked) },
	"restarted":  (*rig).restart,
}

func eachClosing(t *testing.T, test func(t *testing.T, r *rig, shut func(...*world.MapData))) {
	for name, closing := range closings {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, newGame(), town(), house())
			test(t, r, func(published ...*world.MapData) {
				t.Helper()
				if published == nil {
					published = []*world.MapData{town(), house()}
				}
				closing(r, published...)
				want(t, "instances that are not packed", r.UnpackedRooms(), 0)
			})
			want(t, "the log", r.log.String(), "")
		})
	}
}

func TestAKeyFindsTheSameInstance(t *testing.T) {
	r := newRig(t, newGame(), town(), house())
	keys := []string{"ada", "Ada", "ada ", "../town", "a/b", "a\x00b", `"<b>\`, "家 🏠", strings.Repeat("k", 256)}
	var names []string
	for _, key := range keys {
		names = append(names, r.instance(houseOf(key)))
	}
	want(t, "distinct names", len(slices.Compact(slices.Sorted(slices.Values(names)))), len(keys))
	r.restart(town(), house())
	for i, key := range keys {
		want(t, "closed after a restart", r.info(names[i]).Open, false)
		want(t, "the name", r.instance(houseOf(key)), names[i])
		want(t, "the key", r.info(names[i]).Key, key)
		want(t, "its spawns", r.kindsOn(names[i]), "chest")
	}
	keyless := r.instance(world.Instance{Map: "town"})
	want(t, "one without a key is found again", r.instance(world.Instance{Map: "town"}) == keyless, false)
	r.do(func(tx *world.Tx) {
		wantLines(t, tx.Instances("house"), names...)
		want(t, "all instances", len(tx.Instances("")), len(keys)+2)
		wantLines(t, tx.Maps(), "house", "town")
		found, _ := tx.FindInstance("house", "Ada")
		want(t, "found", found, names[1])
		_, exists := tx.FindInstance("house", "Bo")
		want(t, "Bo has one", exists, false)
	})
}

func TestAPlayerWakesInItsHouse(t *testing.T) {
	eachClosing(t, func(t *testing.T, r *rig, shut func(...*world.MapData)) {
		ada, name := r.join("Ada"), r.instance(houseOf("ada"))
		r.teleport(ada, at(name, 5, 5))
		r.walk(ada, 5, 0, 4)
		stood := ada.Place()
		r.spawn("table", at(name, 200, 200))
		r.do(func(tx *world.Tx) { hat.Set(tx.OnMap(name)[1], "+gold") })
		r.Leave(ada.ID())
		shut()
		r.check(r.Join(ada.ID()))
		r.ticks(1)
		want(t, "place", r.entity(ada.ID()).Place(), stood)
		want(t, "the house", r.kindsOn(name), "player chest+gold table")
		want(t, "open", r.info(name).Open, true)
		want(t, "players", r.info(name).Players, 1)
		want(t, "the template", r.kindsOn("house"), "chest")
	})
}

func TestAHouseRemembersWhatItsObjectsSpawned(t *testing.T) {
	full := func() *world.MapData {
		return house(patch.Entity{ID: "b", Type: "pie"}, patch.Entity{ID: "c", Type: "broom"}, patch.Entity{ID: "d", Type: "cake"})
	}
	eachClosing(t, func(t *testing.T, r *rig, shut func(...*world.MapData)) {
		r.SetMap(full())
		name := r.instance(houseOf("ada"))
		var broom, cake world.ID
		r.do(func(tx *world.Tx) {
			inside := tx.OnMap(name)
			inside[0].Remove()
			broom, cake = inside[1].ID(), inside[2].ID()
			world.Location.Set(inside[1], doorstep)
			world.Location.Set(inside[2], world.Place{})
		})
		shut(town(), full())
		r.do(func(tx *world.Tx) { tx.Entity(cake).Remove() })
		r.do(func(tx *world.Tx) {
			object, _ := tx.Entity(broom).Object()
			want(t, "the broom's object", object.ID, "c")
		})
		for range 2 {
			r.instance(houseOf("ada"))
			r.ticks(1)
			want(t, "the house", r.kindsOn(name), "chest")
			shut(town(), full())
		}
	})
}

func TestAClosedHouseFollowsTheBuilder(t *testing.T) {
	eachClosing(t, func(t *testing.T, r *rig, shut func(...*world.MapData)) {
		name := r.instance(houseOf("ada"))
		r.do(func(tx *world.Tx) { hat.Set(tx.OnMap(name)[0], "+gold") })
		shut()
		revised := flat("house", patch.Entity{ID: "b", Type: "bed"})
		revised.Revision, revised.Oldest = 2, 1
		r.SetMap(revised)
		want(t, "a save unpacks houses", r.UnpackedRooms(), 0)
		r.instance(houseOf("ada"))
		r.ticks(1)
		want(t, "after the edit", r.kindsOn(name), "bed")
		shut(town(), revised)

		rolledBack := house()
		rolledBack.Revision = 3
		r.SetMap(rolledBack)
		r.teleport(r.join("Ada"), at(name, 5, 5))
		want(t, "after the rollback", r.kindsOn(name), "chest+gold player")
	})
}

func TestHousesFollowARenamedMap(t *testing.T) {
	eachClosing(t, func(t *testing.T, r *rig, shut func(...*world.MapData)) {
		ada, name := r.character("Ada"), r.instance(houseOf("ada"))
		r.teleport(ada, at(name, 5, 5))
		shut()
		cottage, city := house(), town()
		cottage.Name, city.Name = "cottage", "city"
		r.RenameMaps(world.Renaming{Number: 1, Names: map[string]string{"house": "cottage", "town": "city"}}, []*world.MapData{cottage, city})
		shut(cottage, city)
		want(t, "found by the new name", r.instance(world.Instance{Map: "cottage", Key: "ada", Saved: true}), name)
		r.check(r.Join(ada.ID()))
		want(t, "the house", r.kindsOn(name), "player chest")

		r.SetMap(flat("house"))
		r.instance(world.Instance{Map: "cottage", Key: "ada", Saved: true, Maps: []string{"house"}})
		want(t, "a new map of the old name is the same copy", r.info(name).Names["house"] == name, false)
		r.do(func(tx *world.Tx) { tx.CloseInstance(name) })
		want(t, "the exit", r.entity(ada.ID()).Place(), at("city", 40, 40))
	})
}

func TestAHouseOutlivesItsWithdrawnMap(t *testing.T) {
	eachClosing(t, func(t *testing.T, r *rig, shut func(...*world.MapData)) {
		ada, bo, name := r.join("Ada"), r.character("Bo"), r.instance(houseOf("ada"))
		r.teleport(ada, at(name, 5, 5))
		r.teleport(bo, at(name, 6, 6))
		r.heard()
		r.WithdrawMap("house")
		want(t, "Ada", ada.Place(), doorstep)
		want(t, "Ada is told", slices.Contains(r.heard(), fmt.Sprintf(`to %d: everacre.moved {"reason":"withdrawn","from":"house"}`, ada.ID())), true)
		err := r.Run(func(tx *world.Tx) error { _, err := tx.Instance(houseOf("ada")); return err })
		want(t, "ErrNoMap", errors.Is(err, world.ErrNoMap), true)
		shut(town())
		r.SetMap(house())
		r.check(r.Join(bo.ID()))
		r.ticks(1)
		want(t, "once the map is back", r.kindsOn(name), "player chest")
	})
}

func TestNobodyGoesBackIntoAPackedHouseWhoseMapIsWithdrawn(t *testing.T) {
	r := newRig(t, newGame(), town(), house())
	ada := r.join("Ada")
	r.teleport(ada, at(r.instance(houseOf("ada")), 5, 5))
	r.ticks(1)
	r.teleport(ada, at(r.instance(world.Instance{Map: "house"}), 5, 5))
	r.save()
	r.ticks(untilPacked)
	want(t, "instances that are not packed", r.UnpackedRooms(), 1)
	r.heard()
	r.WithdrawMap("house")
	want(t, "Ada", ada.Place(), doorstep)
	want(t, "how often Ada is told", strings.Count(strings.Join(r.heard(), "\n"), "everacre.moved"), 1)
}

func TestGameCodeReachesIntoAClosedHouse(t *testing.T) {
	game, ripen := newGame(), world.NewTimer[string]("ripen")
	ripen.Handle(game, func(tx *world.Tx, e *world.Entity, _ string) error {
		hat.Set(e, fmt.Sprint("+", e.WalkTo(world.Point{X: 22, Y: 22})))
		_, err := tx.Spawn(world.Spawn{Kind: "apple", At: e.Place()})
		return err
	})
	r := newRig(t, game, town(), house())
	name := r.instance(houseOf("ada"))
	r.do(func(tx *world.Tx) { ripen.Start(tx.OnMap(name)[0], time.Minute, "") })
	r.restart(town(), house())
	r.ticks(61 * 20)
	r.save()
	r.ticks(untilPacked)
	want(t, "unpacked after the timer", r.UnpackedRooms(), 0)
	r.teleport(r.spawn("parcel", doorstep), at(name, 1, 1))
	want(t, "open", r.info(name).Open, false)
	r.restart(town(), house())
	want(t, "the house", r.kindsOn(name), "chest+true apple parcel")
}

func TestNothingThinksInAClosedHouse(t *testing.T) {
	r := newRig(t, newGame(), town(), house())
	name, thoughts := r.instance(houseOf("ada")), 0
	r.check(r.Run(func(tx *world.Tx) error {
		_, err := tx.Listen(at(name, 1, 1), world.Behavior{Think: func(*world.Tx, *world.Entity) error { thoughts++; return nil }})
		return err
	}))
	r.save()
	r.ticks(untilPacked)
	want(t, "thoughts in the minute that it was open", thoughts, 60*20)
	want(t, "unpacked", r.UnpackedRooms(), 0)
}

func TestDeletingAHouse(t *testing.T) {
	eachClosing(t, func(t *testing.T, r *rig, shut func(...*world.MapData)) {
		ada, before := r.character("Ada"), len(r.all())
		name := r.instance(houseOf("ada"))
		chest := r.first(name)
		r.teleport(chest, at("town", 1, 1))
		r.teleport(ada, at(name, 5, 5))
		lamp := r.spawn("lamp", at(name, 100, 100))
		r.spawn("rug", at(name, 1, 1))
		r.do(func(*world.Tx) { lamp.SetOwner(ada) })
		shut()

		_ = r.Run(func(tx *world.Tx) error { tx.DeleteInstance(name); return errors.New("no") })
		want(t, "after an undo", r.kindsOn(name), "lamp rug")
		shut()

		r.do(func(tx *world.Tx) { tx.DeleteInstance(name) })
		for range 2 {
			want(t, "Ada", r.entity(ada.ID()).Place(), doorstep)
			want(t, "her lamp", r.entity(lamp.ID()).Place(), world.Place{})
			want(t, "the chest that was carried out", r.kindsOn("town"), "chest")
			r.do(func(tx *world.Tx) { wantLines(t, tx.Instances("")) })
			r.restart(town(), house())
		}
		want(t, "records", len(r.disk), before+2)
		again := r.instance(houseOf("ada"))
		want(t, "the name is used again", again == name, false)
		want(t, "the new house", r.kindsOn(again), "chest")
	})
}

func TestTheWayBackLeadsToAHouseUnlessItIsDeleted(t *testing.T) {
	r := newRig(t, newGame(), town(), house(), dungeon())
	ada, name := r.join("Ada"), r.instance(houseOf("ada"))
	r.teleport(ada, at(name, 5, 5))
	raid := r.openFor(ada)
	r.save()
	r.ticks(untilPacked)
	r.do(func(tx *world.Tx) { tx.CloseInstance(raid) })
	want(t, "back home", ada.Place(), at(name, 5, 5))
	r.openFor(ada, r.spawn("cat", ada.Place()))
	r.do(func(tx *world.Tx) { tx.DeleteInstance(name) })
	r.restart(town(), house(), dungeon())
	want(t, "with no home", r.entity(ada.ID()).Place(), doorstep)
	want(t, "the template's chest and boss, and Ada", len(r.all()), 3)
}

func TestAnInstanceLingersForAReconnect(t *testing.T) {
	r := newRig(t, newGame(), town(), dungeon())
	spec := world.Instance{Map: "dungeon", Key: "party", Linger: 30 * time.Second}
	ada, name := r.join("Ada"), r.instance(spec)
	r.teleport(ada, at(name, 5, 5))
	for range 3 {
		r.Leave(ada.ID())
		r.ticks(29 * 20)
		r.check(r.Join(ada.ID()))
		r.ticks(1)
		want(t, "after 29 s away", ada.Place(), at(name, 5, 5))
	}
	r.Leave(ada.ID())
	r.ticks(30*20 + 1)
	want(t, "after 30 s away", ada.Place(), at("town", 10.5, 10.5))
	want(t, "the key finds the old one", r.instance(spec) == name, false)
	r.restart(town(), dungeon())
	r.do(func(tx *world.Tx) { wantLines(t, tx.Instances("")) })
}

func TestWarpsAndEdgesStayInsideAnInstance(t *testing.T) {
	hall, cellar, yard := flat("hall"), flat("cellar"), flat("yard")
	hall.Rules.Warps = []world.Warp{{X: 6, Width: 2, Height: 10, Map: "cellar", To: &patch.Point{X: 255, Y: 5}}}
	cellar.Rules.Neighbours = []world.Neighbour{{Map: "yard", Origin: patch.Point{X: 256}}}
	yard.Rules.Warps = []world.Warp{{X: 2, Width: 2, Height: 10, Map: "town"}}
	for _, saved := range []bool{false, true} {
		r := newRig(t, newGame(), town(), hall, cellar, yard)
		ada := r.join("Ada")
		name := r.instance(world.Instance{Map: "hall", Maps: []string{"cellar", "yard", "hall"}, Key: "k", Saved: saved})
		names := r.info(name).Names
		r.teleport(ada, at(name, 5, 5))
		for _, next := range []string{names["cellar"], names["yard"]} {
			r.walk(ada, 10, 0, 10)
			want(t, "the map", ada.Place().Map, next)
			want(t, "its instance", r.info(next).Name, name)
			want(t, "open", r.info(name).Open, true)
		}
		r.walk(ada, 10, 0, 10)
		want(t, "by a warp to a map that it lacks", ada.Place().Map, "town")
		want(t, "open", r.info(name).Open, false)
		want(t, "it exists", r.info(names["yard"]).Name == name, saved)
	}
}

func TestAGeneratedInstanceHasItsOwnSize(t *testing.T) {
	eachClosing(t, func(t *testing.T, r *rig, shut func(...*world.MapData)) {
		name := r.instance(world.Instance{Map: "house", Key: "k", Saved: true, Width: 400, Height: 9})
		walled := house()
		walled.Rules.Walls = []patch.Rect{{Width: 5, Height: 5}}
		r.SetMap(walled)
		shut(town(), walled)
		r.do(func(tx *world.Tx) {
			want(t, "solid inside", tx.Solid(at(name, 399.5, 8.5)) || tx.Solid(at(name, 1, 1)), false)
			want(t, "solid outside", tx.Solid(at(name, 400.5, 1)) && tx.Solid(at(name, 1, 9.5)), true)
			start, _ := tx.Start(name)
			want(t, "start", start, at(name, 200.5, 4.5))
		})
		want(t, "spawns", r.kindsOn(name), "")
	})
}

func TestAWrongInstanceFailsItsHookAndLeavesNothing(t *testing.T) {
	r := newRig(t, newGame(), town(), house())
	var many []string
	for i := range 256 {
		many = append(many, fmt.Sprint("level", i))
		r.SetMap(flat(many[i]))
	}
	name := r.instance(houseOf("ada"))
	r.save()
	for message, spec := range map[string]world.Instance{
		"256 bytes":            {Map: "house", Key: strings.Repeat("k", 257)},
		"UTF-8":                {Map: "house", Key: "\xff"},
		"needs a key":          {Map: "house", Saved: true},
		"lingers":              {Map: "house", Linger: -1},
		"not 2049 by 1":        {Map: "house", Width: 2049, Height: 1},
		"not 5 by 0":           {Map: "house", Width: 5},
		"at most 256 maps":     {Map: "house", Maps: many},
		"with Saved: true":     {Map: "house", Key: "ada"},
		`no such map: "huose"`: {Map: "huose"},
		`no such map: "_`:      {Map: name},
		`no such map: "attic"`: {Map: "house", Key: "ada", Saved: true, Maps: []string{"level1", "attic"}},
		"exit: no such map":    {Map: "house", Key: "bo", Saved: true, Exit: at("twon", 1, 1)},
	} {
		err := r.Run(func(tx *world.Tx) error {
			_, _ = tx.Instance(houseOf("undone"))
			_, err := tx.Instance(spec)
			return err
		})
		if err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("got %.200v, want %s", err, message)
		}
	}
	r.do(func(tx *world.Tx) { wantLines(t, tx.Instances(""), name) })
	want(t, "its maps", len(r.info(name).Names), 1)
	wantLines(t, r.save())
}

// The JSON is the stored format, and is never to be changed.
func TestAStoredInstanceOpens(t *testing.T) {
	r := newRig(t, newGame())
	for id, json := range map[world.ID]string{
		7: `{"key":"ada","maps":["house","town"],"names":["_7/hut","_7/town"],"exit":{"map":"town","x":4,"y":5},"linger":5000,"width":9,"height":9}`,
		8: `{"key":"bo","maps":["house"],"names":["_7/hut"]}`,
		9: `{"key":`,
	} {
		r.disk[id] = world.Record{ID: id, Kind: "everacre.instance", Components: []world.RawComponent{{Name: "everacre.instance", JSON: []byte(json)}}}
	}
	r.disk[1] = world.Record{ID: 1, Account: "a", Name: "Ada", Kind: world.PlayerKind, Map: "_7/town", Size: 2}
	r.disk[2] = world.Record{ID: 2, Account: "b", Name: "Bo", Kind: world.PlayerKind, Map: "_9/house", Size: 2}
	r.boot(town(), house())
	want(t, "damaged ones in the log", strings.Count(r.log.String(), "damaged"), 2)
	want(t, "info", fmt.Sprint(r.info("_7/town")), "{_7/hut house ada map[house:_7/hut town:_7/town] true true false 0}")
	r.check(errors.Join(r.Join(1), r.Join(2)))
	r.do(func(tx *world.Tx) {
		want(t, "solid beyond its size", tx.Solid(at("_7/hut", 9.5, 1)), true)
		tx.CloseInstance("_7/hut")
		want(t, "Ada", tx.Entity(1).Place(), at("town", 4, 5))
		want(t, "Bo", tx.Entity(2).Place(), at("town", 10.5, 10.5))
	})
}

// Two worlds get the same hooks. The houses of one are packed or reloaded in between.
func TestAHookCannotTellThatAHouseWasPacked(t *testing.T) {
	for seed := range uint64(30) {
		var dumps [2][]string
		for side := range dumps {
			r, random := newRig(t, newGame(), town(), house()), rand.New(rand.NewPCG(seed, 0))
			r.character("Ada")
			for step := range 40 {
				_ = r.Run(func(tx *world.Tx) error {
					spec := houseOf(fmt.Sprint(random.IntN(3)))
					name, _ := tx.FindInstance(spec.Map, spec.Key)
					switch e := r.pick(tx, random); random.IntN(8) {
					case 0, 1:
						_, _ = tx.Instance(spec)
					case 2:
						tx.DeleteInstance(name)
					case 3:
						_, _ = tx.Spawn(world.Spawn{Kind: "thing", At: at(name, 70, 1)})
					case 4:
						if e.Account() == "" {
							e.Remove()
						}
					default:
						_ = e.Teleport(at(name, 3, 3))
					}
					return []error{nil, nil, nil, errors.New("undone")}[random.IntN(4)]
				})
				r.ticks(1)
				if side == 1 && step%5 == 0 {
					closings[[]string{"left alone", "restarted"}[step%2]](r, town(), house())
				}
			}
			r.restart(town(), house())
			dumps[side] = append(r.dump(), fmt.Sprint(len(r.disk), r.log.String()))
		}
		wantLines(t, dumps[1], dumps[0]...)
	}
}

func (*rig) pick(tx *world.Tx, random *rand.Rand) *world.Entity {
	all := tx.All()
	return all[random.IntN(len(all))]
}

func TestAHouseKeepsItsEditsUntilItIsDeleted(t *testing.T) {
	land := newFarm().publish()
	for name, spec := range map[string]world.Instance{
		"a copy":    {Map: "farm", Key: "k", Saved: true},
		"generated": {Map: "farm", Key: "k", Saved: true, Width: 100, Height: 100},
	} {
		t.Run(name, func(t *testing.T) {
			eachClosing(t, func(t *testing.T, r *rig, shut func(...*world.MapData)) {
				r.SetMap(land)
				name := r.instance(spec)
				r.do(func(tx *world.Tx) { tx.SetTile(at(name, 3, 3), "Fringe", rock) })
				shut(town(), land)
				r.save()
				want(t, "a stranger may read them", r.MayReadEdits("Bo's", name), false)
				want(t, "asking unpacks it", r.UnpackedRooms(), 0)
				r.do(func(tx *world.Tx) { tx.SetTile(at(name, 4, 3), "Fringe", rock) })
				shut(town(), land)
				r.do(func(tx *world.Tx) {
					want(t, "the rocks block", tx.Solid(at(name, 3, 3)) && tx.Solid(at(name, 4, 3)), true)
					want(t, "the tile", tx.Tile(at(name, 3, 3), "Fringe"), rock)
					want(t, "the ground is empty", tx.Tile(at(name, 3, 3), "Ground") == world.Tile{}, spec.Width > 0)
					want(t, "the template has a rock", tx.Solid(at("farm", 3, 3)), false)
					tx.DeleteInstance(name)
				})
				r.save()
				want(t, "maps with saved edits", len(r.edits), 0)
			})
		})
	}
}

func TestFurnitureBlocksInAHouseThatWasClosed(t *testing.T) {
	eachClosing(t, func(t *testing.T, r *rig, shut func(...*world.MapData)) {
		name := r.instance(houseOf("ada"))
		crate := r.spawn("crate", at(name, 5.5, 5.5)).ID()
		r.do(func(tx *world.Tx) { world.Blocks.Set(tx.Entity(crate), world.Block{}) })
		shut()
		r.do(func(tx *world.Tx) { want(t, "under the crate", tx.Solid(at(name, 5.5, 5.5)), true) })
		shut()
		r.do(func(tx *world.Tx) {
			world.Location.Set(tx.Entity(crate), at(name, 8.5, 5.5))
			want(t, "where it was", tx.Solid(at(name, 5.5, 5.5)), false)
			want(t, "where it is", tx.Solid(at(name, 8.5, 5.5)), true)
		})
	})
}

func TestAFailedSpawnUndoesOnlyItsOwnEditsOfADungeon(t *testing.T) {
	game := newGame()
	game.Define("dud", world.Behavior{OnSpawn: func(tx *world.Tx, self *world.Entity) error {
		tx.SetTile(self.Place(), "Fringe", rock)
		return errors.New("no")
	}})
	r := newRig(t, game, newFarm().publish())
	name := r.instance(world.Instance{Map: "farm", Width: 9, Height: 9})
	rocks := func(tx *world.Tx) (row string) {
		for x := range 4 {
			row += map[bool]string{true: "#", false: "."}[tx.Solid(at(name, float64(x), 0))]
		}
		return row
	}
	_ = r.Run(func(tx *world.Tx) error {
		tx.SetTile(at(name, 0, 0), "Fringe", rock)
		_, _ = tx.Spawn(world.Spawn{Kind: "dud", At: at(name, 1, 0)})
		tx.SetTile(at(name, 2, 0), "Fringe", rock)
		tx.SetTile(at(name, 3, 0), "Fringe", rock)
		want(t, "in the hook", rocks(tx), "#.##")
		return errors.New("no")
	})
	r.do(func(tx *world.Tx) { want(t, "after it failed", rocks(tx), "....") })
}
