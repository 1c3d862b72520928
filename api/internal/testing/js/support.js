import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

/** Reads a file of api/sdk/vectors. */
export const readVectors = (name) => JSON.parse(readFileSync(new URL(`../../../sdk/vectors/${name}`, import.meta.url)));

/** Returns a seeded function that gives whole numbers below its argument. */
export function random(seed) {
  return (below) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * below);
  };
}

export const fromHex = (text) => Uint8Array.from(Buffer.from(text, "hex"));

/** The vectors write a Vec as [x, y, z]. */
export const toVec = ([x, y, z]) => ({ x, y, z });

export const toLeg = (leg) => ({ ...leg, from: toVec(leg.from), velocity: toVec(leg.velocity) });

export function toTerrain({ bounds, walls, collision, blocks }) {
  const holds = ([left, top, width, height], x, y) => x >= left && y >= top && x < left + width && y < top + height;
  if (blocks) {
    const within = (x, y) => blocks.reduce((all, at) => (at[0] === x && at[1] === y ? all | at[2] : all), 0);
    return { collision, block: (x, y) => (holds(bounds, x, y) ? within(x, y) : -1) };
  }
  return { solid: (x, y) => !holds(bounds, x, y) || walls.some((wall) => holds(wall, x, y)) };
}

export const sampleJSON = ({ position, velocity, facing, animation }) => ({
  position: Object.values(position),
  velocity: Object.values(velocity),
  facing,
  animation,
});

/** Is deepEqual, but for fractions, whose last bits differ where Go fuses a multiplication and an addition. */
export function assertClose(got, want, where) {
  if (typeof want === "number" && !(Number.isInteger(want) && Number.isInteger(got))) {
    assert.ok(Math.abs(got - want) < 1e-3, `${where} is ${got}; want ${want}`);
  } else if (want !== null && typeof want === "object") {
    assert.deepEqual(Object.keys(got ?? {}).sort(), Object.keys(want).sort(), where);
    for (const key of Object.keys(want)) assertClose(got[key], want[key], `${where}.${key}`);
  } else {
    assert.ok(got === want, `${where} is ${got}; want ${want}`);
  }
}
