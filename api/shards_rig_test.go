package api

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/world"
)

const (
	isles      = "start: yard\nspawn: {types: [npc]}\n"
	threeIsles = isles + "shards: {deep: [cave*], homes: [house]}\n"
)

var (
	purse  = world.NewComponent[int]("purse", world.Owner)
	alarm  = world.NewTimer[int]("alarm")
	parcel = world.NewPost[int]("parcel")
	// A letterbox takes parcels, which wait for an entity that has none.
	letterbox = world.NewComponent[bool]("letterbox", world.Server)
)

func isleGame() *world.Game {
	game := &world.Game{}
	game.Declare(purse, letterbox, label)
	alarm.Handle(game, func(*world.Tx, *world.Entity, int) error { return nil })
	parcel.Handle(game, func(_ *world.Tx, to *world.Entity, _ world.ID, coins int) error {
		if open, _ := letterbox.Get(to); !open {
			return fmt.Errorf("entity %d has no letterbox", to.ID())
		}
		held, _ := purse.Get(to)
		purse.Set(to, held+coins)
		return nil
	})
	return game
}

func isleMap(npc string) string {
	return "legend: {'.': {color: '#00aa00'}}\nrows: |\n  ....\n  ....\nentities: [{type: npc, name: " + npc + ", x: 1, y: 1}]\n"
}

// serveIsles runs a yard, a cave and a house, each with an NPC of its own.
func serveIsles(t testing.TB, settings string) *folderGame {
	return serveGame(t, isleGame(), files{
		"world.yaml": settings, "yard.yaml": isleMap("Yan"), "cave.yaml": isleMap("Cal"), "house.yaml": isleMap("Hal"),
	})
}

func spot(mapName string) world.Place {
	return world.Place{Map: mapName, Point: world.Point{X: 2.5, Y: 0.5}}
}

// in runs a hook in a shard, and waits until it is saved.
func (g *folderGame) in(shard Shard, hook func(*world.Tx) error) {
	g.t.Helper()
	check(g.t, shard.Do(g.t.Context(), hook))
}

func (g *folderGame) shardName(shard Shard) (name string) {
	g.t.Helper()
	check(g.t, shard.Apply(func(tx *world.Tx) error { name = tx.Shard(); return nil }))
	return name
}

func (g *folderGame) move(id world.ID, mapName string) {
	g.t.Helper()
	g.in(g.At(id), func(tx *world.Tx) error { return tx.Entity(id).Teleport(spot(mapName)) })
}

// goHome takes a character to its saved house, and returns the name of that.
func (g *folderGame) goHome(id world.ID) (house string) {
	g.t.Helper()
	g.in(g.At(id), func(tx *world.Tx) error {
		name, err := tx.Instance(world.Instance{Map: "house", Key: fmt.Sprint(id), Saved: true})
		if err != nil {
			return err
		}
		return tx.Entity(id).Teleport(spot(name))
	})
	g.in(g.At(id), func(tx *world.Tx) error { house = tx.Entity(id).Place().Map; return nil })
	return house
}

func (g *folderGame) npc(mapName, name string) (id world.ID) {
	g.t.Helper()
	g.in(g.On(mapName), func(tx *world.Tx) error {
		for _, e := range tx.OnMap(mapName) {
			if e.Name() == name {
				id = e.ID()
				return nil
			}
		}
		return fmt.Errorf("%s is not on %s", name, mapName)
	})
	return id
}

// inventory describes all that the shards have, but for posts.
func (g *folderGame) inventory() string {
	g.t.Helper()
	var lines []string
	for _, shard := range g.realm.Shards() {
		check(g.t, g.realm.AtShard(shard).Apply(func(tx *world.Tx) error {
			for _, e := range tx.All() {
				if !strings.HasPrefix(e.Kind(), "everacre.") {
					lines = append(lines, fmt.Sprintf("%d %s %q at %v of %d %s", e.ID(), e.Kind(), e.Name(), e.Place(), e.OwnerID(), e.Components()))
				}
			}
			for _, name := range slices.Concat(tx.Maps(), tx.Instances("")) {
				if tx.ShardOf(name) == shard {
					lines = append(lines, fmt.Sprintf("%s is blocked: %t", name, tx.Solid(world.Place{Map: name, Point: world.Point{X: 3}})))
				}
			}
			return nil
		}))
	}
	return sortedLines(strings.Join(lines, "\n"))
}

func sortedLines(text string) string {
	return strings.Join(slices.Sorted(strings.SplitSeq(text, "\n")), "\n")
}

func (g *folderGame) expectInventory(when, want string) {
	g.t.Helper()
	if got := g.inventory(); got != want {
		g.t.Fatalf("%s, the realm has\n%s\nwant\n%s", when, got, want)
	}
}

// populate leaves something of each kind in each shard, and a parcel of 7 waiting for Ada.
func (g *folderGame) populate() (ada, bo world.ID) {
	g.t.Helper()
	var ids []world.ID
	g.in(g.At(0), func(tx *world.Tx) error {
		for _, name := range []string{"Ada", "Bo", "Cy"} {
			e, err := tx.CreateCharacter("account of "+name, name)
			if err != nil {
				return err
			}
			sword, err := tx.Spawn(world.Spawn{Kind: "sword"})
			if err != nil {
				return err
			}
			sword.SetOwner(e)
			alarm.Start(e, time.Hour, 1)
			alarm.Start(sword, time.Hour, 2)
			ids = append(ids, e.ID())
		}
		return nil
	})
	ada, bo = ids[0], ids[1]
	g.move(ada, "cave")
	for _, name := range []string{g.goHome(bo), "cave", "yard"} {
		g.in(g.On(name), func(tx *world.Tx) error {
			tx.SetSolid(world.Place{Map: name, Point: world.Point{X: 3}}, true)
			_, err := tx.Spawn(world.Spawn{Kind: "chest", At: spot(name)})
			if err == nil {
				_, err = tx.Spawn(world.Spawn{Kind: "ledger"})
			}
			return err
		})
	}
	for _, carried := range []struct{ name, from, to string }{{"Yan", "yard", "cave"}, {"Cal", "cave", "yard"}} {
		id := g.npc(carried.from, carried.name)
		g.move(id, carried.to)
		g.shardName(g.At(id)) // which waits for it to arrive
	}
	g.in(g.At(bo), func(tx *world.Tx) error { parcel.Send(tx.Entity(bo), ada, 7); return nil })
	return ada, bo
}

// expectParcel lets the parcel that waits be delivered. A start tries it again at once.
func (g *folderGame) expectParcel(to world.ID) {
	g.t.Helper()
	g.in(g.At(to), func(tx *world.Tx) error { letterbox.Set(tx.Entity(to), true); return nil })
	g.restart()
	g.await(fmt.Sprint("/v1/admin/entities/", to), `"purse":7`)
	apptest.Eventually(g.t, "no post waits", func() bool {
		waiting := 0
		for _, shard := range g.realm.Shards() {
			check(g.t, g.realm.AtShard(shard).Apply(func(tx *world.Tx) error { waiting += len(tx.OfKind("everacre.post")); return nil }))
		}
		return waiting == 0
	})
	g.expectIn(fmt.Sprint("/v1/admin/entities/", to), `"purse":7`)
}

func (g *folderGame) expectIn(path string, parts ...string) {
	g.t.Helper()
	got := g.get(path)
	for _, part := range parts {
		if !strings.Contains(got, part) {
			g.t.Errorf("%s lacks %s: %s", path, part, got)
		}
	}
}
