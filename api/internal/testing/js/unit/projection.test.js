import assert from "node:assert/strict";
import test from "node:test";
import { boxAround, cellsUnder, pixelsOf, projectionOf } from "../../../../web/render/projection.js";
import { random } from "../support.js";

const hex = { orientation: "hexagonal", tile_width: 14, tile_height: 12, hex_side: 6 };

// The anchors are those of cell (3, 1), worked out from Tiled's rules.
for (const [layout, anchor] of [
  [{ orientation: "orthogonal", tile_width: 16, tile_height: 8 }, { x: 48, y: 16 }],
  [{ orientation: "isometric", tile_width: 64, tile_height: 32 }, { x: 32, y: 96 }],
  [{ orientation: "oblique", tile_width: 16, tile_height: 16, skew_x: 4 }, { x: 56, y: 32 }],
  [{ orientation: "staggered", tile_width: 64, tile_height: 32, stagger_axis: "y", stagger_index: "odd" }, { x: 224, y: 48 }],
  [{ ...hex, stagger_axis: "y", stagger_index: "even" }, { x: 42, y: 21 }],
  [{ ...hex, stagger_axis: "x", stagger_index: "odd" }, { x: 30, y: 30 }],
]) {
  test(JSON.stringify(layout), () => {
    const projection = projectionOf(layout);
    assert.deepEqual(projection.anchor(3, 1), anchor);
    const next = random(3);
    for (let i = 0; i < 500; i++) {
      const [x, y] = [next(2000) / 100 - 10, next(2000) / 100 - 10];
      const pixel = projection.toPixel(x, y);
      const back = projection.toTile(pixel.x, pixel.y);
      assert.ok(Math.hypot(back.x - x, back.y - y) < 1e-9, `${x},${y} came back as ${back.x},${back.y}`);

      const cell = { x: Math.floor(x), y: Math.floor(y), width: 1, height: 1 };
      const under = cellsUnder(projection, boxAround([projection.outline(cell.x, cell.y)[i % 4]]));
      assert.ok(under.left <= cell.x && cell.x < under.right && under.top <= cell.y && cell.y < under.bottom);
      assert.deepEqual(pixelsOf(projection, cell), boxAround(projection.outline(cell.x, cell.y)));
    }
  });
}
