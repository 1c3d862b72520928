// Draws the folders of content/testdata/cases, and compares with where Tiled's tmxrasterizer puts their one picture.

import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import test, { after } from "node:test";
import { fileURLToPath } from "node:url";
import { launch, openPage } from "../browser.js";
import { Server } from "../server.js";

const browser = await launch();
after(() => browser.close());

/** Runs in the page. The top-left corner of what a map draws, in pixels from that of the map. */
async function cornerOfPicture(name) {
  const [{ GameMap }, { MapRenderer }] = await Promise.all([import("/sdk/everacre.js"), import("/render/map.js")]);
  const map = new GameMap(location.origin, name);
  await map.syncAll();
  const renderer = await MapRenderer.load(map.layout, (hash) => map.asset(hash));
  renderer.setZones(map.zones.values());
  const { left, top, right, bottom } = renderer.bounds;
  const [width, height] = [right - left, bottom - top];
  const ctx = new OffscreenCanvas(width, height).getContext("2d");
  renderer.draw(ctx, { x: left + width / 2, y: top + height / 2, scale: 1 });
  const first = new Uint32Array(ctx.getImageData(0, 0, width, height).data.buffer).findIndex((pixel) => pixel !== 0);
  return [first % width, Math.floor(first / width)];
}

const CORNERS = {
  "iso-alignment": { unspecified: [224, 64], bottom: [224, 64], bottomleft: [256, 64], center: [224, 96], topleft: [256, 128] },
  "rendersize-offset": { m: [56, 56] },
};

for (const [folder, want] of Object.entries(CORNERS)) {
  test(folder, async (t) => {
    const path = fileURLToPath(new URL(`../../../../../content/testdata/cases/${folder}`, import.meta.url));
    const server = await Server.startWith(t, (world) => cpSync(path, world, { recursive: true }));
    const page = await openPage(t, browser, `${server.url}/sdk/everacre.js`);
    const got = {};
    for (const map of Object.keys(want)) got[map] = await page.evaluate(cornerOfPicture, map);
    assert.deepEqual(got, want);
  });
}
