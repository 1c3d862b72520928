/** @import { Components } from "./components.js" */
/** @import { ReplicaEvent } from "./replica.js" */
/** @import { Tracked } from "./roster.js" */
import { TICK_MS } from "./vec.js";

/** @typedef {{entity: Tracked, components: Components, arrived: boolean, gone: boolean}} Change */

/**
 * What one tick told.
 * @typedef {object} Moment
 * @property {number} millis of the server's clock
 * @property {Change[]} changes
 * @property {ReplicaEvent[]} messages
 */

/** Bounds the ticks that wait, should a server's clock be wrong. */
const MAX_MOMENTS = 200;

/** Holds back arrivals, public components, messages and departures until playback reaches their tick. */
export class Timeline {
  /** @type {Map<number, Tracked>} those in view at the moment that is drawn */
  entities;
  /** @type {Moment[]} */
  #waiting = [];
  /** Moments up to this one wait no longer. */
  #skippedTo = -Infinity;

  /** @param {Map<number, Tracked>} entities those in view now */
  constructor(entities) {
    this.entities = new Map(entities);
  }

  /** When the next moment is due, by the server's clock. */
  get due() {
    return this.#waiting[0]?.millis ?? Infinity;
  }

  /**
   * @param {number} tick
   * @param {Change[]} changes
   * @param {ReplicaEvent[]} messages
   */
  add(tick, changes, messages) {
    // What is made between two ticks has moved once when it is told of.
    const isEarly = (/** @type {Change} */ { entity, arrived }) => arrived && entity.track.last.tick === tick - 1;
    const moments = [
      { millis: (tick - 1) * TICK_MS, changes: changes.filter(isEarly), messages: [] },
      { millis: tick * TICK_MS, changes: changes.filter((change) => !isEarly(change)), messages },
    ];
    this.#waiting.push(...moments.filter((moment) => moment.changes.length + moment.messages.length > 0));
    if (this.#waiting.length > MAX_MOMENTS) this.skip();
  }

  /** Makes all that waits due at once. */
  skip() {
    this.#skippedTo = this.#waiting.at(-1)?.millis ?? -Infinity;
  }

  /**
   * Changes the entities event by event, so that a listener finds them as they were then.
   * Departures come last in a tick, so that a blow comes before the death that it caused.
   * @param {number} millis of the server's clock
   * @returns {Generator<ReplicaEvent>}
   */
  *playUntil(millis) {
    while (this.#waiting.length > 0 && this.due <= Math.max(millis, this.#skippedTo)) {
      const moment = /** @type {Moment} */ (this.#waiting.shift());
      for (const { entity, components, gone } of moment.changes) {
        const before = entity.components;
        entity.components = components;
        if (gone) entity.leftAt = moment.millis;
        if (this.entities.has(entity.id)) {
          for (const name of before.differences(components)) yield { type: "component", entity, name };
        } else {
          this.entities.set(entity.id, entity);
          yield { type: "enter", entity };
        }
      }
      yield* moment.messages;
      for (const { entity, gone } of moment.changes) {
        if (gone && this.entities.delete(entity.id)) yield { type: "leave", entity };
      }
    }
  }
}
