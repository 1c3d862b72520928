/** @import { Body, Terrain } from "./body.js" */
/** @import { Vec } from "./vec.js" */
import { classesAt, classesIn, OUTSIDE } from "./blocks.js";
import { UNIT_SHIFT } from "./vec.js";

/** UNIT_SHIFT for a quarter of a tile. */
export const QUARTER_SHIFT = UNIT_SHIFT - 2;

/** A terrain as one body meets it, in cells that are tiles or quarters. */
export class Floor {
  #terrain;
  #stops;

  /**
   * @param {Terrain} terrain
   * @param {Body} body
   */
  constructor(terrain, body) {
    this.#terrain = terrain;
    this.#stops = ~body.passes;
    /** A cell's side in steps, as a power of two. */
    this.shift = terrain.collision?.precision === 4 ? QUARTER_SHIFT : UNIT_SHIFT;
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  solid(x, y) {
    const terrain = this.#terrain;
    if (!terrain.block) return terrain.solid(x, y);
    const whole = this.shift === UNIT_SHIFT;
    const block = whole ? terrain.block(x, y) : terrain.block(x >> 2, y >> 2);
    return ((whole ? classesIn(block) : classesAt(block, x, y)) & this.#stops) !== 0 || block === OUTSIDE;
  }

  /**
   * The same for a quarter, leaving out what fills its whole tile.
   * @param {number} x
   * @param {number} y
   */
  #solidPart(x, y) {
    return (classesAt((this.#terrain.block?.(x >> 2, y >> 2) ?? 0) & ~0xff, x, y) & this.#stops) !== 0;
  }

  /**
   * Whether a box touches nothing, anywhere in the rectangle between two positions.
   * @param {number} size
   * @param {Vec} p
   * @param {Vec} q
   */
  fits(size, p, q = p) {
    const { shift } = this;
    const half = size >> 1;
    for (let y = (Math.min(p.y, q.y) - half) >> shift; y <= (Math.max(p.y, q.y) + half - 1) >> shift; y++) {
      for (let x = (Math.min(p.x, q.x) - half) >> shift; x <= (Math.max(p.x, q.x) + half - 1) >> shift; x++) {
        if (this.solid(x, y)) return false;
      }
    }
    return true;
  }

  /**
   * Moves a box along one axis by less than a tile. It looks only at the rows
   * that the leading edge enters, so a body can walk out of a new wall.
   * @param {number} half
   * @param {number} along
   * @param {number} across
   * @param {number} by
   * @param {boolean} vertical
   */
  sweep(half, along, across, by, vertical) {
    const { shift } = this;
    const edge = by > 0 ? along + half - 1 : along - half;
    for (let row = edge >> shift; row !== (edge + by) >> shift;) {
      row += Math.sign(by);
      const inOwnTile = (row << shift) >> UNIT_SHIFT === edge >> UNIT_SHIFT;
      for (let side = (across - half) >> shift; side <= (across + half - 1) >> shift; side++) {
        const x = vertical ? side : row;
        const y = vertical ? row : side;
        if (this.solid(x, y) && (!inOwnTile || this.#solidPart(x, y)))
          return by > 0 ? (row << shift) - half : ((row + 1) << shift) + half;
      }
    }
    return along + by;
  }
}
