import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { WebSocket } from "ws";
import { Client, memoryCache } from "../../../../sdk/js/everacre.js";
import { eventually, Server } from "../server.js";

const save = (dir, files) => Object.entries(files).forEach(([name, text]) => writeFileSync(join(dir, name), text));
const script = (ending) => `import { table } from "everacre/server"; table("items")${ending};\n`;
const fillers = Array.from({ length: 200 }, (_, i) => `filler${i},1,\n`).join("");
const items = (...rows) => `id,price,_cost\n${rows.join("\n")}\n${fillers}`;

test("a session keeps a shared table current, and a cache spares the next one its download", async (t) => {
  const server = await Server.startWith(t, (dir) =>
    save(dir, {
      "yard.yaml": "legend: {.: floor}\nrows: |\n  ....\n",
      "world.yaml": "script: main.ts\nclient: client.ts\ntables: [items.csv, odds.csv]\n",
      "main.ts": script(".share()"),
      "client.ts": "alert(1);\n",
      "items.csv": items("axe,12,5", "__proto__,2,"),
      "odds.csv": "id,odds\nrain,3\n",
    }),
  );
  const asked = [];
  const { fetch } = globalThis;
  t.mock.method(globalThis, "fetch", (url, init) => (String(url).includes("/tables/") && asked.push(String(url)), fetch(url, init)));
  const cache = memoryCache();
  async function play() {
    const client = new Client(server.url, { WebSocket, cache });
    await client.guest();
    const session = await client.enter((await client.createCharacter()).id);
    t.after(() => session.close());
    return session;
  }
  const session = await play();
  const table = await session.table("items");
  assert.deepEqual(table.get("axe"), { id: "axe", price: 12 });
  assert.throws(() => (table.get("axe").price = 1), TypeError);
  await assert.rejects(session.table("odds"), { code: "no_table" });

  const next = (type, files) =>
    new Promise((resolve) => {
      session.on(type, resolve);
      save(server.world, files);
    });
  asked.length = 0;
  assert.equal(await next("table", { "items.csv": items("__proto__,3,", "saw,,1", "axe,13,5") }), table);
  assert.deepEqual(table.rows().slice(0, 3), [{ id: "__proto__", price: 3 }, { id: "saw" }, { id: "axe", price: 13 }]);
  assert.deepEqual(asked, []);
  await next("game", { "client.ts": "alert(2);\n" });

  await server.stop();
  save(server.world, { "items.csv": items("axe,14,5") });
  await server.run();
  await eventually("the change that it missed arrives", () => table.get("axe").price === 14);
  assert.equal(table.keys().length, 201);

  assert.deepEqual((await (await play()).table("items")).rows(), table.rows());
  assert.match(asked.at(-1), new RegExp(`have=${table.version}`));

  await next("table", { "main.ts": script(".keys( )") });
  assert.deepEqual(table.keys(), []);
});
