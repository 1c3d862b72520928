// A block says what blocks in one tile. From its low end it holds 8 bits for the classes that fill the tile, 8 for those
// that fill a part of it, and 16 for that part: the tile cut 4 by 4, in rows. Two are joined with |, and 0 is free.

/**
 * How to read a map's blocks. The class "wall" is bit 0, and `classes` are the next.
 * @typedef {object} Collision
 * @property {number} [precision] 4 if shapes are followed to a quarter of a tile
 * @property {string[]} [classes]
 * @property {number} [walkable] the classes that an ordinary body passes
 */

export const WALL = 1;

/** What lies beyond a map. It stops a body that passes every class too. */
export const OUTSIDE = -1;

/** @type {(block: number) => number} the classes that are anywhere in a tile */
export const classesIn = (block) => (block | (block >> 8)) & 0xff;

/** @type {(block: number, collision: Collision | undefined) => boolean} whether any of a tile stops an ordinary body */
export const stops = (block, collision) => (classesIn(block) & ~(collision?.walkable ?? 0)) !== 0;

/** @type {(block: number, x: number, y: number) => number} those in one quarter; only the low two bits of x and y count */
export const classesAt = (block, x, y) => ((block >> (16 + (y & 3) * 4 + (x & 3))) & 1 ? classesIn(block) : block & 0xff);

/**
 * @param {number} classes
 * @param {number} quarters those that the classes fill
 */
export function partBlock(classes, quarters) {
  if (quarters === 0xffff) return classes;
  return quarters === 0 ? 0 : (classes << 8) | (quarters << 16);
}
