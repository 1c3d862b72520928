package world_test

import (
	"encoding/hex"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/feed"
)

var (
	chop = world.NewMessage[world.Point]("chop")
	wood = world.NewComponent[int]("wood", world.Owner)
)

func addChopping(game *world.Game) {
	chop.Handle(game, func(tx *world.Tx, player *world.Entity, at world.Point) error {
		place := world.Place{Map: player.Place().Map, Point: at}
		if tx.Tile(place, "Fringe").Class == "oak" {
			tx.SetTile(place, "Fringe", world.Tile{Class: "stump"})
			wood.Set(player, 1)
		}
		return nil
	})
}

func TestTheGuidesExampleChopsATree(t *testing.T) {
	guide, _ := os.ReadFile("../docs/zones.md")
	source, _ := os.ReadFile("tiles_use_test.go")
	shown := regexp.MustCompile("(?s)```go\n(.*?)```").FindSubmatch(guide)
	if shown == nil || !strings.Contains(strings.ReplaceAll(string(source), "\n\t", "\n"), string(shown[1])) {
		t.Error("docs/zones.md does not show addChopping")
	}
	game, f := newGame(), newFarm()
	game.Declare(wood)
	addChopping(game)
	f.fringe[patch.Coord{X: 3, Y: 4}] = oak
	r := newRig(t, game, f.publish())
	ann := r.join("Ann")
	r.Deliver(ann.ID(), feed.Message{Name: "chop", JSON: []byte(`{"x":3.5,"y":4.5}`)})
	r.ticks(2)
	r.expectCell(3, 4, "Fringe", world.Tile{Tileset: "land", Index: 5, Class: "stump"}, false)
	r.expectCell(4, 4, "Fringe", world.Tile{}, false)
	if got, _ := wood.Get(ann); got != 1 {
		t.Errorf("Ann has %d wood", got)
	}
}

func TestAWalkerGoesRoundANewWall(t *testing.T) {
	r := newRig(t, newGame(), newFarm().publish())
	walker, goal := r.spawn("walker", at("farm", 5.5, 20.5)), world.Point{X: 25.5, Y: 20.5}
	r.do(func(*world.Tx) { walker.WalkTo(goal) })
	r.ticks(5)
	r.do(func(tx *world.Tx) {
		tx.FillTiles("farm", patch.Rect{X: 15, Y: 10, Width: 1, Height: 20}, "Fringe", rock)
	})
	furthest := 0.0
	for range 150 {
		r.ticks(1)
		furthest = max(furthest, walker.Position().Y-goal.Y, goal.Y-walker.Position().Y)
	}
	if walker.Position().Distance(goal) > 0.1 || furthest < 9 {
		t.Errorf("it is at %v, and went %v tiles aside", walker.Position(), furthest)
	}
}

func TestACellTakesACollisionClass(t *testing.T) {
	m := newFarm().publish()
	m.Collision = patch.Collision{Classes: []string{"water"}}
	r := newRig(t, newGame(), m)
	r.do(func(tx *world.Tx) { tx.SetCollision(at("farm", 1, 0), "water") })
	r.restart(m)
	r.expectCell(1, 0, "Ground", grass, true)
	if _, edits, _ := r.EditsSince("farm", patch.Coord{}, 0); len(edits) != 1 || edits[0].Value != feed.Blocked(patch.Whole(2)) {
		t.Errorf("clients get %v", edits)
	}
}

// These bytes are in databases, and must go on opening.
const savedEdits = "157a694b69b069add2f4a148f0f9002d210001100100000201100200010001100000000201f0ff3f00f2e6bbe303010001100100000101220510008180040110010001020100008080040100"

func TestSavedEditsOpen(t *testing.T) {
	f := newFarm()
	f.fringe[patch.Coord{X: 2, Y: 1}] = rock
	r := newRig(t, newGame())
	data, _ := hex.DecodeString(savedEdits)
	r.LoadEdits(world.ZoneEdits{Map: "farm", Data: data})
	r.SetMap(f.publish())
	r.expectCell(1, 1, "Fringe", rock, true)
	r.expectCell(2, 1, "Fringe", world.Tile{}, false)
	r.expectCell(3, 1, "Ground", world.Tile{Tileset: "furniture", Index: 5, Flip: patch.FlipVertical}, true)
	r.expectCell(4, 1, "Fringe", world.Tile{}, false)
}
