// A body's square is the fewest cells by cells that hold it, named by the top left one. Wherever a body fits, it can go
// straight to the middle of a free square. So a search over squares finds every gap that it can pass.

/** @import { Vec } from "./vec.js" */
import { vec } from "./vec.js";

/** The squares of one body. */
export class Squares {
  #shift;
  #half;

  /**
   * @param {number} size the body's
   * @param {number} shift a cell's side in steps, as a power of two
   */
  constructor(size, shift) {
    this.#shift = shift;
    /** The cells along a square. */
    this.side = Math.max(Math.ceil(((size >> 1) * 2) / (1 << shift)), 1);
    this.#half = (this.side << shift) / 2;
    /** How far from a square's middle the body stays inside it. */
    this.slack = this.#half - (size >> 1);
  }

  /** @type {(x: number, y: number, z: number) => Vec} */
  middleOf = (x, y, z) => vec((x << this.#shift) + this.#half, (y << this.#shift) + this.#half, z);

  /** @param {Vec} position to which the square's middle is nearest */
  at(position) {
    const offset = ((this.side - 1) << this.#shift) / 2;
    return { x: (position.x - offset) >> this.#shift, y: (position.y - offset) >> this.#shift };
  }
}
