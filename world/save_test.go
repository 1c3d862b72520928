package world_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

func TestChangesHoldOnlyWhatChanged(t *testing.T) {
	r := newRig(t, newGame(), flat("town"))
	ada, rock, cart := r.join("Ada"), r.spawn("rock", at("town", 5, 5)), r.spawn("cart", at("town", 6, 6))
	wantLines(t, r.save(), "saved 1", "saved 2", "saved 3")
	r.ticks(30)
	wantLines(t, r.save())

	r.do(func(*world.Tx) { hat.Set(rock, "moss") })
	r.walk(ada, 5, 0, 4)
	wantLines(t, r.save(), "saved 2", "moved 1")
	r.do(func(tx *world.Tx) {
		hat.Set(rock, "moss")
		rock.SetSpeed(rock.Speed())
		spark, _ := tx.Spawn(world.Spawn{At: rock.Place(), Transient: true})
		hat.Set(spark, "bright")
	})
	brief := r.spawn("smoke", rock.Place())
	r.do(func(*world.Tx) { brief.Remove(); cart.Remove() })
	wantLines(t, r.save(), "deleted 3")

	r.restart(flat("town"))
	r.ticks(30)
	wantLines(t, r.save())
	want(t, "the next id, as none is used twice", r.spawn("rock", world.Place{}).ID(), 6)
}

// chaos changes a world at random, and keeps its own record of where the
// entities in instances came from.
type chaos struct {
	*rig
	random *rand.Rand
	maps   []*world.MapData
	places []string
	from   map[*world.Entity]world.Place
}

func inInstance(p world.Place) bool { return strings.HasPrefix(p.Map, "_") }

func (c *chaos) edit(tx *world.Tx, from map[*world.Entity]world.Place) error {
	all := tx.All()
	e, other := all[c.random.IntN(len(all))], all[c.random.IntN(len(all))]
	place := at(c.places[c.random.IntN(len(c.places))], float64(1+c.random.IntN(99)), float64(1+c.random.IntN(99)))
	var err error
	switch c.random.IntN(12) {
	case 0:
		_, err = tx.Spawn(world.Spawn{Kind: "thing", At: place})
	case 1:
		_, err = tx.CreateCharacter("account", "")
	case 2:
		if len(all) > 5 {
			e.Remove()
		}
	case 3:
		purse.Set(e, c.random.IntN(3))
	case 4:
		purse.Remove(e)
		e.SetSpeed(float64(c.random.IntN(20)))
	case 5:
		e.SetOwner(other)
	case 6, 7, 8:
		if inInstance(place) && !inInstance(e.Place()) {
			from[e] = e.Place()
		}
		err = e.Teleport(place)
	case 9:
		e.WalkTo(place.Point)
	case 10:
		place.Map, err = tx.OpenInstance("town")
		c.places = append(c.places, place.Map)
	case 11:
		tx.CloseInstance(place.Map)
	}
	return err
}

func (c *chaos) step() {
	from := map[*world.Entity]world.Place{}
	err := c.Run(func(tx *world.Tx) (err error) {
		for n := c.random.IntN(3); n >= 0 && err == nil; n-- {
			err = c.edit(tx, from)
		}
		if c.random.IntN(5) == 0 {
			return errors.New("changed its mind")
		}
		return err
	})
	if err != nil && strings.Contains(err.Error(), "runtime error") {
		c.t.Fatal(err)
	}
	for e, place := range from {
		if err == nil {
			c.from[e] = place
		}
	}
	all := c.all()
	switch e := all[c.random.IntN(len(all))]; c.random.IntN(8) {
	case 0, 1:
		_ = c.Join(e.ID())
	case 2:
		c.Leave(e.ID())
	case 3:
		c.ticks(c.random.IntN(5))
	case 4:
		c.save()
	case 5:
		c.SetMap(c.maps[c.random.IntN(2)])
	}
}

