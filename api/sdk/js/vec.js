// The integers in which movement is reckoned. No product exceeds 2^53, so the
// results are the same as the server's, to the bit.

/**
 * A position in steps of 1/256 tile, or a velocity in steps a tick. A Vec is
 * never changed once made.
 * @typedef {{readonly x: number, readonly y: number, readonly z: number}} Vec
 */

/**
 * A position in tiles, or a velocity in tiles a second. Z is height.
 * @typedef {{x: number, y: number, z?: number}} Point3
 */

export const UNIT_SHIFT = 8;
export const UNIT = 1 << UNIT_SHIFT;
export const TICK_MS = 50;
export const MAX_SPEED = 2 ** 15 - 1;
export const MAX_COORDINATE = 2 ** 29;

/** The parts of a step in which lengths are measured. */
export const FINE = 256;

/**
 * Cuts each axis to 32 bits, toward zero.
 * @type {(x: number, y: number, z: number) => Vec}
 */
export const vec = (x, y, z) => ({ x: x | 0, y: y | 0, z: z | 0 });

export const ZERO = vec(0, 0, 0);

/** @type {(v: Vec, u: Vec) => Vec} */
export const add = (v, u) => vec(v.x + u.x, v.y + u.y, v.z + u.z);

/** @type {(v: Vec, u: Vec) => Vec} */
export const sub = (v, u) => vec(v.x - u.x, v.y - u.y, v.z - u.z);

/** @type {(v: Vec, u: Vec) => boolean} */
export const equal = (v, u) => v.x === u.x && v.y === u.y && v.z === u.z;

/** @type {(v: Vec) => boolean} */
export const isZero = (v) => equal(v, ZERO);

/** @type {(v: Vec, numerator: number, denominator: number) => Vec} */
export const scale = (v, numerator, denominator) =>
  vec((v.x * numerator) / denominator, (v.y * numerator) / denominator, (v.z * numerator) / denominator);

/**
 * Divides, rounding halves away from zero.
 * @param {Vec} v
 * @param {number} n
 */
export function over(v, n) {
  /** @param {number} a */
  const round = (a) => (a < 0 ? a - (n >> 1) : a + (n >> 1)) / n;
  return vec(round(v.x), round(v.y), round(v.z));
}

/** @type {(v: Vec) => number} */
export const longestAxis = (v) => Math.max(Math.abs(v.x), Math.abs(v.y), Math.abs(v.z));

/** @type {(v: Vec) => number} */
export const square = (v) => v.x * v.x + v.y * v.y + v.z * v.z;

/**
 * Shortens a velocity until no axis exceeds MAX_SPEED.
 * @type {(v: Vec) => Vec}
 */
export const bounded = (v) => (longestAxis(v) > MAX_SPEED ? scale(v, MAX_SPEED, longestAxis(v)) : v);

/** @type {(v: Vec, u: Vec, distance: number) => boolean} */
export const within = (v, u, distance) => square(sub(v, u)) <= distance * distance;

/**
 * The length of a bounded vector in 1/FINE steps, rounded up.
 * @param {Vec} v
 */
export function fineLength(v) {
  const n = square(v) * FINE * FINE;
  const root = Math.floor(Math.sqrt(n));
  return root * root < n ? root + 1 : root;
}

/**
 * Shortens a velocity to at most a speed, keeping its direction.
 * @param {Vec} velocity
 * @param {number} speed
 */
export function limit(velocity, speed) {
  const v = bounded(velocity);
  const length = fineLength(v);
  return length > speed * FINE ? scale(v, speed * FINE, length) : v;
}

/** @type {(tiles: number) => number} */
const steps = (tiles) => Math.min(Math.max(Math.floor(tiles * UNIT + 0.5), -MAX_COORDINATE), MAX_COORDINATE);

/**
 * The nearest position. An axis that is not a number is 0.
 * @type {(p: Point3) => Vec}
 */
export const toSteps = ({ x, y, z = 0 }) => vec(steps(x), steps(y), steps(z));

/**
 * The nearest velocity to one in tiles a second.
 * @param {Point3} p
 */
export function perTick({ x, y, z = 0 }) {
  const seconds = TICK_MS / 1000;
  return bounded(toSteps({ x: x * seconds, y: y * seconds, z: z * seconds }));
}

/** @type {(v: Vec) => Required<Point3>} */
export const toTiles = (v) => ({ x: v.x / UNIT, y: v.y / UNIT, z: v.z / UNIT });

/** @type {(millis: number) => number} */
export const tickAt = (millis) => Math.floor(millis / TICK_MS);
