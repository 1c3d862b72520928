/** @import { Body } from "./body.js" */
/** @import { Vec } from "./vec.js" */
import { Squares } from "./square.js";
import { add, bounded, equal, FINE, fineLength, isZero, longestAxis, over, scale, sub, UNIT, UNIT_SHIFT, within, ZERO } from "./vec.js";

/** The ticks for which a velocity is kept. Aiming at every tick would make a leg of each rounding. */
const HOLD = 16;

/** A walk through waypoints. */
export class Route {
  /** The most steps in a tick, if the body may take more. */
  speedLimit = Infinity;
  #waypoints;
  #shift;
  /** The straight stretch to the first waypoint. */
  #stretch = { origin: ZERO, speed: 0, ticks: 0 };
  #tick = 0;
  #velocity = ZERO;
  /** Where the body was a tick ago. */
  #last = ZERO;

  /**
   * @param {Vec[]} waypoints
   * @param {number} shift the side of the cells that were searched, as a power of two
   */
  constructor(waypoints, shift = UNIT_SHIFT) {
    this.#shift = shift;
    this.#waypoints = waypoints;
  }

  get done() {
    return this.#waypoints.length === 0;
  }

  get goal() {
    return this.#waypoints[this.#waypoints.length - 1];
  }

  /**
   * Whether the rest of the way comes near enough to a tile for a wall there to matter.
   * @param {Body} body
   * @param {{x: number, y: number}} tile
   */
  passes(body, tile) {
    const [x, y] = [(tile.x + 0.5) * UNIT, (tile.y + 0.5) * UNIT];
    const reach = (UNIT + body.size) * Math.SQRT1_2;
    return this.#waypoints.some((to, i) => {
      const from = this.#waypoints[i - 1] ?? body.position;
      const [dx, dy] = [to.x - from.x, to.y - from.y];
      const along = Math.min(Math.max(((x - from.x) * dx + (y - from.y) * dy) / (dx * dx + dy * dy || 1), 0), 1);
      return Math.hypot(from.x + along * dx - x, from.y + along * dy - y) < reach;
    });
  }

  /**
   * The body's velocity for the coming tick. A walk that a new wall stops is over.
   * @param {Body} body
   */
  next(body) {
    const { position } = body;
    const speed = Math.min(body.speed, this.speedLimit);
    const stuck = !isZero(this.#velocity) && equal(position, this.#last);
    const nearEnough = Math.min(HOLD / 2, new Squares(body.size, this.#shift).slack); // a tight body that turns early catches on the corner
    while (!this.done && within(position, this.#waypoints[0], this.#waypoints.length > 1 ? nearEnough : 0)) {
      this.#waypoints = this.#waypoints.slice(1);
      this.#tick = this.#stretch.ticks;
    }
    if (this.done || stuck || speed === 0) {
      this.#waypoints = [];
      return ZERO;
    }
    if (this.#tick === this.#stretch.ticks || this.#stretch.speed !== speed) {
      const rest = sub(this.#waypoints[0], position);
      const length = Math.floor((fineLength(bounded(rest)) * longestAxis(rest)) / longestAxis(bounded(rest)));
      this.#stretch = { origin: position, speed, ticks: Math.ceil(length / (speed * FINE)) };
      this.#tick = 0;
    }
    if (this.#tick % HOLD === 0) {
      const { origin, ticks } = this.#stretch;
      const hold = Math.min(HOLD, ticks - this.#tick);
      const target = add(origin, scale(sub(this.#waypoints[0], origin), this.#tick + hold, ticks));
      this.#velocity = over(sub(target, position), hold);
    }
    this.#tick++;
    this.#last = position;
    return this.#velocity;
  }
}
