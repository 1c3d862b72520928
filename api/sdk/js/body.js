/** @import { Collision } from "./blocks.js" */
/** @import { Vec } from "./vec.js" */
import { Floor } from "./floor.js";
import { bounded, FINE, fineLength, isZero, limit, MAX_SPEED, scale, sub, UNIT, vec, ZERO } from "./vec.js";

/**
 * Says which tiles block movement. It is solid outside its map. With `block`, it knows classes and parts of tiles.
 * @typedef {{solid(x: number, y: number): boolean, block?(x: number, y: number): number, collision?: Collision}} Terrain
 */

/** How far a body may get ahead of its speed, in 1/FINE steps. */
const BURST = (UNIT / 2) * FINE;

/** The longest move that is made along one axis and then the other. */
const SWEEP_PART = UNIT / 2;

/** A box on the ground plan, and the limits on its movement. */
export class Body {
  /** @param {Partial<Pick<Body, "position" | "size" | "speed" | "minZ" | "maxZ" | "spent" | "passes">>} from */
  constructor({ position = ZERO, size = 0, speed = 0, minZ = 0, maxZ = 0, spent = 0, passes = 0 }) {
    /** @type {Vec} of its centre */
    this.position = position;
    /** @type {number} */
    this.size = size;
    /** @type {number} the most steps in a tick, on average */
    this.speed = speed;
    /** @type {number} */
    this.minZ = minZ;
    /** @type {number} */
    this.maxZ = maxZ;
    /** @type {number} how far it is ahead of its speed, in 1/FINE steps */
    this.spent = spent;
    /** @type {number} the collision classes that do not stop it */
    this.passes = passes;
  }

  /**
   * Moves for one tick, as far as the speed and the walls allow, sliding along
   * what it hits.
   * @param {Terrain} terrain
   * @param {Vec} velocity
   * @returns {Vec} how it did move
   */
  step(terrain, velocity) {
    if (isZero(velocity) || this.speed === 0) {
      this.rest(1);
      return ZERO;
    }
    let v = bounded(velocity);
    if (this.spent + fineLength(v) - this.speed * FINE > BURST) v = limit(v, this.speed);
    this.spent = Math.max(this.spent + fineLength(v) - this.speed * FINE, 0);

    const from = this.position;
    const floor = new Floor(terrain, this);
    let { x, y, z } = from;
    const parts = Math.ceil(Math.max(Math.abs(v.x), Math.abs(v.y)) / SWEEP_PART);
    for (let i = 1, done = ZERO; i <= parts; i++) {
      const next = scale(v, i, parts);
      x = floor.sweep(this.size >> 1, x, y, next.x - done.x, false);
      y = floor.sweep(this.size >> 1, y, x, next.y - done.y, true);
      done = next;
    }
    if (v.z !== 0) z = Math.min(Math.max(z + v.z, this.minZ), this.maxZ);
    this.position = vec(x, y, z);
    return sub(this.position, from);
  }

  /**
   * The step of a tick that a push covers, which walls hold and the speed does not.
   * @param {Terrain} terrain
   * @param {Vec} velocity
   */
  shove(terrain, velocity) {
    const unbound = new Body({ ...this, speed: MAX_SPEED, spent: 0 });
    const moved = unbound.step(terrain, velocity);
    this.position = unbound.position;
    this.rest(1);
    return moved;
  }

  /** @param {number} ticks with no velocity */
  rest(ticks) {
    this.spent = Math.max(this.spent - Math.min(ticks, UNIT) * this.speed * FINE, 0);
  }

  /**
   * Whether the body would touch no wall at a position.
   * @param {Terrain} terrain
   * @param {Vec} at
   */
  fits(terrain, at) {
    return new Floor(terrain, this).fits(this.size, at);
  }
}