func TestLoadingWhatWasSavedGivesTheSameWorld(t *testing.T) {
	maps := []*world.MapData{
		flat("town", patch.Entity{ID: "a", Type: "coin", X: 3, Y: 3}, patch.Entity{ID: "b", Type: "coin", X: 4, Y: 4}),
		flat("cave", patch.Entity{ID: "a", Type: "bat", X: 5, Y: 5}),
	}
	for seed := range uint64(60) {
		c := chaos{rig: newRig(t, newGame(), maps...), random: rand.New(rand.NewPCG(seed, 0)), maps: maps}
		for range 3 {
			c.places, c.from = []string{"", "town", "cave"}, map[*world.Entity]world.Place{}
			for range 150 {
				c.step()
			}
			var before, after []string
			for _, e := range c.all() {
				if from, came := c.from[e]; !inInstance(e.Place()) {
					before = append(before, describe(e, e.Place()))
				} else if came {
					before = append(before, describe(e, from))
				}
			}
			c.restart(maps...)
			for _, e := range c.all() {
				after = append(after, describe(e, e.Place()))
			}
			if !slices.Equal(before, after) || c.log.Len() > 0 {
				wantLines(t, after, before...)
				t.Fatalf("seed %d failed; the log: %s", seed, &c.log)
			}
		}
	}
}

func TestAMapObjectSpawnsOnce(t *testing.T) {
	g, d := newGame(), diary{}
	g.Define("coin", world.Behavior{OnSpawn: func(_ *world.Tx, e *world.Entity) error {
		object, _ := e.Object()
		return d.add("%d from %s", e.ID(), object.ID)
	}})
	a, b := patch.Entity{ID: "a", Type: "coin", X: 3, Y: 3, Width: 1, Height: 1}, patch.Entity{ID: "b", Type: "coin", X: 5, Y: 5}
	r := newRig(t, g, flat("town", a, b))
	wantLines(t, d.take(), "1 from a", "2 from b")
	expect := func(objects []patch.Entity, entities string) {
		t.Helper()
		for _, again := range []func(){
			func() { r.SetMap(flat("town", objects...)) },
			func() { r.restart(flat("town", objects...)) },
			func() { r.WithdrawMap("town"); r.restart(); r.SetMap(flat("town", objects...)) },
		} {
			again()
			var got []string
			for _, e := range r.all() {
				got = append(got, fmt.Sprint(e.ID(), e.Position()))
			}
			want(t, "entities", strings.Join(got, " "), entities)
		}
	}
	expect([]patch.Entity{a, b}, "1 {3.5 3.5 0} 2 {5 5 0}")

	// What the game did to the entities stands.
	r.teleport(r.all()[0], at("town", 9, 9))
	r.do(func(tx *world.Tx) { tx.Entity(2).Remove() })
	expect([]patch.Entity{a, b}, "1 {9 9 0}")

	a.X = 20
	expect([]patch.Entity{a, b}, "1 {20.5 3.5 0}")
	a.X = -30
	r.restart(flat("town", a, b)) // moved while the server was down
	expect([]patch.Entity{a, b}, "1 {-29.5 3.5 0}")
	home, _ := r.all()[0].Home()
	want(t, "home", home, at("town", -29.5, 3.5))
	wantLines(t, d.take())

	r.restart(flat("town"))
	expect(nil, "")
	want(t, "records left", len(r.disk), 0)
	expect([]patch.Entity{b}, "3 {5 5 0}")
	b.Type = "rock"
	expect([]patch.Entity{b}, "4 {5 5 0}")
}

func TestASpawnThatFailsIsTriedAtTheNextReload(t *testing.T) {
	g, err := newGame(), errors.New("not yet")
	g.Define("coin", world.Behavior{OnSpawn: func(*world.Tx, *world.Entity) error { return err }})
	town := flat("town", patch.Entity{ID: "a", Type: "coin"})
	r := newRig(t, g, town)
	wantLines(t, r.save())
	err = nil
	r.SetMap(town)
	want(t, "entities", len(r.all()), 1)
}
