// Plays narrowDoor of the Go test in the stock page, by clicks.

import assert from "node:assert/strict";
import test, { after } from "node:test";
import { inWorld, launch, openPage, until } from "./browser.js";

const browser = await launch();
after(() => browser.close());

/** Runs in the page. Whether the overlay's marks of collision cover some pixels of the map. */
async function tinted(pixels) {
  const [{ markCollision }, { projectionOf }] = await Promise.all([import("/render/marks.js"), import("/render/projection.js")]);
  const { session } = window.everacre;
  const ctx = new OffscreenCanvas(96, 80).getContext("2d");
  markCollision(ctx, { scale: 1, x: 0, y: 0 }, projectionOf(session.map.layout), session.map.zones.values(), session.entityBlocks());
  return pixels.map(([x, y]) => ctx.getImageData(x, y, 1, 1).data[3] > 0);
}

test("a player stops at a shut door, and clicks its way between the jambs, with no correction", async (t) => {
  const page = await openPage(t, browser, `${process.env.EVERACRE_URL}/?guest`, { viewport: { width: 400, height: 300 } });
  await inWorld(page);
  await page.evaluate(async () => {
    window.Walker = (await import("/client/walker.js")).Walker;
    window.disagreed = 0;
    window.everacre.session.on("correction", (cause) => (window.disagreed += cause === "disagreed"));
    window.everacre.session.send("door", true);
  });
  await until(page, "the door is seen", () => window.everacre.session.entityBlocks().length > 0);
  await page.evaluate(() => window.everacre.session.steer({ x: 0, y: -5 }));
  await until(page, "she stands at the door", () => window.everacre.session.me().position.y === 2.5 + 77 / 256);

  assert.deepEqual(await page.evaluate(tinted, [33, 40, 56, 62].map((x) => [x, 24])), [true, false, false, true]);
  assert.deepEqual(await page.evaluate(tinted, [36, 44].map((y) => [48, y])), [true, false]);

  await page.evaluate(() => window.everacre.session.steer({ x: 0, y: 0 }));
  await page.waitForTimeout(500); // the server plays her last push against the door some ticks after she does
  await page.evaluate(() => window.everacre.session.send("door", false));
  await until(page, "the door is gone", () => window.everacre.session.entityBlocks().length === 0);
  await page.evaluate(() => new window.Walker(window.everacre.session).walkTo({ x: 3, y: 0.5 }));
  await until(page, "she has passed between the jambs", () => {
    const { session } = window.everacre;
    return !session.walking && session.me().position.y < 0.7 && Math.abs(session.me().position.x - 3) < 0.2;
  });
  assert.equal(await page.evaluate(() => window.disagreed), 0);
});
