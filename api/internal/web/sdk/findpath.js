/** @import { Terrain } from "./body.js" */
/** @import { Vec } from "./vec.js" */
import { Body } from "./body.js";
import { Route } from "./route.js";
import { add, longestAxis, scale, sub, UNIT, UNIT_SHIFT, vec } from "./vec.js";

/** The most tiles that one search looks at. */
const MAX_SEARCH = 50_000;

const DIRECTIONS = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
  [1, 1],
  [-1, 1],
  [-1, -1],
  [1, -1],
];

/** @typedef {{x: number, y: number, cost: number, estimate: number, from: Visit | null}} Visit */

/** @type {(x: number, y: number, z: number) => Vec} */
const middle = (x, y, z) => vec(x * UNIT + UNIT / 2, y * UNIT + UNIT / 2, z);

/** @type {(dx: number, dy: number) => number} */
const octile = (dx, dy) => 10 * Math.max(Math.abs(dx), Math.abs(dy)) + 4 * Math.min(Math.abs(dx), Math.abs(dy));

/**
 * @param {Terrain} terrain
 * @param {Body} body
 * @param {Vec} place
 * @returns {Route | null} a way round the walls; null if the body does not fit there, or none is found
 */
export function findPath(terrain, body, place) {
  const to = vec(place.x, place.y, body.position.z);
  if (!body.fits(terrain, to)) return null;
  if (sees(terrain, body, body.position, to)) return new Route([to]);
  const points = search(terrain, body, to);
  if (!points) return null;
  // Keep only the points at which the straight line ends.
  const waypoints = [body.position];
  points.forEach((point, i) => {
    if (i === points.length - 1 || !sees(terrain, body, waypoints[waypoints.length - 1], points[i + 1]))
      waypoints.push(point);
  });
  return new Route(waypoints.slice(1));
}

/**
 * @param {Terrain} terrain
 * @param {Body} body
 * @param {Vec} from
 * @param {Vec} to
 */
function sees(terrain, body, from, to) {
  const stride = UNIT / 8;
  const wide = new Body({ size: body.size + stride }); // covers what lies between two looks
  const way = sub(to, from);
  const looks = Math.floor(longestAxis(way) / stride) + 1;
  for (let i = 1; i < looks; i++) {
    if (!wide.fits(terrain, add(from, scale(way, i, looks)))) return false;
  }
  return true;
}

/**
 * A* over the middles of tiles, in eight directions.
 * @param {Terrain} terrain
 * @param {Body} body
 * @param {Vec} to
 */
function search(terrain, body, to) {
  /** @type {(x: number, y: number) => boolean} */
  const free = (x, y) => body.fits(terrain, middle(x, y, 0));
  /** @type {(x: number, y: number) => boolean} */
  const isGoal = (x, y) => x === to.x >> UNIT_SHIFT && y === to.y >> UNIT_SHIFT;
  /** @type {(x: number, y: number) => number} */
  const key = (x, y) => x * 2 ** 24 + y;

  /** @type {Visit} */
  const start = { x: body.position.x >> UNIT_SHIFT, y: body.position.y >> UNIT_SHIFT, cost: 0, estimate: 0, from: null };
  const best = new Map([[key(start.x, start.y), start]]);
  const open = [start];
  while (open.length > 0 && best.size < MAX_SEARCH) {
    const here = popBest(open);
    if (best.get(key(here.x, here.y)) !== here) continue;
    if (isGoal(here.x, here.y)) {
      const points = [to];
      for (let at = /** @type {Visit | null} */ (here); at; at = at.from) points.push(middle(at.x, at.y, to.z));
      return points.reverse();
    }
    for (const [dx, dy] of DIRECTIONS) {
      const x = here.x + dx;
      const y = here.y + dy;
      const cost = here.cost + octile(dx, dy);
      if ((best.get(key(x, y))?.cost ?? Infinity) <= cost) continue;
      const cutsCorner = dx !== 0 && dy !== 0 && (!free(x, here.y) || !free(here.x, y));
      if (cutsCorner || (!isGoal(x, y) && !free(x, y))) continue;
      const visit = { x, y, cost, estimate: cost + octile((to.x >> UNIT_SHIFT) - x, (to.y >> UNIT_SHIFT) - y), from: here };
      best.set(key(x, y), visit);
      push(open, visit);
    }
  }
  return null;
}

/** @type {(a: Visit, b: Visit) => boolean} */
const better = (a, b) => a.estimate < b.estimate || (a.estimate === b.estimate && a.cost > b.cost);

/**
 * @param {Visit[]} heap
 * @param {Visit} visit
 */
function push(heap, visit) {
  let at = heap.length;
  for (; at > 0 && better(visit, heap[(at - 1) >> 1]); at = (at - 1) >> 1) heap[at] = heap[(at - 1) >> 1];
  heap[at] = visit;
}

/** @param {Visit[]} heap */
function popBest(heap) {
  const top = heap[0];
  const last = /** @type {Visit} */ (heap.pop());
  let at = 0;
  for (let child = 1; child < heap.length; at = child, child = 2 * at + 1) {
    if (child + 1 < heap.length && better(heap[child + 1], heap[child])) child++;
    if (!better(heap[child], last)) break;
    heap[at] = heap[child];
  }
  if (heap.length > 0) heap[at] = last;
  return top;
}
