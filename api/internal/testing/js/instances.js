// Run by a Go test, whose game sends a player to any instance that it describes.
import assert from "node:assert/strict";
import test from "node:test";
import { WebSocket } from "ws";
import { Client } from "../../../sdk/js/everacre.js";
import { eventually } from "./server.js";

test("a player goes from copy to copy of one map, and reloads in its house", async (t) => {
  const client = new Client(process.env.EVERACRE_URL, { WebSocket });
  let session = await client.play("Ada");
  t.after(() => session.close());
  const village = session.map;
  assert.equal(village.instance, "");
  const visit = async (spec) => {
    const from = session.map;
    const moved = new Promise((resolve) => session.on("map", (map) => map !== from && resolve(map)));
    session.send("visit", { map: village.name, ...spec });
    const map = await moved;
    await eventually("the map has loaded", () => map.layout);
    return map;
  };

  const generated = await visit({ width: 300, height: 5 });
  assert.deepEqual(generated.layout, { ...village.layout, bounds: { x: 0, y: 0, width: 300, height: 5 } });
  assert.deepEqual([generated.zones.size, generated.solid(150, 4), generated.solid(150, 5)], [0, false, true]);

  const small = await visit({ width: 9, height: 9 });
  assert.equal(small.zones.size, 0, "the village's cached zones stay out of it");

  const house = await visit({ key: "Ada", saved: true });
  assert.deepEqual([house.name, house.layout.bounds], [village.name, village.layout.bounds]);
  assert.ok(house.zones.size > 0);
  assert.equal(new Set(["", generated.instance, small.instance, house.instance]).size, 4);

  session.close();
  session = await client.play("Ada");
  assert.equal(session.map.instance, house.instance);
});
