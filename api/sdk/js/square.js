// A body's square is the fewest tiles by tiles that hold it, named by the top left one. Wherever a body fits, it can go
// straight to the middle of a free square. So a search over squares finds every gap that it can pass.

/** @import { Body } from "./body.js" */
/** @import { Vec } from "./vec.js" */
import { UNIT, UNIT_SHIFT, vec } from "./vec.js";

/** @type {(body: Body) => number} the tiles along a square's side */
export const side = (body) => Math.max(Math.ceil(((body.size >> 1) * 2) / UNIT), 1);

/** @type {(body: Body) => number} how far from a square's middle the body stays inside it */
export const slack = (body) => (side(body) * UNIT) / 2 - (body.size >> 1);

/** @type {(body: Body, x: number, y: number, z: number) => Vec} */
export const middleOf = (body, x, y, z) => vec(x * UNIT + (side(body) * UNIT) / 2, y * UNIT + (side(body) * UNIT) / 2, z);

/** @type {(body: Body, at: Vec) => {x: number, y: number}} the square whose middle is nearest */
export function squareAt(body, at) {
  const offset = ((side(body) - 1) * UNIT) / 2;
  return { x: (at.x - offset) >> UNIT_SHIFT, y: (at.y - offset) >> UNIT_SHIFT };
}
