/** @import { Entity, Point, Session } from "../sdk/everacre.js" */
/** @import { Walker } from "./walker.js" */

/** How far an entity may move from where the player is heading before a new way is found, in tiles. */
const STRAYED = 1;

/** @type {(a: Point, b: Point) => number} */
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/** A walk to within reach of a place or an entity, for someone who waits to hear how it ends. */
export class Errand {
  /** Counts those that have been started. */
  started = 0;
  /** @type {{goal: Entity | Point, reach: number, aim: Point | null, done: (arrived: boolean) => void} | null} */
  #running = null;
  #session;
  #walker;

  /**
   * @param {Session} session
   * @param {Walker} walker
   */
  constructor(session, walker) {
    this.#session = session;
    this.#walker = walker;
    session.on("map", () => this.end(false));
  }

  /**
   * @param {Entity | Point} goal
   * @param {number} reach in tiles
   * @param {(arrived: boolean) => void} done
   */
  start(goal, reach, done) {
    if (!("id" in goal) && !Number.isFinite(goal.x + goal.y)) throw new TypeError("a walk's goal is an entity, or has x and y");
    this.end(false);
    this.started++;
    this.#running = { goal, reach, aim: null, done };
  }

  /** @param {boolean} arrived */
  end(arrived) {
    const running = this.#running;
    this.#running = null;
    running?.done(arrived);
  }

  /**
   * Call it in each frame.
   * @param {number} now
   */
  update(now) {
    if (!this.#running) return;
    const { goal, reach, aim } = this.#running;
    const entity = "id" in goal ? this.#session.entities.get(goal.id) : null;
    const place = entity ? this.#session.sample(entity, now).position : "id" in goal ? null : goal;
    const arrived = place !== null && distance(this.#session.me(now).position, place) <= reach;
    if (arrived || !place) {
      if (this.#walker.goal) this.#walker.steer({ x: 0, y: 0 });
      this.end(arrived);
    } else if (!aim || distance(aim, place) > STRAYED) {
      this.#running.aim = { x: place.x, y: place.y };
      this.#walker.walkTo(place);
    } else if (!this.#walker.goal) {
      this.end(false);
    }
  }
}
