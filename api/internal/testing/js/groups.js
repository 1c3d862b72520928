// Run by a Go test, whose game gives each player a sword and a place in a guild.
import assert from "node:assert/strict";
import test from "node:test";
import { WebSocket } from "ws";
import { Client } from "../../../sdk/js/everacre.js";

const describe = (entities, component) => [...entities.values()].map((e) => [e.kind, e.name, e.components.get(component)]);

test("a bag and a guild come at login, change, and go", async (t) => {
  const client = new Client(process.env.EVERACRE_URL, { WebSocket });
  await client.guest();
  const session = await client.enter((await client.createCharacter("Ada")).id);
  t.after(() => session.close());
  const next = (type) => new Promise((resolve) => session.on(type, (...args) => resolve(args)));
  const [[sword], [guild]] = await Promise.all([next("item"), next("shared")]);
  assert.deepEqual(describe(session.items, "edge"), [["sword", "Thorn", 3]]);
  assert.deepEqual(describe(session.shared, "motto"), [["guild", "Owls", "Hoot"]]);

  session.send("motto", "Onward");
  assert.deepEqual(await Promise.all([next("shared"), next("message")]), [[guild], ["motto", "Onward", 0]]);
  assert.deepEqual(describe(session.shared, "motto"), [["guild", "Owls", "Onward"]]);

  session.send("resign", sword);
  assert.deepEqual(await Promise.all([next("item"), next("shared")]), [[sword], [guild]]);
  assert.equal(session.items.size + session.shared.size, 0);
});
