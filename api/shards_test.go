package api

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/world"
)

// divisions are changes of shards, each with the one that then has the cave.
var divisions = []struct{ settings, cave string }{
	{isles + "shards: {both: [cave, house]}", "both"},
	{isles, "main"},
	{isles + "shards: {a: [yard], b: [house], c: [cave]}", "c"},
	{isles + "shards: {c: [yard, house]}", "main"},
	{threeIsles, "deep"},
}

func TestChangingShardsLosesAndDoublesNothing(t *testing.T) {
	for name, change := range map[string]func(*folderGame, files){
		"between runs":  func(g *folderGame, f files) { g.stop(); g.save(f); g.restart() },
		"while running": (*folderGame).save,
	} {
		for _, first := range []string{isles, threeIsles} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				g := serveIsles(t, first)
				ada, _ := g.populate()
				before := g.inventory()
				if got := fmt.Sprint(strings.Count(before, " npc "), strings.Count(before, "alarm"), strings.Count(before, "blocked: true")); got != "4 6 3" {
					t.Fatalf("NPCs, timers and edits: %s in\n%s", got, before)
				}
				for _, d := range divisions {
					change(g, files{"world.yaml": d.settings})
					apptest.Eventually(t, "the cave is in "+d.cave, func() bool { return g.shardName(g.On("cave")) == d.cave })
					g.expectInventory("with "+d.settings, before)
					if got := g.shardName(g.At(ada)); got != d.cave {
						t.Errorf("Ada is in %s, and her cave in %s", got, d.cave)
					}
				}
				g.expectParcel(ada)
			})
		}
	}
}

func TestADeletionOnItsWayOutlivesTheShards(t *testing.T) {
	g := serveIsles(t, threeIsles)
	_, bo := g.populate()
	g.stop()
	idle, err := New(g.config)
	check(t, err)
	check(t, idle.Apply(func(tx *world.Tx) error {
		house, err := tx.Instance(world.Instance{Map: "house", Key: fmt.Sprint(bo), Saved: true})
		tx.DeleteInstance(house)
		return err
	}))
	check(t, idle.close())
	g.save(files{"world.yaml": isles})
	g.restart()
	apptest.Eventually(t, "the house is gone", func() bool { return !strings.Contains(g.inventory(), "/house") })
}

func TestAPlayerPlaysOnAfterShardsChange(t *testing.T) {
	g := serveIsles(t, threeIsles)
	login := client.New(g.URL())
	conn, err := login.Play(t.Context(), "Di", client.Options{})
	check(t, err)
	defer conn.Close()
	g.move(conn.ID(), "cave")
	apptest.Eventually(t, "she is in the cave", func() bool { return conn.View().Map == "cave" })
	g.save(files{"world.yaml": isles + "shards: {other: [cave]}"})
	apptest.Eventually(t, "the cave has moved", func() bool { return g.shardName(g.On("cave")) == "other" })
	g.move(conn.ID(), "house")
	apptest.Eventually(t, "she is in the house", func() bool { return conn.View().Map == "house" })
}

func TestRenamingAMapWithSeveralShards(t *testing.T) {
	for _, c := range []struct{ from, to, shard string }{{"cave", "cavern", "deep"}, {"cave", "pit", "main"}, {"house", "cave-house", "deep"}} {
		for _, running := range []bool{true, false} {
			t.Run(fmt.Sprint(c, running), func(t *testing.T) {
				t.Parallel()
				g := serveIsles(t, threeIsles)
				ada, bo := g.populate()
				before := g.inventory()
				if !running {
					g.stop()
				}
				check(t, os.Rename(filepath.Join(g.config.Dir, c.from+".yaml"), filepath.Join(g.config.Dir, c.to+".yaml")))
				g.save(files{"world.yaml": threeIsles + fmt.Sprintf("renamed: {%s: %s}", c.from, c.to)})
				if !running {
					g.restart()
				}
				g.await("/v1/maps", `"`+c.to+`"`)
				moved := map[string]world.ID{"cave": ada, "house": bo}[c.from]
				if got := g.shardName(g.At(moved)); got != c.shard {
					t.Errorf("the character is in %s, want %s", got, c.shard)
				}
				// An instance keeps its name.
				after := strings.NewReplacer("{"+c.from+" ", "{"+c.to+" ", "\n"+c.from+" is", "\n"+c.to+" is").Replace(before)
				g.expectInventory("after the rename", sortedLines(after))
				g.restart()
				g.expectInventory("after a restart", sortedLines(after))
				g.expectParcel(ada)
			})
		}
	}
}

func TestAMigrationReachesEveryShardAndCanMoveBetweenThem(t *testing.T) {
	g := serveIsles(t, threeIsles)
	ada, bo := g.populate()
	g.config.Migrations = []Migration{{"move Ada, and label all", func(e *SavedEntity) error {
		if e.ID == ada {
			e.Map = "house"
		}
		if e.Kind == "sword" || e.Kind == "chest" {
			e.Components["label"] = []byte(`"migrated"`)
		}
		return nil
	}}}
	g.restart()
	if got := g.inventory(); strings.Count(got, "migrated") != 6 || strings.Count(got, " npc ") != 4 {
		t.Errorf("want 6 labels and 4 NPCs in\n%s", got)
	}
	for _, id := range []world.ID{ada, bo} {
		g.in(g.At(id), func(tx *world.Tx) error {
			if bag := tx.OwnedBy(tx.Entity(id)); tx.Shard() != "homes" || len(bag) != 1 {
				return fmt.Errorf("character %d is in %s with %d items", id, tx.Shard(), len(bag))
			}
			return nil
		})
	}
	g.expectParcel(ada)
}

func TestAtAndOnFindTheirShard(t *testing.T) {
	g := serveIsles(t, threeIsles)
	ada, bo := g.populate()
	var visit string
	var unsaved world.ID
	check(t, g.On("cave").Apply(func(tx *world.Tx) (err error) {
		e, _ := tx.Spawn(world.Spawn{Kind: "bat", At: spot("cave")})
		unsaved = e.ID()
		visit, err = tx.OpenInstance("yard")
		return err
	}))
	var got []string
	for _, shard := range []Shard{g.At(unsaved), g.On(visit), g.At(ada), g.On("cave"), g.At(bo), g.On(g.goHome(bo)), g.At(0), g.On("yard"), g.On("nowhere")} {
		got = append(got, g.shardName(shard))
	}
	if want := "[deep deep deep deep homes homes main main main]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
	err := g.Apply(func(tx *world.Tx) error { tx.Entity(ada); return nil })
	if err == nil || !strings.Contains(err.Error(), "another shard") {
		t.Errorf("Ada, from the main shard: %v", err)
	}
}
