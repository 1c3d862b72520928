import assert from "node:assert/strict";
import test from "node:test";
import { WebSocket } from "ws";
import { Client, GameMap, memoryCache, Problem, toward } from "../../../../sdk/js/everacre.js";
import { eventually, Server } from "../server.js";

async function join(t, server, name) {
  const client = new Client(server.url, { WebSocket });
  const session = await client.play(name);
  t.after(() => session.close());
  return { client, session };
}

const refusal = (code) => (error) => error instanceof Problem && error.code === code;

test("the SDK under Node", async (t) => {
  const server = await Server.start(t);

  await t.test("a guest becomes an account and keeps its character", async () => {
    const client = new Client(server.url);
    await assert.rejects(client.characters(), refusal("logged_out"));
    await client.guest();
    const { id } = await client.createCharacter("Kept");
    await assert.rejects(client.createCharacter("KEPT"), refusal("name_taken"));
    await client.register("ada", "first password");
    await client.changePassword("first password", "second password");
    await client.logOut();
    await assert.rejects(client.logIn("ada", "first password"), refusal("wrong_login"));
    assert.equal((await client.logIn("ada", "second password")).guest, false);
    assert.deepEqual((await client.characters()).map((character) => character.id), [id]);
    await client.deleteCharacter(id);
    assert.deepEqual(await client.characters(), []);
    await client.deleteAccount("second password");
    await assert.rejects(client.logIn("ada", "second password"), refusal("wrong_login"));
  });

  await t.test("a missing WebSocket is named", async () => {
    await assert.rejects(new Client(server.url, { WebSocket: null }).play("Unplugged"), /there is no WebSocket here/);
  });

  await t.test("a recorded path and a pose reach a watcher, with no correction", async (t) => {
    const { session: mover } = await join(t, server, "Mover");
    const causes = [];
    mover.on("correction", (cause) => causes.push(cause));
    const { session: watcher } = await join(t, server, "Watcher");
    const entered = [];
    watcher.on("enter", (entity) => entered.push(entity.name));

    mover.setPose({ facing: toward(Math.PI), animation: 7 });
    const start = performance.now();
    await eventually("half a circle is recorded", () => {
      const angle = Math.min((performance.now() - start) / 300, Math.PI);
      mover.record({ x: 31.5 - Math.cos(angle), y: 26.5 + Math.sin(angle) });
      return angle === Math.PI;
    });
    const seen = () => watcher.sample(watcher.entities.get(mover.id));
    await eventually("the watcher sees its end", () => seen().position.x === 32.5 && seen().position.y === 26.5);
    assert.deepEqual([seen().facing, seen().animation], [toward(Math.PI), 7]);
    assert.deepEqual(causes, ["placed"]);
    assert.ok(entered.includes("Mover"));

    const left = new Promise((resolve) => watcher.on("leave", resolve));
    await mover.close();
    assert.equal((await left).name, "Mover");
    assert.throws(() => mover.send("chat", {}), /closed/);
  });

  await t.test("a second login takes over, and the first stays away", async (t) => {
    const { client, session: first } = await join(t, server, "Twice");
    const second = await client.enter(first.id);
    t.after(() => second.close());
    await eventually("the first is closed", () => first.state === "closed");
    assert.equal(first.error.code, "replaced");
    assert.equal(second.state, "connected");
  });

  await t.test("after a crash, events tell only what changed", async (t) => {
    const { session } = await join(t, server, "Survivor");
    const { session: gone } = await join(t, server, "Gone");
    await eventually("both are in view", () => session.entities.has(gone.id));
    const me = session.entities.get(session.id);
    const events = [];
    session.on("state", (state) => events.push(state));
    for (const type of ["enter", "leave"]) session.on(type, ({ kind, name }) => kind === "player" && events.push(`${type} ${name}`));

    await server.stop("SIGKILL");
    await gone.close();
    await server.run();
    await eventually("the session is back", () => events.includes("connected"));
    assert.deepEqual(events, ["reconnecting", "connected", "leave Gone"]);
    assert.equal(session.entities.get(session.id), me);
  });

  await t.test("a cache that is damaged, lying or broken costs only a download", async () => {
    const cache = memoryCache();
    const sync = async (through) => {
      const map = new GameMap(server.url, "village", through);
      await map.syncAll();
      return map;
    };
    const changed = (change) => ({ get: async (keys) => change(await cache.get(keys)), put: async () => {} });
    const fresh = await sync(cache);
    assert.deepEqual([fresh.solid(30, 24), fresh.solid(30, 26), fresh.solid(-1, 26)], [true, false, true]);
    assert.equal((await sync(cache)).downloaded.bytes, 0);

    for (const through of [
      changed((copies) => copies.map((copy) => ({ ...copy, bytes: copy.bytes.subarray(1) }))),
      changed(([layout, ...zones]) => [layout, ...zones.reverse()]),
      { get: () => Promise.reject(new Error("broken")), put: () => Promise.reject(new Error("full")) },
    ]) {
      const healed = await sync(through);
      assert.equal(healed.downloaded.fetched, 4);
      assert.deepEqual(healed.zones, fresh.zones);
    }
  });

  await t.test("a diff that gives the wrong hash is replaced by the whole zone", async (t) => {
    const map = new GameMap(server.url, "inn");
    await map.syncAll();
    server.setCell("inn", "Details", 10, 10, 1);
    await eventually("the edit is published", async () => (await server.admin("GET", "/v1/maps/inn")).revision === 2);
    const realFetch = fetch;
    t.mock.method(globalThis, "fetch", async (...args) => {
      const reply = await (await realFetch(...args)).json();
      if (reply.zones[0].kind === "diff") reply.zones[0].hash = "0".repeat(32);
      return Response.json(reply);
    });
    await map.syncAll();
    assert.deepEqual([map.downloaded.patched, map.downloaded.fetched], [0, 2]);
    assert.equal(map.tile(map.layout.layers.find((layer) => layer.name === "Details").id, 10, 10).index, 0);
  });
});
