// Plays the game that is at EVERACRE_URL: see serveShards and TestTheJavaScriptSDKCrosses.

import assert from "node:assert/strict";
import { test } from "node:test";
import { WebSocket } from "ws";
import { Client } from "../../../sdk/js/everacre.js";
import { eventually } from "./server.js";

/** Enters the world, and notes all that a crossing must not cause. */
async function travel(t, name, options) {
  const session = await new Client(process.env.EVERACRE_URL, { WebSocket }).play(name, options);
  const counts = { step: 0, echo: 0, beat: 0 };
  const faults = [];
  session.on("state", (state) => state !== "closed" && faults.push(state));
  session.on("leave", ({ id }) => id === session.id && faults.push("the player left its own view"));
  let itemNews = 0;
  for (const type of ["item", "shared"]) session.on(type, () => ++itemNews > 2 && faults.push("the coin in the bag has changed"));
  session.on("message", (name, value) => {
    if (value.n !== ++counts[name]) faults.push(`${name} ${JSON.stringify(value)} came in place of ${counts[name]}`);
  });
  t.after(() => session.close());
  const until = async (what, holds) => {
    await eventually(what, () => faults.length > 0 || holds());
    assert.deepEqual(faults, []);
  };
  return { session, counts, until, step: (to) => session.send("step", { n: ++counts.step, to }) };
}

test("steering and pose go on over an edge and through a warp", async (t) => {
  const { session, until } = await travel(t, "Ada");
  session.setPose({ animation: 7 });
  session.steer({ x: 8, y: 0 });
  await until("the player walks on in the east", () => session.map.name === "east" && session.me().position.x > 2);
  session.steer({ x: 0, y: 8 });
  await until("the player walks on in the north", () => session.map.name === "north" && session.me().position.y > 4);
  assert.equal(session.me().animation, 7);
});

for (const timeline of [false, true]) {
  test(`messages come once and in order, with the timeline ${timeline ? "on" : "off"}`, async (t) => {
    const { session, counts, until, step } = await travel(t, `Bo ${timeline}`, { timeline });
    // Some are sent by a listener, in the very tick that ends a connection.
    session.on("message", (name) => name === "beat" && step());
    for (let lap = 0; lap < 20; lap++) {
      step(["east", "north", "west", "east", "west"][lap % 5]);
      for (let i = 0; i < 5; i++) step();
      const due = counts.step - 10;
      await until("the echoes come", () => counts.echo >= due);
    }
    const all = counts.step;
    await until("the last echo comes", () => counts.echo >= all && counts.beat > 0);
  });
}

test("a crossing on the first connection is no failure", async (t) => {
  const { session, counts, until, step } = await travel(t, "Hasty");
  step();
  await until("the player is in the east", () => session.map.name === "east" && counts.echo === 1);
});
