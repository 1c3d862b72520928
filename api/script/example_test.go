package script

import (
	"strings"
	"testing"
)

// promisedScript is the example by which the API was specified. It must run as it stands.
const promisedScript = `import { component, game, message, table, timer } from "everacre/server";

const wood = component<number>("wood", "owner"); // or "everyone", "server"
const chop = message<{ x: number; y: number }>("chop");
const home = message("home");
const rested = timer("rested");
const items = table("items");

game.onJoin((tx, player) => wood.set(player, wood.get(player) ?? 0));

chop.handle((tx, player, { x, y }) => {
  const at = { map: player.place().map, x, y };
  tx.setTile(at, "Fringe", { tileset: "trees", index: 7 });
  tx.setSolid(at, false);
  tx.spawn({ kind: "log", at }).showOnlyTo([player]);
  rested.start(player, items.get("axe").pause);
  const id = player.id;
  tx.afterSave((tx) => chop.send(tx.entity(id), { x, y }));
});

rested.handle((tx, player) => wood.set(player, (wood.get(player) ?? 0) + 1));

home.handle((tx, player) => {
  const map = tx.instance({ map: "house", key: ` + "`of ${player.id}`" + `, saved: true });
  player.teleport({ map, x: 5.5, y: 5.5 });
});
`

func TestThePromisedScriptChopsSendsAndGoesHome(t *testing.T) {
	wood := `<map orientation="orthogonal" width="8" height="8" tilewidth="16" tileheight="16">
		<tileset firstgid="1" name="trees" tilewidth="16" tileheight="16" tilecount="8" columns="8">
			<tile id="0"><properties><property name="collides" type="bool" value="true"/></properties></tile></tileset>
		<layer name="Fringe" width="8" height="8"><data encoding="csv">1` + strings.Repeat(",0", 63) + `</data></layer>
		<objectgroup><object type="start" x="40" y="40"/></objectgroup></map>`
	runTestsAndCheckTypes(t, files{
		"world.yaml": "script: main.ts\ntables: [items.csv]\n",
		"main.ts":    promisedScript,
		"items.csv":  "id,pause\naxe,2000\n",
		"wood.tmx":   wood,
		"house.yaml": "legend: {.: {color: '#996633'}}\nrows: |\n" + strings.Repeat("  ........\n", 8),
		"main.test.ts": `import { equal, ok, test } from "everacre/test";
			test("chopping", (realm) => {
				const ada = realm.join("Ada"), bo = realm.join("Bo"), tree = { map: "wood", x: 0.5, y: 0.5 };
				realm.do((tx) => ok(tx.solid(tree)));
				ada.send("chop", { x: 0.5, y: 0.5 });
				realm.do((tx) => equal([tx.tile(tree, "Fringe")?.index, tx.solid(tree)], [7, false]));
				equal([ada.find("log")?.at, bo.find("log")?.at], [tree, undefined]);
				equal(ada.me().components.wood, 0);
				realm.wait(2000);
				equal(ada.me().components.wood, 1);
				equal(ada.received("chop").map((m) => m.value), [{ x: 0.5, y: 0.5 }]);
			});
			test("going home", (realm) => {
				const goHome = (name: string) => {
					const player = realm.join(name);
					player.send("home");
					equal(player.me().at, { map: "house", x: 5.5, y: 5.5 });
					let instance = "";
					realm.do((tx) => (instance = tx.entity(player.id())!.place().map));
					return instance;
				};
				const adas = goHome("Ada");
				ok(adas !== goHome("Bo"));
				realm.restart(3600_000);
				equal(goHome("Ada"), adas);
			});`,
	})
}

func runTestsAndCheckTypes(t *testing.T, texts files) {
	t.Helper()
	dir := folderOf(t, texts)
	var out strings.Builder
	if err := (Engine{}).RunTests(dir, nil, &out); err != nil {
		t.Fatalf("%v\n%s", err, &out)
	}
	checkTypes(t, dir)
}
