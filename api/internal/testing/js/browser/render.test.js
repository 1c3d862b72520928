import assert from "node:assert/strict";
import test from "node:test";
import { launch, openPage } from "../browser.js";
import { Server } from "../server.js";

/**
 * Runs in the page. Draws a map of 2×2 px cells in zones of 4, and returns the
 * picture as rows of letters. The tiles of tileset 1 are 0: "rg/by", 1: red,
 * 2: blue, and 3: red and blue in turn. Tileset 2 has one green tile, 2×6 px.
 */
async function picture({ layers, layout, objects = [], decals = [], time = 0, actorAt, size = [4, 4], camera, thenLayers }) {
  const { MapRenderer } = await import("/render/map.js");
  const colors = { r: [255, 0, 0, 255], g: [0, 255, 0, 255], b: [0, 0, 255, 255], y: [255, 255, 0, 255], m: [128, 0, 127, 255], w: [255, 255, 255, 255] };
  const png = (...rows) => {
    const canvas = new OffscreenCanvas(rows[0].length, rows.length);
    const data = Uint8ClampedArray.from([...rows.join("")].flatMap((letter) => colors[letter]));
    canvas.getContext("2d").putImageData(new ImageData(data, canvas.width), 0, 0);
    return canvas.convertToBlob();
  };
  const animation = [1, 2].map((index) => ({ index, ms: 100 }));
  const json = (value) => new Blob([JSON.stringify({ tile_width: 2, tile_height: 2, columns: 3, ...value })]);
  const assets = {
    small: json({ image: { asset: "small.png" }, tiles: [{ index: 3, animation }] }),
    tall: json({ image: { asset: "tall.png" }, tile_height: 6 }),
    "small.png": png("rgrrbb", "byrrbb"),
    "tall.png": png(...Array(6).fill("gg")),
  };
  const renderer = await MapRenderer.load(
    {
      zone_size: 4,
      bounds: { x: 0, y: 0, width: 8, height: 8 },
      tile_width: 2,
      tile_height: 2,
      orientation: "orthogonal",
      layers: layers.map((layer, id) => ({ id, kind: "tiles", opacity: 1, ...layer })),
      tilesets: ["small", "tall"].map((asset, i) => ({ id: i + 1, asset })),
      ...layout,
    },
    async (hash) => assets[hash],
  );
  const zonesOf = (from) =>
    Array.from({ length: 9 }, (_, i) => {
      const [x, y] = [(i % 3) - 1, Math.floor(i / 3) - 1];
      const cell = (layer, at) => layer.cells?.[`${x * 4 + (at % 4)},${y * 4 + (at >> 2)}`] ?? layer.fill ?? null;
      const planes = from.map((layer, id) => ({ layer: id, cells: Array.from({ length: 16 }, (_, at) => cell(layer, at)) }));
      return { x, y, size: 4, planes, decals: i === 4 ? decals : [], objects: i === 4 ? objects : [] };
    });

  const [width, height] = size;
  const ctx = Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");
  const paint = () => Object.assign(ctx, { fillStyle: "#fff" }).fillRect(0, 0, 1, height);
  const draw = (at) => renderer.draw(ctx, camera ?? { x: width / 2, y: height / 2, scale: 1 }, { time: at, actors: actorAt ? [{ depth: actorAt, paint }] : [] });
  // The first frame fills the cache, which the second must not trust too far.
  renderer.setZones(zonesOf(layers));
  draw(0);
  if (thenLayers) renderer.setZones(zonesOf(thenLayers));
  draw(time);

  const { data } = ctx.getImageData(0, 0, width, height);
  const letter = (at) => Object.keys(colors).find((name) => colors[name].every((value, i) => Math.abs(data[4 * at + i] - value) <= 2));
  return Array.from({ length: height }, (_, y) => Array.from({ length: width }, (_, x) => letter(y * width + x) ?? ".").join("")).join("/");
}

const tile = (index, flip = 0) => ({ tileset: 1, index, flip });
const [MOTLEY, RED, BLUE, BLINKING, TALL] = [tile(0), tile(1), tile(2), tile(3), { tileset: 2, index: 0 }];
const corner = (of, more) => ({ cells: { "0,0": of }, ...more });
const thing = (object, size) => ({ layers: [{ kind: "objects" }], objects: [{ id: "1", layer: 0, x: 0, y: 0, tile: MOTLEY, ...object }], size });

