// Plays the small game that the Go test runs: see TestJavaScriptComponentsAndMessages.

import assert from "node:assert/strict";
import test from "node:test";
import { WebSocket } from "ws";
import { Client } from "../../../sdk/js/everacre.js";
import { eventually } from "./server.js";

async function join(t, name) {
  const session = await new Client(process.env.EVERACRE_URL, { WebSocket }).play(name);
  t.after(() => session.close());
  const heard = [];
  session.on("message", (message, value) => heard.push([message, value]));
  session.on("component", (entity, component) => heard.push([entity.name, component, entity.components.get(component)]));
  session.on("owned", (id, component) => heard.push([component, session.owned.get(id).get(component)]));
  const hears = async (...want) => {
    await eventually(`${name} has heard ${want.length} things`, () => heard.length >= want.length);
    assert.deepEqual(heard.splice(0), want);
  };
  await hears(["purse", 10], ["welcome", name]);
  return { session, hears };
}

test("components and messages", async (t) => {
  const buyer = await join(t, "Zoë");
  const other = await join(t, "Other");
  const hat = "🎩".repeat(5000); // many packets long

  buyer.session.send("buy", hat);
  await buyer.hears(["Zoë", "hat", hat], ["purse", 7]);
  await other.hears(["Zoë", "hat", hat]);
  assert.deepEqual([...other.session.owned.keys()], [other.session.id]);

  buyer.session.send("buy", "");
  await other.hears(["Zoë", "hat", undefined]);
  assert.throws(() => buyer.session.send("buy", hat.repeat(4)), /the limit is 65536/);
});
