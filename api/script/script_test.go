package script

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/everacre/everacre/world"
)

func TestAScriptHasTheWorld(t *testing.T) {
	items := &world.TableData{Name: "items", Keys: []string{"axe", "7"}, Rows: map[string]json.RawMessage{
		"axe": []byte(`{"id":"axe","price":12.5}`), "7": []byte(`{"id":7,"price":1}`),
	}}
	r := play(t, files{
		"lib/wood é #1.ts": imports + `
			export const wood = component<number>("wood", "owner");
			export const count = (e) => console.log(e.name, "has", wood.get(e));`,
		"main.ts": imports + `import { count, wood } from "./lib/wood é #1"; import start from "./start.json";
			const items = table("items"), seen = new Set(), chop = message<{ x: number }>("chop");
			game.onJoin((tx, player) => { count(player); wood.set(player, start.wood); seen.add(player); });
			game.define("log", { thinkEvery: 500, think: (tx, self) => console.log(self, self.place()), onSpawn: (tx, self) => self.setSpeed(2) });
			game.define("npc", wander(4, 1.5));
			chat.handle(say);
			chop.handle((tx, player, { x }) => {
				const log = tx.spawn({ kind: "log", at: { ...player.place(), x } });
				count(player);
				console.log(seen.has(tx.entity(player.id)), tx.entity(99), log.speed() > 1.9, log.object(), tx.near(log.place(), 9).map((e) => e.kind));
				console.log(items.get("axe").price, items.get(7), items.get("saw"), items.keys(), tx.now() === Date.now());
				tx.afterSave((tx) => chop.send(tx.entity(player.id), { x }));
			});`,
		"start.json": `{"wood": 3}`,
	}, items)
	r.expect("lib/wood é #1.ts:3> Ada has undefined")
	r.send("chop", `{"x":9}`)
	r.expect("lib/wood é #1.ts:3> Ada has 3", `main.ts:10> true undefined true undefined ["log","player"]`,
		`main.ts:11> 12.5 {"id":7,"price":1} undefined ["axe","7"] true`)
	r.Changes()
	r.Saved()
	r.ticks(10)
	r.expect(`to Ada: chop {"x":9}`, `main.ts:4> {"id":2,"kind":"log","name":""} {"map":"yard","x":9,"y":5.5}`)
	r.send("chat", `{"text":" "}`)
	r.expect(`to Ada: error {"message":"chat","text":"a chat line needs 1 to 500 characters"}`)
}

func TestAMistakeInAHookIsNamedAndChangesNothing(t *testing.T) {
	const failed = `to Ada: error {"message":"go","text":"the server could not handle it"}`
	for code, problem := range map[string]string{
		`throw new Error("no")`:                        "main.ts:5: Error: no",
		`throw { code: 3 }`:                            `main.ts:5: {"code":3}`,
		`player.bag.add(1)`:                            "main.ts:5: TypeError: Cannot read property 'add' of undefined…",
		`const f = () => f() + 1; f()`:                 "main.ts:5: calls are nested over 1000 deep…",
		`tx.spawn({ kind: "hydra" })`:                  "main.ts:2: calls are nested over 1000 deep…",
		`return Promise.resolve()`:                     "main.ts:3: a hook must finish at once…",
		`(async () => { await 1; throw "late" })()`:    "main.ts:3: a hook must finish at once…",
		`gold.set(player, { n: [0 / 0] })`:             "main.ts:5: argument 2 of set: n: item 0: JSON cannot hold NaN",
		`gold.set(player, new Map())`:                  "main.ts:5: argument 2 of set: JSON cannot hold a Map…",
		`gold.set(player, new Date())`:                 "main.ts:5: argument 2 of set: JSON cannot hold a Date…",
		`gold.set(player, () => 1)`:                    "main.ts:5: argument 2 of set: JSON cannot hold a Function…",
		`gold.set(player, undefined)`:                  "main.ts:5: argument 2 of set: JSON cannot hold undefined…",
		`gold.set(player, { by: player })`:             "main.ts:5: argument 2 of set: by: JSON cannot hold an entity; use its id",
		`const a = []; a.push(a); gold.set(player, a)`: "main.ts:5: argument 2 of set: the value holds itself…",
		`gold.set(player, "x".repeat(70000))`:          `main.ts:5: component "gold" is too large…`,
		`gold.set(tx.entity(99), 1)`:                   "main.ts:5: argument 1 of set: an entity is needed, and not undefined",
		`tx.spawn({ knd: "x" })`:                       "main.ts:5: argument 1 of spawn: knd: there is no such property; these are: kind, name, at…",
		`player.teleport({ map: "moon", x: 1, y: 1 })`: `main.ts:5: no such map: "moon"`,
		`player.teleport({ x: 1, y: 1 })`:              "main.ts:5: argument 1 of teleport: a place with a map…",
		`player.setSpeed("3")`:                         `main.ts:5: argument 1 of setSpeed: a number is needed, and not the text "3"`,
		`player.steer({ x: 1, y: 0 })`:                 "main.ts:5: world: a character is steered by its player…",
		`player.score = 1`:                             "main.ts:5: TypeError: score cannot be set on this object…",
		`[player].forEach(gold.remove)`:                "main.ts:5: remove was called without its object…",
		`game.onTick(() => {})`:                        "main.ts:5: components, messages, hooks and the like are declared at the top…",
		`component("late", "owner")`:                   "main.ts:5: components, messages, hooks and the like are declared at the top…",
	} {
		t.Run(code, func(t *testing.T) {
			r := play(t, files{"main.ts": imports + `const gold = component("gold", "owner");
				game.define("hydra", { onSpawn: (tx) => tx.spawn({ kind: "hydra" }) });
				message("go").handle((tx, player) => {
					gold.set(player, 1); tx.spawn({ kind: "coin" });
					` + code + `
				});
				message("next").handle(() => console.log("it goes on"));`})
			before := r.state()
			r.send("go", "null")
			r.send("next", "null")
			r.expect(problem, failed, "main.ts:7> it goes on")
			if after := r.state(); after != before {
				t.Errorf("the world was\n%sand is\n%s", before, after)
			}
		})
	}
}

