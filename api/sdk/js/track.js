/** @import { Facing } from "./facing.js" */
/** @import { Point3, Vec } from "./vec.js" */
import { FOLLOW_MOVEMENT, sameFacing, toward } from "./facing.js";
import { TICK_MS, tickAt, UNIT, vec, ZERO } from "./vec.js";

/**
 * From its tick on, until the next leg, an entity moves from `from` at `velocity`.
 * @typedef {{tick: number, from: Vec, velocity: Vec, facing: Facing, animation: number}} Leg
 */

/**
 * An entity at one moment.
 * @typedef {object} Sample
 * @property {Required<Point3>} position in tiles
 * @property {Required<Point3>} velocity in tiles a second
 * @property {Facing} facing never all zeros
 * @property {number} animation means what the game says it does
 */

const PER_SECOND = 1000 / TICK_MS / UNIT;

/**
 * Where a leg has got to at a tick.
 * @param {Leg} leg
 * @param {number} tick
 */
export function legAt({ from, velocity, tick: start }, tick) {
  const n = tick - start;
  return vec(from.x + velocity.x * n, from.y + velocity.y * n, from.z + velocity.z * n);
}

/** An entity's recent movement, from which any moment can be played. */
export class Track {
  /** @type {Leg[]} by rising tick */
  legs = [];
  /** The last velocity over the ground before `legs`, which gives an entity at rest its facing. */
  heading = ZERO;
  /** @type {Leg | null} a leg plays for many frames, and its facing is worked out once */
  #played = null;
  #facing = FOLLOW_MOVEMENT;

  /** @param {Leg} leg takes the place of any that begin as late */
  add(leg) {
    while (this.legs.length > 0 && this.last.tick >= leg.tick) this.legs.pop();
    this.legs.push(leg);
  }

  get last() {
    return this.legs[this.legs.length - 1];
  }

  /** @param {number} tick legs that ended by then are dropped */
  forget(tick) {
    const ended = this.#index(tick);
    if (ended === 0) return;
    this.heading = this.#heading(ended - 1);
    this.legs.splice(0, ended);
  }

  /** @param {number} tick before the first leg, an entity stands at that leg's start */
  at(tick) {
    const leg = this.legs[this.#index(tick)];
    return legAt(leg, Math.max(tick, leg.tick));
  }

  /**
   * @param {number} millis of the server's clock
   * @returns {Sample}
   */
  play(millis) {
    const tick = tickAt(millis);
    const i = this.#index(tick);
    const leg = this.legs[i];
    const at = legAt(leg, Math.max(tick, leg.tick));
    const v = tick >= leg.tick ? leg.velocity : ZERO;
    const part = (millis - tick * TICK_MS) / TICK_MS;
    if (leg !== this.#played) {
      const { x, y } = this.#heading(i);
      const follows = sameFacing(leg.facing, FOLLOW_MOVEMENT);
      this.#facing = follows ? toward(x === 0 && y === 0 ? Math.PI / 2 : Math.atan2(y, x)) : leg.facing;
      this.#played = leg;
    }
    return {
      position: { x: (at.x + v.x * part) / UNIT, y: (at.y + v.y * part) / UNIT, z: (at.z + v.z * part) / UNIT },
      velocity: { x: v.x * PER_SECOND, y: v.y * PER_SECOND, z: v.z * PER_SECOND },
      facing: this.#facing,
      animation: leg.animation,
    };
  }

  /** @param {number} tick */
  #index(tick) {
    let i = this.legs.length - 1;
    while (i > 0 && this.legs[i].tick > tick) i--;
    return i;
  }

  /** @param {number} i */
  #heading(i) {
    for (; i >= 0; i--) {
      const { x, y } = this.legs[i].velocity;
      if (x !== 0 || y !== 0) return vec(x, y, 0);
    }
    return this.heading;
  }
}