const CASES = {
  "no flip": [{ layers: [corner(MOTLEY)], size: [2, 2] }, "rg/by"],
  "a horizontal flip": [{ layers: [corner(tile(0, 1))], size: [2, 2] }, "gr/yb"],
  "a vertical flip": [{ layers: [corner(tile(0, 2))], size: [2, 2] }, "by/rg"],
  "a diagonal flip": [{ layers: [corner(tile(0, 4))], size: [2, 2] }, "rb/gy"],
  "a quarter turn": [{ layers: [corner(tile(0, 5))], size: [2, 2] }, "br/yg"],
  "layers in order": [{ layers: [{ fill: RED }, corner(BLUE)] }, "bbrr/bbrr/rrrr/rrrr"],
  "a hidden layer": [{ layers: [corner(RED), corner(BLUE, { hidden: true })], size: [2, 1] }, "rr"],
  opacity: [{ layers: [corner(BLUE), corner(RED, { opacity: 0.5 })], size: [2, 1] }, "mm"],
  "a tint": [{ layers: [corner(MOTLEY, { tint: "#00ffff" })], size: [2, 2] }, ".g/bg"],
  "an offset": [{ layers: [corner(RED, { offset: { x: 1, y: 2 } })] }, "..../..../.rr./.rr."],
  parallax: [{ layers: [corner(RED, { parallax: { x: 0, y: 0 } })] }, "..../..../..rr/..rr"],
  "a tall tile from the zone below": [{ layers: [{ cells: { "0,4": TALL } }], size: [1, 6] }, "././././g/g"],
  "negative cells": [{ layers: [{ cells: { "-1,-1": RED } }], camera: { x: 0, y: 0, scale: 1 } }, "rr../rr../..../...."],
  "an animation": [{ layers: [corner(BLINKING), corner(RED, { offset: { x: 1, y: 0 } })], time: 150, size: [3, 1] }, "brr"],
  "an animation that has come round": [{ layers: [corner(BLINKING)], time: 250, size: [2, 1] }, "rr"],
  "an edit": [{ layers: [corner(RED)], thenLayers: [corner(BLUE)], size: [2, 1] }, "bb"],
  "a decal": [{ layers: [corner(RED)], decals: [{ layer: 0, x: 0, y: 0, dx: 1, dy: 0, tile: BLUE, transparency: 0 }], size: [4, 1] }, "rbb."],
  "a stretched tile object": [{ layers: [{ kind: "objects" }], objects: [{ id: "1", layer: 0, x: 0, y: 1, width: 2, height: 1, tile: MOTLEY }] }, "..../..../rrgg/bbyy"],
  "a turned tile object": [{ layers: [{ kind: "objects" }], objects: [{ id: "1", layer: 0, x: 1, y: 0, width: 1, height: 1, rotation: 90, tile: MOTLEY }], size: [2, 2] }, "br/yg"],
  "a picture beyond its object": [thing({ x: 1, y: 1, width: 0.5, height: 0.5, look: { box: { x: -1, y: -2, width: 2, height: 4 } } }), ".rg./.rg./.by./.by."],
  "a picture that repeats over its object": [thing({ width: 1.5, height: 1.5, look: { fill: "repeat" } }), "rgr./byb./rgr./...."],
  "a picture in nine slices": [
    thing({ width: 3, height: 1.5, look: { crop: { x: 0, y: 0, width: 3, height: 2 }, fill: "nine_slice", borders: [1, 1, 0, 1] } }, [6, 4]),
    "rggggr/byyyyr/byyyyr/......",
  ],
  "a repeated image": [{ layers: [{ kind: "image", image: { asset: "small.png" }, repeat_x: true }], size: [8, 1] }, "rgrrbbrg"],
  "an actor between ground and foreground": [{ layers: [{ fill: RED }, corner(BLUE, { depth: "over" })], actorAt: 1 }, "bbrr/bbrr/wrrr/wrrr"],
  "an actor behind a tree": [{ layers: [{ depth: "fringe", cells: { "0,2": TALL } }], actorAt: 3, size: [2, 1] }, "gg"],
  "an actor before a tree": [{ layers: [{ depth: "fringe", cells: { "0,2": TALL } }], actorAt: 7, size: [2, 1] }, "wg"],
};

test("the renderer", async (t) => {
  const server = await Server.start(t);
  const browser = await launch();
  const page = await openPage(t, browser, `${server.url}/sdk/everacre.js`);
  t.after(() => browser.close());

  for (const [name, [scene, want]] of Object.entries(CASES)) {
    await t.test(`draws ${name}`, async () => assert.equal(await page.evaluate(picture, scene), want));
  }
  await t.test("leaves no seam at any scale", async () => {
    // The origin, in the middle, is a corner of cells, of zones and of cached squares.
    for (const depth of [undefined, "fringe"]) {
      for (const scale of [1, 1.37, 2.5, 3.333, 7.1]) {
        const scene = { layers: [{ fill: tile(1, 5), depth }], size: [12, 12], camera: { x: 0.3, y: 0.7, scale } };
        assert.match(await page.evaluate(picture, scene), /^[r/]+$/, `at ${scale}`);
      }
      for (const scale of [0.3, 0.5, 0.77]) {
        const scene = { layers: [{ fill: { ...TALL, flip: 1 }, depth }], size: [4, 4], camera: { x: 0.3, y: 0.7, scale } };
        assert.match(await page.evaluate(picture, scene), /^[g/]+$/, `at ${scale}`);
      }
    }
  });
});
