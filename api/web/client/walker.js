/** @import { Point, Rect, Session } from "../sdk/everacre.js" */

/** In tiles a second. */
const WALK_SPEED = 5;
/** How many tiles from a click on a wall a free place is looked for. */
const CLICK_REACH = 2;
/** Long enough to cover the half tile to a wall, at a slow walk too. */
const PUSH_MS = 600;
/** A walk that ends further than this from its goal, in tiles, was cut short. */
const ARRIVED = 0.1;

const STILL = { x: 0, y: 0 };

/** @type {(a: Point, b: Point) => number} */
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/**
 * Moves the player. A walk to a map's edge or to a wall ends with a push against
 * it, since that is what takes a player to the next map, or through a door in the wall.
 */
export class Walker {
  /** @type {Point | null} where a click is taking the player */
  goal = null;
  /** @type {Point | null} the way to push on arrival */
  #push = null;
  #pushUntil = Infinity;
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    session.on("correction", (cause) => cause === "placed" && this.#stop());
  }

  /** @param {Point} direction among the tiles, of length 1 at most */
  steer({ x, y }) {
    this.goal = null;
    this.#pushUntil = Infinity;
    this.#session.steer({ x: x * WALK_SPEED, y: y * WALK_SPEED });
  }

  /** @param {Point} aim among the tiles, perhaps in a wall or outside the map */
  walkTo(aim) {
    const { map } = this.#session;
    if (!map.layout) return;
    const { bounds } = map.layout;
    const inside = {
      x: Math.min(Math.max(aim.x, bounds.x + 0.5), bounds.x + bounds.width - 0.5),
      y: Math.min(Math.max(aim.y, bounds.y + 0.5), bounds.y + bounds.height - 0.5),
    };
    const goal = this.#freePlaceNear(inside);
    this.#stop();
    if (!goal || !this.#session.walkTo(goal, WALK_SPEED)) return;
    this.goal = goal;
    const inWall = this.#session.blocked(inside, 0);
    this.#push = inWall ? this.#towardWall(goal, inside) : overEdge(bounds, goal, aim);
  }

  /**
   * Call it in each frame.
   * @param {number} now
   */
  update(now) {
    if (now > this.#pushUntil) this.#stop();
    const { goal } = this;
    if (!goal || this.#session.walking) return;
    this.goal = null;
    if (!this.#push || distance(this.#session.me(now).position, goal) > ARRIVED) return;
    this.steer(this.#push);
    this.#pushUntil = now + PUSH_MS;
  }

  /**
   * The nearest middle of a tile at which the player can stand, or of a quarter if the map has those.
   * @param {Point} aim
   * @returns {Point | undefined}
   */
  #freePlaceNear(aim) {
    const step = 1 / (this.#session.map.collision?.precision ?? 1);
    const free = [];
    for (let y = Math.floor(aim.y) - CLICK_REACH; y <= aim.y + CLICK_REACH; y += step) {
      for (let x = Math.floor(aim.x) - CLICK_REACH; x <= aim.x + CLICK_REACH; x += step) {
        const middle = { x: x + step / 2, y: y + step / 2 };
        if (!this.#session.blocked(middle)) free.push(middle);
      }
    }
    return free.sort((a, b) => distance(a, aim) - distance(b, aim))[0];
  }

  /** Ends a click's walk. Keys that are held go on steering. */
  #stop() {
    if (this.#pushUntil !== Infinity) this.steer(STILL);
    this.goal = null;
  }

  /**
   * @param {Point} goal
   * @param {Point} wall
   */
  #towardWall(goal, wall) {
    const dx = wall.x - goal.x;
    const dy = wall.y - goal.y;
    const way = Math.abs(dx) > Math.abs(dy) ? { x: Math.sign(dx), y: 0 } : { x: 0, y: Math.sign(dy) };
    return this.#session.blocked({ x: goal.x + way.x / 2, y: goal.y + way.y / 2 }) ? way : null;
  }
}

/**
 * The way out of the map from one of its outermost tiles. In a corner, the aim decides.
 * @param {Rect} bounds
 * @param {Point} goal
 * @param {Point} aim
 * @returns {Point | null}
 */
function overEdge({ x, y, width, height }, goal, aim) {
  const edges = [
    { way: { x: -1, y: 0 }, gap: (/** @type {Point} */ p) => p.x - x },
    { way: { x: 1, y: 0 }, gap: (/** @type {Point} */ p) => x + width - p.x },
    { way: { x: 0, y: -1 }, gap: (/** @type {Point} */ p) => p.y - y },
    { way: { x: 0, y: 1 }, gap: (/** @type {Point} */ p) => y + height - p.y },
  ];
  const [nearest] = edges.filter(({ gap }) => gap(goal) < 1).sort((a, b) => a.gap(aim) - b.gap(aim));
  return nearest?.way ?? null;
}
