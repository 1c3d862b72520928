/** @import { Terrain } from "./body.js" */
/** @import { Vec } from "./vec.js" */
import { Body } from "./body.js";
import { add, bounded, equal, isZero, longestAxis, over, scale, square, sub, within, ZERO } from "./vec.js";

/** How many samples a Recorder sees before it gives a velocity. */
export const LOOKAHEAD = 3;

/** How far the compacted path may be from the samples: 0.08 tile. */
const TOLERANCE = 20;

/** How many ticks ahead a new leg may aim. */
const HORIZON = 16;

/** The square of the largest bend that rounding alone puts into a straight line. */
const ROUNDING_NOISE = 8;

/**
 * Compacts a path, sampled once a tick, into few changes of velocity. Each is
 * aimed from where the body is, so rounding never adds up.
 */
export class Recorder {
  /** How many samples wait for `next`. */
  pending = 0;
  #recent;
  #velocity = ZERO;

  /** @param {Vec} start */
  constructor(start) {
    this.#recent = [start, start, start, start, start];
  }

  /** @param {Vec} sample the next tick's, while fewer than LOOKAHEAD are pending */
  add(sample) {
    this.#recent.shift();
    this.#recent.push(sample);
    this.pending++;
  }

  /**
   * @param {Terrain} terrain
   * @param {Body} body which the caller then steps by the result
   * @returns {Vec} the velocity that takes the body to the oldest pending sample
   */
  next(terrain, body) {
    const ahead = this.#recent.slice(-this.pending--);
    if (ahead.every((sample) => equal(sample, ahead[0]))) {
      this.#velocity = exactly(terrain, body, ahead[0]); // a pause is kept, in its very place
    } else if (!follows(terrain, body, this.#velocity, ahead)) {
      this.#velocity = this.#aim(terrain, body, ahead);
    }
    return this.#velocity;
  }

  /**
   * The velocity that stays near the path for longest, if it goes on bending
   * as it does now.
   * @param {Terrain} terrain
   * @param {Body} body
   * @param {Vec[]} ahead
   */
  #aim(terrain, body, ahead) {
    const path = this.#predict(ahead);
    // A body that drifted to the outside of a bend lasts longest when it cuts
    // across to the inside and comes out again.
    const drift = scale(bounded(sub(body.position, this.#recent[this.#recent.length - ahead.length - 1])), 3, 4);
    for (let n = HORIZON; n > 1; n--) {
      for (const offset of [ZERO, drift]) {
        const v = over(sub(add(path[n - 1], offset), body.position), n);
        const staysNear = path.slice(0, n).every((p, i) => within(add(body.position, scale(v, i + 1, 1)), p, TOLERANCE));
        if (staysNear && follows(terrain, body, v, ahead)) return v;
      }
    }
    return exactly(terrain, body, ahead[0]);
  }

  /** @param {Vec[]} ahead */
  #predict(ahead) {
    const [first, , middle, before, last] = this.#recent;
    let pace = ZERO; // over two ticks
    let bend = ZERO;
    if (!equal(last, before)) {
      pace = bounded(sub(last, middle));
      bend = sub(pace, bounded(sub(middle, first)));
      // A sharp turn that is already over says nothing of what comes next.
      const latest = sub(sub(last, before), sub(before, middle));
      if (square(bend) <= ROUNDING_NOISE || longestAxis(bend) > 8 * (longestAxis(latest) + 2)) bend = ZERO;
    }
    const path = [...ahead];
    for (let j = 1; path.length < HORIZON; j++) {
      path.push(add(last, over(add(scale(pace, 4 * j, 1), scale(bend, j * (j + 2), 1)), 8)));
    }
    return path;
  }
}

/**
 * The velocity that reaches a sample in one tick, or as near as the rules allow.
 * @param {Terrain} terrain
 * @param {Body} body
 * @param {Vec} sample
 */
function exactly(terrain, body, sample) {
  const v = bounded(sub(sample, body.position));
  return isZero(new Body(body).step(terrain, v)) ? ZERO : v;
}

/**
 * Whether a tick at a velocity stays near the path, meets no objection from the
 * rules, and leaves a way back onto the path.
 * @param {Terrain} terrain
 * @param {Body} body
 * @param {Vec} v
 * @param {Vec[]} ahead
 */
function follows(terrain, body, v, ahead) {
  const trial = new Body(body);
  if (!equal(trial.step(terrain, v), v) || !within(trial.position, ahead[0], TOLERANCE)) return false;
  if (ahead.length === 1) return true;
  trial.step(terrain, sub(ahead[1], trial.position));
  return equal(trial.position, ahead[1]);
}
