package api

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/api/script"
	"github.com/everacre/everacre/world"
)

type files map[string]string

const (
	yardMap    = "legend: {'.': {color: '#00aa00'}}\nrows: |\n  ....\n  ....\nentities: [{type: npc, name: Bob, x: 1, y: 1}]\n"
	gameConfig = "script: main.ts\ntables: [data/*]\n"
	fromServer = `import { component, game, message, table } from "everacre/server"; `
)

// folderGame is a server whose folder has a game.
type folderGame struct {
	running
	config Config
	log    *testLog
}

func (f files) save(t testing.TB, dir string) {
	t.Helper()
	for name, text := range f {
		path := filepath.Join(dir, name)
		check(t, os.MkdirAll(filepath.Dir(path), 0o755))
		check(t, os.WriteFile(path, []byte(text), 0o644))
	}
}

func serveGame(t testing.TB, own *world.Game, f files) *folderGame {
	g := &folderGame{config: testConfig(t)}
	g.config.Game, g.config.Scripts, g.log = own, script.Engine{}, keepLog(&g.config)
	files{"yard.yaml": yardMap, "world.yaml": gameConfig}.save(t, g.config.Dir)
	f.save(t, g.config.Dir)
	g.running = runServer(t, New, g.config)
	return g
}

func (g *folderGame) save(f files) { f.save(g.t, g.config.Dir) }

func (g *folderGame) restart() {
	g.stop()
	g.running = runServer(g.t, New, g.config)
}

func (g *folderGame) get(path string) string {
	return g.expect(200, "GET "+path, apptest.AdminToken, "")
}

func (g *folderGame) await(path, part string) {
	g.t.Helper()
	apptest.Eventually(g.t, path+" has "+part, func() bool { return strings.Contains(g.get(path), part) })
}

func (g *folderGame) awaitProblem(part string) { g.t.Helper(); g.await("/v1/admin/problems", part) }

var label = world.NewComponent[string]("label", world.Server)

// naming is a script that labels each probe that is spawned by an expression.
func naming(expression string) string {
	return fromServer + `const items = table("items"), label = component("label", "server");
game.define("probe", { onSpawn(tx, self) {
	label.set(self, ` + expression + `);
} });
`
}

// probe returns what the script that is being played calls a probe.
func (g *folderGame) probe() (name string) {
	_ = g.Apply(func(tx *world.Tx) error {
		e, err := tx.Spawn(world.Spawn{Kind: "probe"})
		if err == nil {
			name, _ = label.Get(e)
		}
		return err
	})
	return name
}

func (g *folderGame) awaitProbe(want string) {
	g.t.Helper()
	apptest.Eventually(g.t, "a probe is called "+want, func() bool { return g.probe() == want })
}

func (g *folderGame) expectProbe(want string) {
	g.t.Helper()
	if got := g.probe(); got != want {
		g.t.Fatalf("a probe is called %q, want %q; the problems are %s", got, want, g.get("/v1/admin/problems"))
	}
}

func TestASaveSwapsTheGameAndABrokenOneDoesNot(t *testing.T) {
	t.Parallel()
	const price = `items.get("axe").price`
	g := serveGame(t, nil, files{"main.ts": naming(`"a" + ` + price), "data/items.csv": "id,price\naxe,1\nsaw,7\n"})
	g.expectProbe("a1")

	g.save(files{"data/items.csv": "id,price\naxe,2\nsaw,7\n"})
	g.awaitProbe("a2")

	g.save(files{"main.ts": `import { b } from "./lib/b"; ` + naming(`b + `+price)})
	g.awaitProblem("lib/b")
	g.expectProbe("a2")
	g.save(files{"data/items.csv": "id,price\naxe,3\nsaw,7\n"})
	g.awaitProbe("a3")
	g.save(files{"lib/b.ts": `export const b = "b";`})
	g.awaitProbe("b3")

	g.save(files{"data/items.csv": "id,price\naxe,12o\nsaw,7\n", "lib/b.ts": `export const b = "c";`})
	g.awaitProblem(`"file":"data/items.csv","line":2`)
	g.awaitProbe("c3")

	g.save(files{"lib/b.ts": `export const b = "d";` + "\nthrow new Error('no');"})
	g.awaitProblem(`"file":"lib/b.ts","line":2`)
	g.restart()
	g.expectProbe("c3")
	g.save(files{"world.yaml": "script: [\n"})
	g.restart()
	g.expectProbe("c3")

	g.save(files{"world.yaml": "zone_size: 32\n"})
	g.awaitProbe("")
	g.save(files{"world.yaml": "script: [\n"})
	g.restart()
	g.expectProbe("")
}

func TestATableThatWasSavedWithABrokenScriptWaitsForIt(t *testing.T) {
	t.Parallel()
	g := serveGame(t, nil, files{"main.ts": naming(`"a" + items.get("axe").price`), "data/items.csv": "id,price\naxe,1\n"})
	g.stop()
	g.save(files{"main.ts": naming(`"b" + items.get("axe").cost +`), "data/items.csv": "id,cost\naxe,200\n"})
	g.restart()
	g.expectProbe("a1")
	g.save(files{"main.ts": naming(`"b" + items.get("axe").cost * 1`)})
	g.awaitProbe("b200")
}

