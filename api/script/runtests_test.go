package script

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/everacre/everacre/api/internal/testing/apptest"
)

// folderOf writes a folder with a map called yard.
func folderOf(t *testing.T, texts files) string {
	dir := t.TempDir()
	apptest.NewMap(16, "Ground").Save(t, dir, "yard")
	for name, text := range texts {
		apptest.WriteFile(t, filepath.Join(dir, name), []byte(text))
	}
	return dir
}

func TestAFoldersTestsRun(t *testing.T) {
	dir := folderOf(t, files{
		"world.yaml": "script: main.ts\ntables: [items.csv]\n",
		"items.csv":  "id,price\naxe,3\n",
		"main.ts": `import { component, message, refusal, table, timer } from "everacre/server";
			export const gold = component<number>("gold", "owner");
			const interest = timer("interest");
			interest.handle((tx, player) => gold.set(player, gold.get(player) + 1));
			message<string>("buy").handle((tx, player, item) => {
				const left = (gold.get(player) ?? 0) - table("items").get(item).price;
				if (left < 0) throw refusal("you are too poor");
				console.log("sold");
				gold.set(player, left);
				interest.start(player, 24 * 3600_000);
			});`,
		"shop.test.ts": `import { equal, ok, test, throws } from "everacre/test"; import { gold } from "./main";
			test("buying", (realm) => {
				const ada = realm.join("Ada");
				throws(() => ada.send("buy", "axe"), "too poor");
				realm.do((tx) => gold.set(tx.entity(ada.id()), 5));
				ada.send("buy", "axe");
				realm.restart(25 * 3600_000);
				equal(realm.join("Ada").me().components, { gold: 3 });
			});
			test("a new realm", (realm) => ok(realm.join("Ada").me().components.gold));
			test("text is no number", () => equal("1", 1));
			test("a broken hook", (realm) => realm.join("Ada").send("buy", "saw"));
			test("no refusal", () => throws(() => {}, "poor"));`,
		"z/broken.test.js":           "\nlet 1;",
		"node_modules/other.test.js": "throw 1",
	})
	var out strings.Builder
	err := Engine{}.RunTests(dir, nil, &out)
	r := &rig{t: t, out: strings.Split(out.String()+fmt.Sprint(err), "\n")}
	r.expect(
		"      main.ts:8: sold", "ok    shop.test.ts: buying",
		"FAIL  shop.test.ts: a new realm", "      shop.test.ts:10: got undefined, want something true",
		"FAIL  shop.test.ts: text is no number", `      shop.test.ts:11: got "1", want 1`,
		"FAIL  shop.test.ts: a broken hook", `      shop.test.ts:12: the hook "message buy" failed: main.ts:6: TypeError…`,
		"FAIL  shop.test.ts: no refusal", `      shop.test.ts:13: nothing was thrown, want "poor"`,
		"FAIL  z/broken.test.js", "      z/broken.test.js:2: …",
		"5 failed, and 1 passed",
	)
}

func TestAFolderWithNoTestsOrABrokenScriptFails(t *testing.T) {
	const aTest = `import { test } from "everacre/test"; test("nothing", () => {});`
	for want, texts := range map[string]files{
		"has no tests":          {},
		"main.ts:1: Unexpected": {"world.yaml": "script: main.ts", "main.ts": "let x = ;", "a.test.ts": aTest},
		"main.ts:1: 7":          {"world.yaml": "script: main.ts", "main.ts": "throw 7", "a.test.ts": aTest},
	} {
		if err := (Engine{}).RunTests(folderOf(t, texts), nil, &strings.Builder{}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
