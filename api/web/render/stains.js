// Finds the parts of a picture that an edit has outdated.

/** @import { Layer, Rect, Tile, Zone } from "../sdk/content.js" */
/** @import { Box } from "./projection.js" */

/** @typedef {Box & {layer?: number}} Stain pixels that may look different, on one layer or on all */

/** @typedef {Rect & {layer: number, tiles?: (Tile | null)[]}} Change cells, and all that they showed and show, if that is known */

/** With more changes than this in a zone, one stain for all of it is cheaper to look through. */
const MAX_CHANGES = 64;

/** @type {(stain: Stain, layers: Layer[]) => boolean} */
export const touches = (stain, layers) => stain.layer === undefined || layers.some(({ id }) => id === stain.layer);

/** @type {(a: Tile | null, b: Tile | null) => boolean} */
const sameTile = (a, b) => a === b || (a?.tileset === b?.tileset && a?.index === b?.index && a?.flip === b?.flip);

/**
 * How two states of one builders' zone differ.
 * @param {Zone} before
 * @param {Zone} after
 * @returns {Change[]}
 */
export function changesBetween(before, after) {
  const { size } = after;
  const [left, top] = [after.x * size, after.y * size];
  /** @type {Change[]} */
  const changes = [];
  for (const layer of new Set([...before.planes, ...after.planes].map((plane) => plane.layer))) {
    const [old, now] = [before, after].map(({ planes }) => planes.find((plane) => plane.layer === layer)?.cells);
    /** @type {Change[]} */
    const found = [];
    for (let i = 0; old !== now && i < size * size && found.length <= MAX_CHANGES; i++) {
      const [was, is] = [old?.[i] ?? null, now?.[i] ?? null];
      if (sameTile(was, is)) continue;
      found.push({ layer, x: left + (i % size), y: top + Math.floor(i / size), width: 1, height: 1, tiles: [was, is] });
    }
    changes.push(...(found.length > MAX_CHANGES ? [{ layer, x: left, y: top, width: size, height: size }] : found));
  }
  const [had, has] = [new Set(before.decals), new Set(after.decals)];
  for (const decal of new Set([...had, ...has])) {
    if (had.has(decal) !== has.has(decal))
      changes.push({ layer: decal.layer, x: left + decal.x, y: top + decal.y, width: 1, height: 1 });
  }
  return changes;
}
