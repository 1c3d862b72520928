// The client's main test, which runs in each browser. It uses only what Playwright's and Puppeteer's pages share.

import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { colorAt, inWorld, LAN_HOST, onScreen, playerOf, until } from "./browser.js";
import { eventually } from "./server.js";

/** A tile of the starter world's terrain: open water. */
export const WATER = 137;
export const isWater = ([red, , blue]) => blue > red + 60;

const textOf = (page, selector) => page.evaluate((selector) => document.querySelector(selector).textContent, selector);

export async function playThroughASave(page, server) {
  const zonesSent = () =>
    page.evaluate(() => {
      const { fetched, patched } = window.everacre.session.map.downloaded;
      return { fetched, patched };
    });
  // On such an address a browser withholds crypto.subtle.
  await page.goto(`${server.url.replace("127.0.0.1", LAN_HOST)}/?guest`);
  await inWorld(page);
  assert.equal(await page.evaluate(() => typeof crypto.subtle), "undefined");
  assert.deepEqual(await zonesSent(), { fetched: 4, patched: 0 });

  await page.mouse.click(...(await onScreen(page, 32.5, 26.5)));
  await until(page, "the player has walked", () => window.everacre.session.me().position.x === 32.5);
  await page.keyboard.press("Enter");
  await page.keyboard.type("Hello");
  await page.keyboard.press("Enter");
  await until(page, "the line is said", () => document.querySelector("#chat-lines .speech")?.textContent.endsWith("Hello"));

  assert.ok(!isWater(await colorAt(page, 29.5, 29.5)));
  server.setCell("village", "Over", 29, 29, WATER);
  await eventually("the new tile shows", async () => isWater(await colorAt(page, 29.5, 29.5)));
  assert.deepEqual(await zonesSent(), { fetched: 4, patched: 1 });
  assert.match(await textOf(page, "#notice"), /revision 2 · 1 zone changed/);

  const player = await playerOf(page);
  await page.reload();
  await inWorld(page);
  await eventually("the new tile shows again", async () => isWater(await colorAt(page, 29.5, 29.5)));
  assert.deepEqual(await playerOf(page), player);

  // A repainted tileset changes no zone.
  copyFileSync(join(server.world, "tilesets/buildings.png"), join(server.world, "tilesets/terrain.png"));
  await eventually("the new art shows", async () => !isWater(await colorAt(page, 29.5, 29.5)));
  assert.deepEqual(await zonesSent(), { fetched: 0, patched: 0 });
}
