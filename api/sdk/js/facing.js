/**
 * A rotation: a quaternion's x, y, z and w, each scaled by 127. All zeros mean
 * "the way that it moves, or last moved".
 * @typedef {readonly [number, number, number, number]} Facing
 */

/** @type {Facing} */
export const FOLLOW_MOVEMENT = [0, 0, 0, 0];

/** @type {(a: Facing, b: Facing) => boolean} */
export const sameFacing = (a, b) => a[0] === b[0] && a[1] === b[1] && a[2] === b[2] && a[3] === b[3];

/**
 * The Facing nearest to a quaternion of any length.
 * @param {number} x
 * @param {number} y
 * @param {number} z
 * @param {number} w
 * @returns {Facing}
 */
export function quaternion(x, y, z, w) {
  const length = Math.sqrt(x * x + y * y + z * z + w * w);
  if (!(length > 0 && length < Infinity)) return FOLLOW_MOVEMENT;
  /** @param {number} a */
  const part = (a) => Math.floor((a / length) * 127 + 0.5);
  return [part(x), part(y), part(z), part(w)];
}

/**
 * The upright Facing at an angle in radians: 0 looks right and π/2 looks down.
 * @type {(angle: number) => Facing}
 */
export const toward = (angle) => quaternion(0, 0, Math.sin(angle / 2), Math.cos(angle / 2));

/**
 * The angle at which a Facing looks, seen from above.
 * @type {(facing: Facing) => number}
 */
export const angleOf = ([x, y, z, w]) => Math.atan2(2 * (w * z + x * y), w * w + x * x - y * y - z * z);
