/** @import { Body, Terrain } from "./body.js" */
/** @import { Vec } from "./vec.js" */
import { Floor } from "./floor.js";
import { Route } from "./route.js";
import { Squares } from "./square.js";
import { add, longestAxis, scale, sub, UNIT, UNIT_SHIFT, vec } from "./vec.js";

/** The most tiles that one search looks at. It looks at four times as many quarters. */
const MAX_SEARCH = 50_000;

/** Reaches from anywhere in one square to the middle of the next. */
const SHORT_WAY = (UNIT * 3) / 2;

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

/** @type {(dx: number, dy: number) => number} */
const octile = (dx, dy) => 10 * Math.max(Math.abs(dx), Math.abs(dy)) + 4 * Math.min(Math.abs(dx), Math.abs(dy));

/**
 * @param {Terrain} terrain
 * @param {Body} body
 * @param {Vec} place
 * @returns {Route | null} a way round the walls, to where the body covers the place; null if there is none
 */
export function findPath(terrain, body, place) {
  const floor = new Floor(terrain, body);
  const to = standOver(floor, body, vec(place.x, place.y, body.position.z));
  if (!to) return null;
  if (sees(floor, body, body.position, to)) return new Route([to]);
  const points = search(floor, body, to);
  if (!points) return null;
  // Keep only the points at which the straight line ends.
  const waypoints = [body.position];
  points.forEach((point, i) => {
    if (i === points.length - 1 || !sees(floor, body, waypoints[waypoints.length - 1], points[i + 1]))
      waypoints.push(point);
  });
  return new Route(waypoints.slice(1), floor.shift);
}

/**
 * The position nearest to a place at which the body fits and covers that place.
 * @param {Floor} floor
 * @param {Body} body
 * @param {Vec} place
 */
function standOver(floor, body, place) {
  if (floor.fits(body.size, place)) return place;
  const { side, slack, middleOf } = new Squares(body.size, floor.shift);
  /** @type {(value: number, middle: number) => number} */
  const inside = (value, middle) => Math.min(Math.max(value, middle - slack), middle + slack);
  const cellX = place.x >> floor.shift;
  const cellY = place.y >> floor.shift;
  let best = null;
  let bestSquare = Infinity;
  for (let y = cellY - side + 1; y <= cellY; y++) {
    for (let x = cellX - side + 1; x <= cellX; x++) {
      const middle = middleOf(x, y, place.z);
      const inX = inside(place.x, middle.x);
      const inY = inside(place.y, middle.y);
      for (const at of [vec(inX, place.y, place.z), vec(place.x, inY, place.z), vec(inX, inY, place.z)]) {
        const square = (at.x - place.x) ** 2 + (at.y - place.y) ** 2;
        if (square < bestSquare && floor.fits(body.size, at)) [best, bestSquare] = [at, square];
      }
    }
  }
  return best;
}

/**
 * @param {Floor} floor
 * @param {Body} body
 * @param {Vec} from
 * @param {Vec} to
 */
function sees(floor, body, from, to) {
  // A short way needs no margin, so a body can set out from a wall and end at one.
  if (longestAxis(sub(to, from)) <= SHORT_WAY && floor.fits(body.size, from, to)) return true;
  const stride = UNIT / 8;
  const wide = body.size + stride; // covers what lies between two looks
  const way = sub(to, from);
  const looks = Math.floor(longestAxis(way) / stride) + 1;
  for (let i = 1; i < looks; i++) {
    if (!floor.fits(wide, add(from, scale(way, i, looks)))) return false;
  }
  return true;
}

/**
 * A* over the middles of squares, in eight directions.
 * @param {Floor} floor
 * @param {Body} body
 * @param {Vec} to
 */
function search(floor, body, to) {
  const squares = new Squares(body.size, floor.shift);
  const { middleOf } = squares;
  /** @type {(x: number, y: number) => boolean} */
  const free = (x, y) => floor.fits(body.size, middleOf(x, y, 0));
  const goal = squares.at(to);
  /** @type {(x: number, y: number) => number} */
  const key = (x, y) => x * 2 ** 26 + y;

  /** @type {Visit} */
  const start = { ...squares.at(body.position), cost: 0, estimate: 0, from: null };
  const best = new Map([[key(start.x, start.y), start]]);
  const open = [start];
  while (open.length > 0 && best.size < MAX_SEARCH << (UNIT_SHIFT - floor.shift)) {
    const here = popBest(open);
    if (best.get(key(here.x, here.y)) !== here) continue;
    if (here.x === goal.x && here.y === goal.y) {
      const points = [to];
      for (let at = /** @type {Visit | null} */ (here); at; at = at.from) points.push(middleOf(at.x, at.y, to.z));
      return points.reverse();
    }
    for (const [dx, dy] of DIRECTIONS) {
      const x = here.x + dx;
      const y = here.y + dy;
      const cost = here.cost + octile(dx, dy);
      if ((best.get(key(x, y))?.cost ?? Infinity) <= cost) continue;
      const cutsCorner = dx !== 0 && dy !== 0 && (!free(x, here.y) || !free(here.x, y));
      if (cutsCorner || !free(x, y)) continue;
      const visit = { x, y, cost, estimate: cost + octile(goal.x - x, goal.y - y), from: here };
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
