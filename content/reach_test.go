package content

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/feed"
	"github.com/everacre/everacre/world/move"
)

// A walker is one player in a world of read maps.
type walker struct {
	t      *testing.T
	world  *world.World
	player *world.Entity
	tick   int64
	epoch  uint32
}

func newWalker(t *testing.T, all map[string]*Map) *walker {
	w := &walker{t: t, world: world.New(nil, world.Options{})}
	for _, m := range all {
		data := &world.MapData{Name: m.Name, ZoneSize: m.Layout.ZoneSize, Bounds: m.Layout.Bounds, Rules: m.Rules, Zones: map[patch.Coord]world.ZoneData{}}
		for at, zone := range m.Zones {
			data.Zones[at] = world.ZoneData{Solid: zone.Solid}
		}
		w.world.SetMap(data)
	}
	must(t, w.world.Run(func(tx *world.Tx) (err error) { w.player, err = tx.CreateCharacter("account", "Ada"); return err }))
	must(t, w.world.Join(w.player.ID()))
	w.advance()
	return w
}

func (w *walker) advance() {
	w.tick++
	w.world.Tick(w.tick, func(told *feed.Tick) {
		for _, n := range told.Notices {
			if n.Corrected {
				w.epoch = n.Correction.Epoch
			}
		}
	})
}

// hold steers for some ticks, or until the player is carried off, which it reports.
func (w *walker) hold(velocity world.Point, ticks int) (warped bool) {
	for range ticks {
		before := w.player.Place()
		legs := []move.Leg{{Tick: w.tick, Velocity: velocity.PerTick()}}
		w.world.Input(w.tick+1, w.player.ID(), &feed.Input{Epoch: w.epoch, Complete: w.tick + 1, Legs: legs})
		w.advance()
		if after := w.player.Place(); after.Map != before.Map || after.Distance(before.Point) > 0.6 {
			return true
		}
	}
	return false
}

func TestTheCasesWarpsCanBeEntered(t *testing.T) {
	east, north := world.Point{X: 1}, world.Point{Y: -1}
	for name, direction := range map[string]world.Point{
		"thin-warp": east, "edge-warp": east, "door-in-wall": east, "narrow-door": north, "line-closes-stairs": east,
	} {
		all, problems := readDir(t, caseDir(name))
		equal(t, name+": problems", len(problems), 0)
		for speed := 1.0; speed <= 10; speed += 0.5 {
			w := newWalker(t, all)
			w.hold(direction.Scale(speed), 200)
			equal(t, fmt.Sprint(name, " at speed ", speed), w.player.Place().Map, "b")
		}
	}
}

// entersFromASide walks at a warp from each free tile round it, until it arrives.
func (w *walker) entersFromASide(m *Map, warp world.Warp) bool {
	for y := math.Floor(warp.Y); y < warp.Y+warp.Height; y++ {
		for x := math.Floor(warp.X); x < warp.X+warp.Width; x++ {
			for _, direction := range []world.Point{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}} {
				from := world.Place{Map: m.Name, Point: world.Point{X: x + 0.5, Y: y + 0.5}.Sub(direction)}
				var solid bool
				must(w.t, w.world.Run(func(tx *world.Tx) error { solid = tx.Solid(from); return w.player.Teleport(from) }))
				for range 21 {
					w.advance()
				}
				if solid || !w.hold(direction.Scale(10), 4) {
					continue
				}
				at := w.player.Place()
				if at.Map == warp.Map && at.Distance(world.Point{X: warp.To.X, Y: warp.To.Y}) < 1.5 {
					return true
				}
			}
		}
	}
	return false
}

func TestEveryWarpOfTheSampleGameArrives(t *testing.T) {
	all := soundDir(t, shared(t, "mana"))
	w, walked := newWalker(t, all), 0
	for _, m := range all {
		for _, warp := range m.Rules.Warps {
			if walked++; !w.entersFromASide(m, warp) {
				t.Errorf("%s: the warp at %v, %v does not arrive at %s %v", m.Name, warp.X, warp.Y, warp.Map, warp.To)
			}
		}
	}
	if t.Logf("walked into %d warps", walked); walked < 12 {
		t.Error("too few warps")
	}
}

// walled is a YAML map with a closed room on the right and a thick wall below.
func walled(entities string) string {
	return `legend:
  ".": {color: "#00ff00"}
  "#": {color: "#000000", solid: true}
rows: |
  ...#..
  ...#..
  ######
  ######
  ######
entities:
  - {type: start, x: 0, y: 0}
` + entities
}

