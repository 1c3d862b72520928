/** @import { Pilot } from "./pilot.js" */
/** @import { Point3 } from "./vec.js" */
import { LOOKAHEAD, Recorder } from "./recorder.js";
import { TICK_MS, toSteps, toTiles } from "./vec.js";

/** The wait for a position after which the player stands still. */
const PAUSE = 150;

/** How many tiles the body may trail the path before the body is drawn instead. */
const REFUSED_DISTANCE = 0.5;

/** Turns positions that come at any rate into a pilot's steps, one for each tick. */
export class Path {
  /** The rules keep the body from following. */
  refused = false;
  last;
  #lastAt;
  #recordedAt = 0;
  /** @type {Required<Point3>[]} those that the recorder has not used yet */
  #samples = [];
  #recorder;
  #pilot;

  /** @param {Pilot} pilot */
  constructor(pilot) {
    this.#pilot = pilot;
    this.#recorder = new Recorder(pilot.body.position);
    this.last = toTiles(pilot.body.position);
    this.#lastAt = pilot.tick * TICK_MS;
  }

  /**
   * @param {number} millis of the server's clock
   * @param {Required<Point3>} position
   */
  record(millis, position) {
    this.#recordedAt = millis;
    this.#extend(millis, position);
  }

  /**
   * Keeps the record going while the game gives no positions.
   * @param {number} millis
   */
  hold(millis) {
    if (millis - this.#recordedAt > PAUSE) this.#extend(millis, this.last);
  }

  finish() {
    while (this.#recorder.pending > 0) this.#step();
  }

  /**
   * @param {number} millis
   * @param {Required<Point3>} position
   */
  #extend(millis, position) {
    const { x, y, z } = this.last;
    for (let at; (at = (this.#pilot.tick + this.#recorder.pending + 1) * TICK_MS) <= millis;) {
      const part = (at - this.#lastAt) / (millis - this.#lastAt);
      const sample = { x: x + (position.x - x) * part, y: y + (position.y - y) * part, z: z + (position.z - z) * part };
      this.#samples.push(sample);
      this.#recorder.add(toSteps(sample));
      if (this.#recorder.pending === LOOKAHEAD) this.#step();
    }
    this.last = position;
    this.#lastAt = Math.max(millis, this.#lastAt);
  }

  #step() {
    const pilot = this.#pilot;
    pilot.step(this.#recorder.next(pilot.walls, pilot.body));
    const [wanted] = this.#samples.splice(0, 1);
    const { x, y, z } = toTiles(pilot.body.position);
    this.refused = Math.hypot(x - wanted.x, y - wanted.y, z - wanted.z) > REFUSED_DISTANCE;
  }
}
