import assert from "node:assert/strict";
import test from "node:test";
import { Body } from "../../../../sdk/js/body.js";
import { findPath } from "../../../../sdk/js/findpath.js";
import { vec } from "../../../../sdk/js/vec.js";

const ROWS = ["....#....", "....#....", "....#....", "....#....", ".........", ".........", "....#...."];
const terrain = { solid: (x, y) => ROWS[y]?.[x] !== "." };

/** Where a body ends up, or null if it finds no way. */
function walk(tiles, to) {
  const body = new Body({ position: vec(384, 384, 0), size: Math.round(tiles * 256), speed: 64 });
  const route = findPath(terrain, body, to);
  while (route && !route.done) body.step(terrain, route.next(body));
  return route && body.position;
}

test("a body passes every gap that it fits", () => {
  const to = vec(1920, 384, 0);
  for (const size of [0.6, 1, 1.1, 1.9, 2]) assert.deepEqual(walk(size, to), to, `size ${size}`);
  assert.equal(walk(2.1, to), null);
});

test("a body walks as near to a wall as it fits, but not into one", () => {
  assert.deepEqual(walk(0.7, vec(9 * 256 - 77, 521, 0)), vec(9 * 256 - 89, 521, 0));
  assert.equal(walk(0.7, vec(4 * 256 + 9, 384, 0)), null);
});
