// Plays with the released SDK, whose path is EVERACRE_SDK: see TestTheReleasedJavaScriptSDK.

import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { WebSocket } from "ws";
import { eventually } from "./server.js";

const { Client, GameMap } = await import(pathToFileURL(process.env.EVERACRE_SDK));
const url = process.env.EVERACRE_URL;
const PASSWORD = "a long password";

/** Has one player walk some tiles east and speak, while the other watches. */
async function meet(mover, watcher, tiles) {
  const { x, y } = mover.me().position;
  const goal = { x: x + tiles, y };
  await eventually("the mover sets out", () => mover.walkTo(goal));
  await eventually("the watcher sees the mover arrive", () => {
    const entity = watcher.entities.get(mover.id);
    const at = entity && watcher.sample(entity).position;
    return at?.x === goal.x && at?.y === goal.y;
  });
  const heard = [];
  watcher.on("message", (...message) => heard.push(message));
  mover.send("chat", { text: `I walked ${tiles}` });
  const [name, line, from] = await eventually("the watcher hears the mover", () => heard[0]);
  assert.deepEqual([name, line.name, line.text, from], ["chat", "Ada", `I walked ${tiles}`, mover.id]);
}

const client = new Client(url, { WebSocket });
await client.register("ada", PASSWORD);
await client.logOut();
await assert.rejects(client.logIn("ada", "not the password"), { code: "wrong_login" });
await client.logIn("ada", PASSWORD);

const field = new GameMap(url, "out/field");
await field.syncAll();
assert.equal(field.downloaded.fetched, 4);

const ada = await client.play("Ada");
const guest = await new Client(url, { WebSocket }).play();
const tileset = await ada.map.tileset(ada.map.layout.tilesets[0].id);
assert.equal((await ada.map.asset(tileset.image.asset)).type, "image/png");
await meet(ada, guest, 2);

const back = new Set();
for (const session of [ada, guest]) session.on("state", (state) => state === "connected" && back.add(session));
console.log("restart");
await eventually("both have reconnected", () => back.size === 2);
await meet(ada, guest, -1);

await field.syncAll();
assert.deepEqual([field.downloaded.fetched, field.downloaded.patched], [4, 1]);
assert.equal(field.tile(field.layout.layers[0].id, 3, 4).index, 99);

await ada.close();
await eventually("the one who left is out of view", () => !guest.entities.has(ada.id));
await guest.close();
console.log("done");
