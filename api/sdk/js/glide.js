/** @import { Push } from "./ops.js" */
/** @import { Sample } from "./track.js" */
/** @import { Point3 } from "./vec.js" */
import { TICK_MS, UNIT } from "./vec.js";

// A glide moves at SLOWEST tiles a second at least, and gains on a player who walks
// on by GAIN. It gives up PATIENCE ticks after the push.
const SLOWEST = 2;
const GAIN = 1.25;
const PATIENCE = 20;

/** @type {(p: Required<Point3>) => number} */
const length = ({ x, y, z }) => Math.hypot(x, y, z);

/**
 * Draws a player who is pushed. The push began before its client heard of it, so
 * the body jumps, and what is drawn follows that at the push's speed.
 */
export class Glide {
  done = false;
  #speed;
  #end;
  #at;
  #since;

  /**
   * @param {number} now
   * @param {Required<Point3>} from where the player is drawn
   * @param {Push} push
   */
  constructor(now, from, push) {
    this.#speed = Math.max((length(push.velocity) / UNIT) * (1000 / TICK_MS), SLOWEST);
    this.#end = push.tick + push.ticks;
    this.#at = from;
    this.#since = now;
  }

  /**
   * Where to draw a player whose body is at a sample.
   * @param {number} now
   * @param {number} tick
   * @param {Sample} body
   */
  follow(now, tick, { position, velocity }) {
    const over = tick >= this.#end;
    const speed = over ? Math.max(this.#speed, GAIN * length(velocity)) : this.#speed;
    const reach = (speed * Math.max(now - this.#since, 0)) / 1000;
    const { x, y, z } = this.#at;
    const gap = { x: position.x - x, y: position.y - y, z: position.z - z };
    this.#since = Math.max(this.#since, now);
    if (length(gap) <= reach || tick > this.#end + PATIENCE) {
      this.#at = position;
      this.done = over;
    } else {
      const part = reach / length(gap);
      this.#at = { x: x + gap.x * part, y: y + gap.y * part, z: z + gap.z * part };
    }
    return { ...this.#at };
  }
}