func TestTheScriptIsInPlaceBeforeTheMapsAndTheStart(t *testing.T) {
	g := serveGame(t, nil, files{"main.ts": fromServer + `
		game.define("npc", { onSpawn: (tx, self) => console.log("spawned", self.name) });
		game.onStart(() => console.log("started"));`})
	g.await("/v1/admin/script/log", `"file":"main.ts","line":2,"text":"spawned Bob"`)
	g.await("/v1/admin/script/log", `"line":3,"text":"started"`)
	if !strings.Contains(g.log.String(), "at=main.ts:2") {
		t.Error(g.log)
	}
}

func TestAHooksMistakesAndLinesAreBoundedAndMistakesGoWithTheScript(t *testing.T) {
	t.Parallel()
	g := serveGame(t, nil, files{"data/items.csv": "id\naxe\n", "main.ts": naming(`(() => {
		for (let i = 0; i < 500; i++) console.log("x".repeat(3000));
		throw new Error("try " + Math.random()) })()`)})
	for range 3 {
		g.probe()
	}
	if problems := g.get("/v1/admin/problems"); strings.Count(problems, `"file":"main.ts","line":5`) != 1 {
		t.Error(problems)
	}
	if lines := g.get("/v1/admin/script/log"); !strings.Contains(lines, `"dropped":`) || len(lines) > 500*2200 {
		t.Errorf("%d bytes of lines: %.200s", len(lines), lines)
	}
	g.save(files{"main.ts": naming(`"mended"`)})
	g.await("/v1/admin/problems", `"problems":[]`)
}

func TestAScriptNeedsAnEngineAndNothingRunsUnlessItIsNamed(t *testing.T) {
	g := serveGame(t, nil, files{"world.yaml": "tables: data\n", "main.ts": naming(`"ran"`), "data/items.csv": "id\naxe\n"})
	g.expectProbe("")
	g.stop()
	g.save(files{"world.yaml": gameConfig})
	g.config.Scripts = nil
	g.restart()
	g.awaitProblem(`"file":"world.yaml","line":1,"what":"main.ts cannot be used, since this server has no script engine"`)
}

func TestAScriptThatClashesWithTheGoGameIsAProblem(t *testing.T) {
	own := &world.Game{}
	own.Declare(label)
	own.Define("probe", world.Behavior{OnSpawn: func(_ *world.Tx, self *world.Entity) error { label.Set(self, "go"); return nil }})
	g := serveGame(t, own, files{"main.ts": naming(`"script"`), "data/items.csv": "id\naxe\n"})
	g.awaitProblem(`two games define the kind \"probe\"`)
	g.expectProbe("go")
}

func TestPlayersGetTheClientModuleAndNothingOfTheServers(t *testing.T) {
	t.Parallel()
	const main, prices = `export const secret = "hush";`, `[{"id":"axe","price":"hush"}]`
	g := serveGame(t, nil, files{
		"world.yaml": gameConfig + "client: client.ts\n", "main.ts": main, "copy.ts": main, "data/prices.json": prices,
		"rules.ts": fromServer + `game.onTick(() => "hush");`, "client.ts": `import { n } from "./n"; alert(n);`, "n.ts": "export const n = 41;",
	})
	for i, imported := range []string{"./main", "./MAIN.ts", "./copy", "./rules", "./data/prices.json"} {
		g.save(files{"client.ts": strings.Repeat("\n", i+1) + fmt.Sprintf(`import * as all from %q; alert(all); // %s`, imported, strings.Repeat(".", 20*i))})
		if imported == "./rules" {
			g.awaitProblem(`"file":"rules.ts","line":1,"what":"players download`)
		} else {
			g.awaitProblem(fmt.Sprintf(`"file":"client.ts","line":%d`, i+2))
		}
	}
	g.restart()
	if module := g.expect(200, "GET /v1/game/client.js", "", ""); !strings.Contains(module, "41") || strings.Contains(module, "hush") {
		t.Error(module)
	}
	for _, path := range []string{"/main.ts", "/data/prices.json", "/v1/tables/prices", "/v1/maps/data%2Fprices", "/v1/game/main.ts"} {
		g.expect(404, "GET "+path, "", "")
	}
	g.expect(401, "GET /v1/admin/tables/prices/revisions/1", "", "")

	before := g.get("/v1/game")
	g.save(files{"client.ts": "alert(42);"})
	g.await("/v1/game/client.js", "42")
	if g.get("/v1/game") == before {
		t.Error("the version is still", before)
	}
}

// BenchmarkFromSaveToNewBehaviour saves a script of 2,000 lines, and waits until a hook shows it.
func BenchmarkFromSaveToNewBehaviour(b *testing.B) {
	var rules strings.Builder
	for i := range 400 {
		fmt.Fprintf(&rules, `const c%[1]d = component<number>("c%[1]d", "owner");
message<{ n: number }>("m%[1]d").handle((tx, player, { n }) => {
	const had: number = c%[1]d.get(player) ?? 0;
	c%[1]d.set(player, had + n * items.get("axe").price);
});
`, i)
	}
	version := func(n int) files { return files{"main.ts": naming(fmt.Sprintf(`"v%06d"`, n)) + rules.String()} }
	first := version(0)
	first["data/items.csv"] = "id,price\naxe,1\n"
	g := serveGame(b, nil, first)
	g.expectProbe("v000000")
	for n := 1; b.Loop(); n++ {
		g.save(version(n))
		g.awaitProbe(fmt.Sprintf("v%06d", n))
	}
}