func TestAnEndlessHookIsStoppedAndThenSuspended(t *testing.T) {
	r := playOn(t, Engine{Limit: 300e6}, files{"main.ts": imports + `const gold = component("gold", "owner");
		game.define("trap", { onSpawn() { for (;;) try { for (;;); } catch {} } });
		message("go").handle((tx, player) => {
			console.log("begun"); gold.set(player, 1);
			for (;;) try { tx.spawn({ kind: "trap" }); } catch {}
		});
		message("next").handle(() => console.log("it goes on"));`})
	before := r.state()
	for range 2 {
		r.send("go", "null")
		if len(r.out) != 3 || !strings.Contains(r.out[1], "the script ran too long, over 300ms") {
			t.Fatalf("%q", r.out)
		}
		r.out = nil
	}
	r.send("go", "null")
	r.send("next", "null")
	r.expect("to Ada: error…", "main.ts:7> it goes on")
	if after := r.state(); after != before {
		t.Errorf("the world was\n%sand is\n%s", before, after)
	}
}

func TestAFailureCanBeCaughtAndARefusalIsNoProblem(t *testing.T) {
	r := play(t, files{"main.ts": imports + `message("go").handle((tx, player) => {
		try { player.steer({ x: 1, y: 0 }); } catch (error) { console.log(error instanceof Error, error.message.slice(0, 18)); }
		throw refusal("not today");
	});`})
	r.send("go", "null")
	r.expect("main.ts:2> true world: a character", `to Ada: error {"message":"go","text":"not today"}`)
}

func TestAMistakeAtLoadIsNamed(t *testing.T) {
	for code, problem := range map[string]string{
		`let x = ;`:                          `lib/a.ts:2: Unexpected ";"`,
		`import "./missing";`:                "lib/a.ts:2: there is no TypeScript, JavaScript or JSON file lib/missing",
		`import "../../secret";`:             `lib/a.ts:2: "../../secret" is outside the folder…`,
		`import "/etc/passwd";`:              `lib/a.ts:2: "/etc/passwd" is outside the folder…`,
		`import "node:fs";`:                  `lib/a.ts:2: "node:fs" is outside the folder…`,
		`import "lodash";`:                   `lib/a.ts:2: "lodash" is outside the folder…`,
		`import "everacre/nothing";`:         `lib/a.ts:2: the module "everacre/nothing" cannot be used here`,
		`await 1;`:                           "lib/a.ts:2: Top-level await is not available…",
		`for (;;);`:                          "main.ts:1: the script ran too long…",
		`for (let i = 0; ; i++) Math.abs(i)`: "lib/a.ts:2: the script ran too long…",
		`table("prices");`:                   `lib/a.ts:2: there is no table "prices"…`,
		`component("hp", "all");`:            `lib/a.ts:2: argument 2 of component: one of ["server" "owner" "everyone" "members"] is needed, and not the text "all"`,
		`chat.handle(say); chat.handle(say)`: `lib/a.ts:2: world: the game already has the handler for the message "chat"`,
		`game.onJoin(undefined)`:             "lib/a.ts:2: argument 1 of onJoin: a function is needed, and not undefined",
		`setTimeout(() => {}, 1)`:            "lib/a.ts:2: ReferenceError: setTimeout is not defined",
	} {
		t.Run(code, func(t *testing.T) {
			r := &rig{t: t}
			if r.load(Engine{Limit: 300e6}, files{"main.ts": `import "./lib/a.js";`, "lib/a.ts": imports + "\n" + code}) != nil {
				t.Error("it loaded")
			}
			r.expect(problem)
		})
	}
}
