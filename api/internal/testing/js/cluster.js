// The node at EVERACRE_URL is killed, and EVERACRE_OTHER lives: see TestAPagePlaysOnWithoutTheNodeThatServedIt.

import assert from "node:assert/strict";
import test from "node:test";
import { launch, openGuest, playerOf, until } from "./browser.js";
import { confirm, openConsoleAt, press, shows } from "./console.js";
import { eventually, Server } from "./server.js";

const other = { url: process.env.EVERACRE_OTHER };
const admin = (...call) => Server.prototype.admin.call(other, ...call);

test("a page outlives its node, and the console shows what happened", async (t) => {
  const browser = await launch();
  t.after(() => browser.close());
  const page = await openGuest(t, browser, process.env.EVERACRE_URL);
  const { id } = await playerOf(page);
  await page.evaluate(() => window.everacre.session.on("state", (state) => (window.isBack = state === "connected")));

  console.log("now");
  await until(page, "the player is back", () => window.isBack);
  const before = await admin("GET", `/v1/admin/entities/${id}`);
  await page.keyboard.down("ArrowRight");
  await eventually("the server sees the player walk", async () => (await admin("GET", `/v1/admin/entities/${id}`)).x > before.x);
  await page.keyboard.up("ArrowRight");
  await admin("PATCH", `/v1/admin/entities/${id}`, { map: "cave", x: 5.5, y: 5.5 });
  await until(page, "another map is drawn", () => window.everacre.session.map.name === "cave" && Boolean(window.everacre.game.drawn));

  // Once it is put there, the player's shard does not move by itself while roles spread.
  await eventually("the cave is on b", () => admin("PUT", "/v1/admin/cluster/roles/cave", { node: "b" }).then(() => true, () => false));

  const operator = await openConsoleAt(t, browser, `${other.url}/console#cluster`);
  await shows(operator, "#node-list li", /^a.*Down/);
  await shows(operator, "#node-list li", /^b.*1 player .*Up/);
  await shows(operator, "#node-trouble", "1");
  await page.evaluate(() => (window.isBack = "untouched"));
  await press(operator.locator("#role-list li", { hasText: /^cave/ }), "Move");
  assert.deepEqual(await operator.locator("dialog option").allTextContents(), ["c"]);
  await confirm(operator, "Move");
  await shows(operator, "#role-list li", /^cave.*On c, put there/);
  await shows(operator, "#node-list li", /^c.*1 player /);
  assert.equal(await page.evaluate(() => window.isBack), "untouched");
  if (process.env.SCREENSHOT) await operator.screenshot({ path: process.env.SCREENSHOT });
  console.log("done");
});
