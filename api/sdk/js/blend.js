/** @import { Point3 } from "./vec.js" */

// A jolt of up to REACH tiles is spread over DURATION milliseconds.
const DURATION = 100;
const REACH = 2;

/** Hides a jump in what is drawn, by adding a shrinking offset. */
export class Blend {
  #offset = { x: 0, y: 0, z: 0 };
  #since = -Infinity;

  /**
   * @param {number} now
   * @param {Required<Point3>} was
   * @param {Required<Point3>} is
   */
  cover(now, was, is) {
    const offset = this.apply(now, { x: was.x - is.x, y: was.y - is.y, z: was.z - is.z });
    this.#offset = offset;
    this.#since = Math.hypot(offset.x, offset.y, offset.z) > REACH ? -Infinity : now;
  }

  /**
   * @param {number} now
   * @param {Required<Point3>} position
   * @returns {Required<Point3>}
   */
  apply(now, position) {
    const part = Math.min(1 - (now - this.#since) / DURATION, 1);
    if (part <= 0) return position;
    const { x, y, z } = this.#offset;
    return { x: position.x + x * part, y: position.y + y * part, z: position.z + z * part };
  }
}