func warpAt(name string, x, y int, props string) string {
	return fmt.Sprintf("  - {type: warp, name: %s, x: %d, y: %d, props: {%s}}\n", name, x, y, props)
}

func TestWarpsThatDoNotWorkAreNamed(t *testing.T) {
	folder := files{
		"a.yaml": walled(warpAt("buried", 1, 3, "dest_map: b") + warpAt("shut", 5, 0, "dest_map: b") + warpAt("astray", 1, 1, "dest_map: b, dest_x: 3, dest_y: 4") +
			warpAt("door", 0, 2, "dest_map: b, dest_name: back")),
		"b.yaml": walled(warpAt("back", 0, 2, "dest_map: a, dest_name: door")),
	}
	_, problems := readDir(t, folder.write(t))
	equal(t, "problems and errors", [2]int{len(problems), CountErrors(problems)}, [2]int{3, 0})
	hasProblem(t, problems, "a.yaml:12:", `warp "buried" at 1, 3 cannot be reached`, "deep in a wall")
	hasProblem(t, problems, "a.yaml:13:", `warp "shut" at 5, 0 cannot be reached`, "walls cut it off")
	hasProblem(t, problems, "a.yaml:14:", `warp "astray" ends in a wall of b`)

	folder["b.yaml"] += warpAt("hatch", 1, 1, "dest_map: a, dest_x: 4, dest_y: 1")
	_, problems = readDir(t, folder.write(t))
	equal(t, "problems once a warp leads into the room", len(problems), 2)
}

func TestAWarpCanBeReachedFromANeighbour(t *testing.T) {
	const wall = `<layer name="Collision" width="3" height="1"><data encoding="csv">0,1,0</data></layer>`
	const tileset = `<tileset firstgid="1" name="t" tilewidth="16" tileheight="16" tilecount="2" columns="2"><image source="t.png" width="32" height="16"/></tileset>`
	const head = `<map orientation="orthogonal" width="3" height="1" tilewidth="16" tileheight="16">` + tileset + wall
	image, err := os.ReadFile(filepath.Join(caseDir("thin-warp"), "t.png"))
	must(t, err)
	for x, want := range map[int]int{48: 0, -48: 1} {
		_, problems := readDir(t, files{
			"t.png": string(image), "b.tmx": head + "</map>",
			"a.tmx": head + `<objectgroup><object id="1" type="start" x="8" y="8"/><object id="2" type="warp" x="40" y="8">
				<properties><property name="dest_map" value="b"/></properties></object></objectgroup></map>`,
			"w.world": fmt.Sprintf(`{"maps":[{"fileName":"a.tmx","x":0,"y":0},{"fileName":"b.tmx","x":%d,"y":0}]}`, x),
		}.write(t))
		equal(t, fmt.Sprint("problems with b at ", x, problems), len(problems), want)
	}
}

func TestWhereWalkingEastEndsInTheCases(t *testing.T) {
	closed := caseFiles(t, "world-layout")
	closed["world.yaml"] = "open_edges: false"
	for _, c := range []struct {
		folder files
		want   string
	}{
		{caseFiles(t, "scripted-event"), "a"},
		{caseFiles(t, "world-layout"), "vault"},
		{closed, "inn"},
	} {
		w := newWalker(t, c.folder.flawless(t))
		warped := w.hold(world.Point{X: 5}, 200)
		equal(t, "the map", w.player.Place().Map, c.want)
		equal(t, c.want+": carried off", warped, c.want == "vault")
	}
}

func TestAPlayerCrossesAnIsometricEdgeInItsRow(t *testing.T) {
	all := caseFiles(t, "world-isometric").flawless(t)
	for _, y := range []float64{2.5, 5.5} {
		w := newWalker(t, all)
		must(t, w.world.Run(func(*world.Tx) error {
			return w.player.Teleport(world.Place{Map: "a", Point: world.Point{X: 6.5, Y: y}})
		}))
		w.advance()
		w.hold(world.Point{X: 5}, 40)
		if at := w.player.Place(); at.Map != "b" || at.Distance(world.Point{X: 0.3, Y: y}) > 0.01 {
			t.Errorf("from row %v it arrives at %s %v", y, at.Map, at.Point)
		}
	}
}

func TestADoorFromATemplateLeadsToItsFile(t *testing.T) {
	all := caseFiles(t, "template-file").flawless(t)
	w := newWalker(t, all)
	must(t, w.world.Run(func(*world.Tx) error {
		return w.player.Teleport(world.Place{Map: "town", Point: world.Point{X: 0.5, Y: 1.5}})
	}))
	w.advance()
	w.hold(world.Point{X: 5}, 40)
	equal(t, "the map", w.player.Place().Map, "cave")
}
