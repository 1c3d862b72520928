/** @import { readEnter } from "./ops.js" */
/** @import { ReplicaEvent } from "./replica.js" */
/** @import { Track } from "./track.js" */
import { Blend } from "./blend.js";
import { Blockers } from "./blockers.js";
import { Components } from "./components.js";
import { DamagedError } from "./errors.js";
import { Timeline } from "./timeline.js";

/**
 * An entity in view, or one that the player gets at any distance.
 * @typedef {object} Entity
 * @property {number} id
 * @property {string} kind
 * @property {string} name
 * @property {Components} components the public ones, for one in view
 */

/**
 * On a timeline, `components` trail `latest`, and one that has left stands as it did at `leftAt`.
 * @typedef {Entity & {handle: number, track: Track, blend: Blend, latest: Components, leftAt: number}} Tracked
 */

/**
 * The entities in view. Arrivals and departures are held to the end of a tick,
 * so one that leaves a zone and enters another never blinks.
 */
export class Roster {
  /** @type {Map<number, Tracked>} by id */
  entities = new Map();
  /** @type {Timeline | null} */
  timeline = null;
  blockers = new Blockers();
  /** @type {Map<number, Tracked>} */
  #byHandle = new Map();
  /** @type {Map<Tracked, Components>} those that this tick touched, and what they had before it */
  #touched = new Map();

  /** @param {number} handle */
  find(handle) {
    const entity = this.#byHandle.get(handle);
    if (!entity) throw new DamagedError();
    return entity;
  }

  /** @param {ReturnType<typeof readEnter>} arrival */
  enter({ handle, id, kind, name, components, track }) {
    if (handle === 0 || this.#byHandle.has(handle) || this.entities.get(id)?.handle) throw new DamagedError();
    const entity = this.entities.get(id) ?? {
      id,
      kind,
      name,
      components: new Components(),
      latest: new Components(),
      leftAt: Infinity,
      handle,
      track,
      blend: new Blend(),
    };
    this.#touch(entity);
    Object.assign(entity, { handle, track });
    this.#setComponents(entity, new Components().with(components));
    this.#byHandle.set(handle, entity);
  }

  /** @param {Tracked} entity */
  leave(entity) {
    this.#touch(entity);
    this.#byHandle.delete(entity.handle);
    entity.handle = 0;
    this.blockers.follow(entity, false);
  }

  /**
   * Undoes an entity's leaving in a connection's last tick.
   * @param {number} id
   */
  keep(id) {
    for (const entity of this.#touched.keys()) if (entity.id === id) entity.handle ||= -1;
  }

  leaveAll() {
    for (const entity of [...this.#byHandle.values()].sort((a, b) => a.id - b.id)) this.leave(entity);
  }

  /**
   * @param {Tracked} entity
   * @param {Parameters<Components["with"]>[0]} changes
   */
  change(entity, changes) {
    this.#touch(entity);
    this.#setComponents(entity, entity.latest.with(changes));
  }

  /**
   * @param {Tracked} entity
   * @param {Components} components
   */
  #setComponents(entity, components) {
    entity.latest = components;
    this.blockers.follow(entity, true);
    if (!this.timeline) entity.components = components;
  }

  startTimeline() {
    this.timeline = new Timeline(this.entities);
    for (const [entity, before] of this.#touched) entity.components = before; // the next tick has begun
  }

  /** Ends a tick in place of endTick, and returns what a timeline keeps of it. */
  takeChanges() {
    const changes = [];
    for (const entity of this.#touched.keys()) {
      const gone = entity.handle === 0;
      const arrived = this.entities.get(entity.id) !== entity;
      if (arrived && gone) continue;
      if (gone) this.entities.delete(entity.id);
      else this.entities.set(entity.id, entity);
      changes.push({ entity, components: entity.latest, arrived, gone });
    }
    this.#touched.clear();
    return changes;
  }

  /** @param {ReplicaEvent[]} events takes what happened in the tick */
  endTick(events) {
    for (const [entity, before] of this.#touched) {
      const known = this.entities.get(entity.id) === entity;
      if (known && entity.handle === 0) {
        this.entities.delete(entity.id);
        events.push({ type: "leave", entity });
      } else if (known) {
        for (const name of before.differences(entity.components)) events.push({ type: "component", entity, name });
      } else if (entity.handle !== 0) {
        this.entities.set(entity.id, entity);
        events.push({ type: "enter", entity });
      }
    }
    this.#touched.clear();
  }

  /**
   * Takes over a lost connection's entities, so that each stays one object.
   * @param {Roster} old
   * @returns {ReplicaEvent[]} what changed meanwhile
   */
  succeed(old) {
    /** @type {ReplicaEvent[]} */
    const events = [];
    for (const entity of old.entities.values()) {
      if (!this.entities.has(entity.id)) events.push({ type: "leave", entity });
    }
    for (const fresh of this.entities.values()) {
      const entity = old.entities.get(fresh.id);
      if (!entity) {
        events.push({ type: "enter", entity: fresh });
        continue;
      }
      // The next tick may have begun.
      const before = this.#touched.get(fresh);
      if (before) this.#touched.set(entity, before).delete(fresh);
      for (const name of entity.components.differences(before ?? fresh.components))
        events.push({ type: "component", entity, name });
      this.entities.set(entity.id, Object.assign(entity, fresh));
      if (entity.handle !== 0) this.#byHandle.set(entity.handle, entity);
    }
    return events;
  }

  /** @param {Tracked} entity */
  #touch(entity) {
    if (!this.#touched.has(entity)) this.#touched.set(entity, entity.latest);
  }
}
