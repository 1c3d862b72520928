/** @import { Terrain } from "./body.js" */
/** @import { Glide } from "./glide.js" */
/** @import { Correction, Input, Push } from "./ops.js" */
/** @import { Route } from "./route.js" */
/** @import { Leg } from "./track.js" */
/** @import { Point3, Vec } from "./vec.js" */
import { Blend } from "./blend.js";
import { Blockers } from "./blockers.js";
import { Body } from "./body.js";
import { FOLLOW_MOVEMENT, sameFacing } from "./facing.js";
import { MAX_INPUT_LEGS } from "./ops.js";
import { Path } from "./path.js";
import { Track } from "./track.js";
import { equal, isZero, limit, sub, TICK_MS, tickAt, toSteps, ZERO } from "./vec.js";

/** For how many ticks legs are kept for replay. No session outlives a longer silence. */
export const MEMORY = 240;

/** @type {Terrain} stands in until the map is loaded */
const WALLS = { solid: () => true };

/** Moves the player's own body by the server's rules, and keeps the legs that tell the server of it. */
export class Pilot {
  /** @type {Terrain | null} null until the map is loaded */
  terrain = null;
  blockers = new Blockers();
  body = new Body({});
  /** The tick at which the body is where it is, and how it moved in the one before. */
  tick = 0;
  moved = ZERO;
  blend = new Blend();
  /** @type {Push | undefined} */
  push;
  /** @type {Glide | null} */
  glide = null;

  steer = ZERO;
  /** @type {Route | null} */
  route = null;
  pose = { facing: FOLLOW_MOVEMENT, animation: 0 };
  unsent = false;

  /** @type {Path | null} */
  #path = null;
  #heading = ZERO;
  #epoch = 0;
  /** @type {Leg[]} with the velocity asked for, not the one that walls allow */
  #legs = [];
  /** The server has the legs before this tick. */
  #acked = 0;

  get walls() {
    return this.terrain ? this.blockers.over(this.terrain, this.tick) : WALLS;
  }

  get still() {
    return isZero(this.moved) && (!this.#path || equal(this.body.position, toSteps(this.#path.last)));
  }

  get unacknowledged() {
    return this.#legs.length > 0 && this.#legs[this.#legs.length - 1].tick >= this.#acked;
  }

  /** @param {Vec} asked the velocity for the next tick */
  step(asked) {
    const velocity = this.terrain ? asked : ZERO;
    const leg = { tick: this.tick, from: this.body.position, velocity, ...this.pose };
    const before = this.moved;
    this.#play(velocity);
    // Meeting a wall makes a leg too, so that the server tells others in time.
    const last = this.#legs.at(-1);
    const sameAsLast =
      last && equal(last.velocity, velocity) && sameFacing(last.facing, leg.facing) && last.animation === leg.animation;
    if (sameAsLast && equal(this.moved, before)) return;
    while (this.#legs.length > 1 && this.#legs[1].tick < this.tick - MEMORY) this.#legs.shift();
    this.#legs.push(leg);
    this.unsent = true;
  }

  /** @param {Vec} velocity */
  #play(velocity) {
    const { body, push, tick } = this;
    const pushed = push && this.terrain && tick >= push.tick && tick < push.tick + push.ticks;
    this.moved = pushed ? body.shove(this.walls, push.velocity) : body.step(this.walls, velocity);
    if (this.moved.x !== 0 || this.moved.y !== 0) this.#heading = this.moved;
    this.tick++;
  }

  /** @param {number} millis of the server's clock, up to which to play */
  advance(millis) {
    const now = tickAt(millis);
    if (now - this.tick > MEMORY) {
      this.endPath();
      this.tick = now;
    }
    this.#path?.hold(millis);
    while (!this.#path && this.tick <= now) {
      this.step(this.route && !this.route.done ? this.route.next(this.body) : limit(this.steer, this.body.speed));
    }
  }

  /**
   * @param {number} millis of the server's clock
   * @param {Required<Point3>} position
   */
  record(millis, position) {
    if (this.push && tickAt(millis) < this.push.tick + this.push.ticks) return;
    this.steer = ZERO;
    this.route = null;
    (this.#path ??= new Path(this)).record(millis, position);
  }

  /** @param {Push | undefined} push a new one ends a walk or a recorded path */
  setPush(push) {
    if (push && push.tick !== this.push?.tick) this.route = this.#path = null;
    this.push = push;
  }

  leaveMap() {
    this.terrain = this.#path = null;
  }

  /** Plays what is left of a recorded path, and goes back to steering. */
  endPath() {
    this.#path?.finish();
    this.#path = null;
  }

  /**
   * @param {number} epoch
   * @param {number} complete
   */
  acknowledge(epoch, complete) {
    if (epoch === this.#epoch) this.#acked = Math.max(this.#acked, complete);
  }

  /**
   * @param {number} shown
   * @returns {Input}
   */
  input(shown) {
    this.unsent = false;
    let first = this.#legs.length;
    while (first > 0 && this.#legs[first - 1].tick >= this.#acked) first--;
    const legs = this.#legs.slice(first, first + MAX_INPUT_LEGS);
    const cut = this.#legs[first + MAX_INPUT_LEGS];
    return { epoch: this.#epoch, complete: cut?.tick ?? this.tick, position: cut?.from ?? this.body.position, shown, legs };
  }

  /**
   * Takes the server's word and forgets what the player did since.
   * @param {Correction} correction
   * @param {number} now a tick
   */
  restart({ epoch, body, tick }, now) {
    this.#epoch = epoch;
    this.body = body;
    this.tick = Math.max(tick, now);
    this.#acked = tick;
    body.rest(this.tick - tick);
    this.#legs = [];
    this.moved = ZERO;
    this.blend = new Blend();
    this.route = this.#path = null;
  }

  /**
   * Takes the server's word and plays the player's newer legs on top.
   * @param {Correction} correction
   */
  replay({ epoch, body, tick }) {
    const end = this.tick;
    this.#epoch = epoch;
    this.body = body;
    this.tick = Math.max(tick, end - MEMORY);
    if (tick > end) this.#path = null;
    for (let next = 0, velocity = ZERO; this.tick < end; this.#play(velocity)) {
      for (; next < this.#legs.length && this.#legs[next].tick <= this.tick; next++) {
        const leg = this.#legs[next];
        if (this.terrain) velocity = leg.velocity;
        if (leg.tick === this.tick) leg.from = body.position;
      }
    }
  }

  /** @param {number} millis a moment to which it has advanced */
  sample(millis) {
    const track = new Track();
    track.heading = this.#heading;
    track.add({ tick: this.tick - 1, from: sub(this.body.position, this.moved), velocity: this.moved, ...this.pose });
    const sample = track.play(Math.min(millis, this.tick * TICK_MS));
    if (this.#path && !this.#path.refused) sample.position = { ...this.#path.last };
    return sample;
  }
}
