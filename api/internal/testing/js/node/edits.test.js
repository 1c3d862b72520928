import assert from "node:assert/strict";
import test from "node:test";
import { WebSocket } from "ws";
import { Client, memoryCache } from "../../../../sdk/js/everacre.js";
import { eventually, Server } from "../server.js";

const layerOf = (session, name) => session.map.layout.layers.find((layer) => layer.name === name).id;
const indexAt = (session, x, y) => session.map.tile(layerOf(session, "Over"), x, y)?.index;
const over = (x, y, tile) => ({ x, y, layer: "Over", tileset: "terrain", tile });

/** Notes each request for edits, with its answer. */
function watchFetches(t) {
  const realFetch = fetch;
  const fetches = [];
  t.mock.method(globalThis, "fetch", async (url, init) => {
    const response = await realFetch(url, init);
    if (url.endsWith("/v1/edits")) fetches.push({ asked: JSON.parse(init.body).zones, got: (await response.clone().json()).zones });
    return response;
  });
  return fetches;
}

test("the map as played", async (t) => {
  const server = await Server.start(t);
  const edit = (...cells) => server.admin("PATCH", "/v1/admin/maps/village/cells", { cells });
  t.afterEach(() => server.admin("DELETE", "/v1/admin/maps/village/edits?x=0&y=0&width=64&height=48"));
  async function join(t, options) {
    const session = await new Client(server.url, { WebSocket, ...options }).play();
    t.after(() => session.close());
    return session;
  }

  await t.test("an edit comes live, as one event, and so does its end", async (t) => {
    const session = await join(t);
    const fetches = watchFetches(t);
    const heard = [];
    session.on("cells", (cells, map) => heard.push({ cells, index: indexAt(session, 27, 29), solid: map.solid(27, 29) }));
    session.on("content", (_, onlyCells) => onlyCells && heard.push("content"));
    const untouched = session.map.zoneAt(40, 10);
    await edit({ ...over(27, 29, 5), solid: true });
    // An edit that ends before it has been sent is never heard.
    await eventually("the edit is heard", () => heard.length >= 2);
    await server.admin("DELETE", "/v1/admin/maps/village/edits?x=27&y=29&width=1&height=1");
    await eventually("both are heard", () => heard.length >= 4);
    const cells = [0, layerOf(session, "Over")].map((layer) => ({ x: 27, y: 29, layer }));
    assert.deepEqual(heard, [{ cells, index: 5, solid: true }, "content", { cells, index: undefined, solid: false }, "content"]);
    assert.equal(session.map.zoneAt(40, 10), untouched);
    assert.deepEqual(fetches, []);
  });

  await t.test("a client that returns fetches only what it lacks, and mends a cache that is wrong", async (t) => {
    const cache = memoryCache();
    const fetches = watchFetches(t);
    await edit(over(1, 1, 5), over(40, 1, 6));
    const first = await join(t, { cache });
    assert.deepEqual([indexAt(first, 1, 1), indexAt(first, 40, 1)], [5, 6]);
    await edit(over(2, 1, 7));
    await eventually("the edit is heard", () => indexAt(first, 2, 1) === 7);
    await first.close();

    fetches.length = 0;
    const second = await join(t, { cache });
    assert.deepEqual([indexAt(second, 2, 1), fetches], [7, []]);
    await second.close();

    await edit(over(41, 1, 8));
    const third = await join(t, { cache });
    assert.deepEqual([indexAt(third, 40, 1), indexAt(third, 41, 1)], [6, 8]);
    assert.deepEqual(fetches.splice(0).map(({ asked, got }) => [asked.length, asked[0].x, got[0].kind]), [[1, 1, "diff"]]);
    await third.close();

    await edit(over(42, 1, 9));
    const [other] = await cache.get([`${server.url} edits:0,0 village`]);
    const [own] = await cache.get([`${server.url} edits:1,0 village`]);
    await cache.put([[`${server.url} edits:1,0 village`, { ...other, version: own.version }]]);
    const fourth = await join(t, { cache });
    assert.deepEqual([33, 40, 42].map((x) => indexAt(fourth, x, 1)), [undefined, 6, 9]);
    assert.deepEqual(fetches.map(({ got }) => got[0].kind), ["diff", "snapshot"]);
  });

  await t.test("what is edited while the network is lost shows afterwards, and nothing else changes", async (t) => {
    const network = { down: false };
    class Unreliable extends WebSocket {
      constructor(url) {
        super(network.down ? `${server.url}/no-socket-here` : url);
        network.socket = this;
      }
    }
    await edit(over(1, 1, 5), over(40, 1, 6), over(1, 40, 7));
    const session = await join(t, { WebSocket: Unreliable });
    network.down = true;
    network.socket.terminate();
    await eventually("the session is lost", () => session.state === "reconnecting");
    const changed = [];
    session.on("cells", (cells) => changed.push(...cells.map(({ x, y }) => `${x},${y}`)));
    await edit(over(2, 1, 8));
    await server.admin("DELETE", "/v1/admin/maps/village/edits?x=1&y=40&width=1&height=1");
    network.down = false;
    await eventually("the edit shows", () => indexAt(session, 2, 1) === 8);
    assert.deepEqual([changed.sort(), indexAt(session, 1, 40)], [["1,40", "2,1"], undefined]);
  });

  await t.test("a change too large for the live channel is fetched", async (t) => {
    const session = await join(t);
    const fetches = watchFetches(t);
    const layers = session.map.layout.layers.filter(({ kind, name }) => kind === "tiles" && name !== "Collision");
    const cells = Array.from({ length: 1024 }, (_, i) => ({ x: i % 32, y: i >> 5 }));
    await edit(...cells.flatMap((at) => layers.map(({ name }) => ({ ...at, layer: name, tileset: "buildings", tile: 223, flip: 1 }))), ...cells.slice(0, 640).map((at) => ({ ...at, solid: true })));
    await eventually("it shows", () => indexAt(session, 31, 31) === 223);
    assert.equal(fetches.length, 1);
  });

  await t.test("a walk goes round a wall that is built across it, with no correction", async (t) => {
    const session = await join(t);
    await edit(...Array.from({ length: 13 * 5 }, (_, i) => ({ x: 24 + (i % 13), y: 26 + Math.floor(i / 13), solid: false })));
    await eventually("the square is free", () => session.walkTo({ x: 24.5, y: 28.5 }));
    await eventually("the player is at its edge", () => !session.walking);
    const causes = [];
    session.on("correction", (cause) => causes.push(cause));
    assert.ok(session.walkTo({ x: 36.5, y: 28.5 }, 0.1));
    await edit(...[27, 28, 29].map((y) => ({ x: 27, y, solid: true })));
    await eventually("the wall is heard of", () => session.map.solid(27, 28));
    await eventually("the player turns aside", () => session.me().velocity.y !== 0);
    assert.ok(Math.hypot(session.me().velocity.x, session.me().velocity.y) < 0.2, "the walk lost its speed limit");
    assert.ok(session.walkTo({ x: 30.5, y: 28.5 }));
    await eventually("the player arrives", () => session.me().position.x === 30.5 && !session.walking);
    assert.deepEqual(causes, []);
  });
});
