// Run by a Go test, whose game sends a player to any instance that it describes.
import assert from "node:assert/strict";
import test from "node:test";
import { inWorld, launch, openGuest } from "./browser.js";
import { openConsoleAt, shows } from "./console.js";
import { eventually } from "./server.js";

const url = process.env.EVERACRE_URL;

/** How many colours the console's picture has. */
function colours() {
  const canvas = document.querySelector("#terrain");
  return new Set(new Uint32Array(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer)).size;
}

test("the console lists a player's instance, and draws what it copies", async (t) => {
  const browser = await launch();
  t.after(() => browser.close());
  const player = await openGuest(t, browser, url);
  const admin = await openConsoleAt(t, browser, `${url}/console`);
  const follow = async (spec) => {
    const before = await player.evaluate(() => window.everacre.session.map.instance);
    await player.evaluate((spec) => window.everacre.session.send("visit", { map: "village", ...spec }), spec);
    await player.waitForFunction((before) => window.everacre.session.map.instance !== before, before);
    await inWorld(player);
    const name = await player.evaluate(() => window.everacre.session.map.instance);
    await admin.locator("#map-list a", { hasText: name }).click();
    await shows(admin, "#map-title strong", name);
    await shows(admin, "#map-title span", "1 player");
  };

  await follow({ width: 10, height: 10 });
  await eventually("a generated one shows none of the village", async () => (await admin.evaluate(colours)) < 10);
  await follow({ key: "<b>mine</b>", saved: true });
  await eventually("a house shows the village", async () => (await admin.evaluate(colours)) > 20);
  assert.equal(await admin.locator("#map-list a", { hasText: "instance" }).count(), 1);
});
