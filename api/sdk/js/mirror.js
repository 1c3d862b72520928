/** @import { Correction, Push, View } from "./ops.js" */
/** @import { ReplicaEvent } from "./replica.js" */
/** @import { Tracked } from "./roster.js" */
/** @import { Timeline } from "./timeline.js" */
/** @import { Leg } from "./track.js" */
import { ByteReader } from "./bytes.js";
import { carrierOf } from "./carried.js";
import { Components } from "./components.js";
import { Distants } from "./distant.js";
import { readEdits, readPlayed, readTilesets } from "./edits.js";
import { readMoves } from "./legs.js";
import {
  Cause,
  MAX_TICK,
  NO_INSTANCE,
  Op,
  readComponents,
  readCorrection,
  readEnter,
  readInstance,
  readMessage,
  readOwned,
  readPush,
  readView,
  readZones,
} from "./ops.js";
import { Played } from "./played.js";
import { Roster } from "./roster.js";
import { readPublished } from "./tables.js";

/**
 * Takes the operations that concern time and movement.
 * @typedef {object} Motion
 * @property {(tick: number) => void} welcome
 * @property {(ticks: number) => void} pace
 * @property {() => void} leaveMap
 * @property {(entity: Tracked, leg: Leg) => void} addLeg
 * @property {(correction: Correction) => void} correct
 */

const NOWHERE = { x: 0, y: 0, width: 0, height: 0 };

/** What the server's stream of operations has said so far. */
export class Mirror {
  /** The server has sent the first state. */
  ready = false;
  self = 0;
  map = "";
  instance = NO_INSTANCE;
  revision = 0;
  /** @type {View} */
  view = { distance: 0, tiles: NOWHERE, zones: NOWHERE };
  /** @type {Map<string, ReturnType<typeof readZones>[number]>} the published zones in view, by "x,y" */
  zones = new Map();
  played = new Played();
  roster = new Roster();
  /** @type {Map<number, Components>} private components, by entity */
  owned = new Map();
  /** What the player owns, but for itself. */
  items = new Distants();
  shared = new Distants();
  /** @type {ReplicaEvent[]} those of whole ticks; the caller empties it */
  events = [];
  /** @type {number | undefined} once the player has crossed to another shard or node: how many messages the game has had */
  handled;

  /** @type {number | undefined} the same, until the end of the tick */
  #handled;
  #tick = 0;
  /** @type {ReplicaEvent[]} held to the end of the tick */
  #pending = [];
  #zonesChanged = false;
  /** @type {Push | undefined} for the correction that follows it */
  #push;

  /**
   * Unknown operations are skipped, as are bytes after the known fields.
   * @param {number} op
   * @param {Uint8Array} body
   * @param {Motion} motion
   */
  apply(op, body, motion) {
    const reader = new ByteReader(body);
    const { roster } = this;
    switch (op) {
      case Op.tick:
        this.#tick += reader.uvarint(MAX_TICK - this.#tick);
        return;
      case Op.end:
        return this.#endTick();
      case Op.welcome:
        this.self = reader.uvarint();
        return motion.welcome(this.#tick);
      case Op.pace:
        return motion.pace(reader.uvarint());
      case Op.instance:
        this.instance = readInstance(reader);
        this.map = ""; // so the map that follows is another
        return;
      case Op.map:
        return this.#setMap(reader.text(), reader.uvarint(), motion);
      case Op.view:
        return this.#setView(readView(reader));
      case Op.zones:
        return readZones(reader).forEach((zone) => this.zones.set(`${zone.x},${zone.y}`, zone));
      case Op.edits:
        return this.played.change(readEdits(reader));
      case Op.played:
        this.played.keepOnly(readPlayed(reader));
        this.#zonesChanged ||= this.played.lacks.length > 0;
        return;
      case Op.tilesets:
        this.played.setTilesets(readTilesets(reader));
        this.#zonesChanged = true;
        return;
      case Op.reset:
        return roster.leaveAll();
      case Op.enter:
        return roster.enter(readEnter(reader, this.#tick));
      case Op.leave:
        return roster.leave(roster.find(reader.uvarint()));
      case Op.moves:
        return readMoves(
          body,
          this.#tick,
          (handle) => roster.find(handle).track.last,
          (handle, leg) => motion.addLeg(roster.find(handle), leg),
        );
      case Op.components:
        return roster.change(roster.find(reader.uint32()), readComponents(reader));
      case Op.owned:
        return this.#own(readOwned(reader));
      case Op.shared:
        return this.#changeDistant("shared", this.shared, readOwned(reader));
      case Op.published:
        this.#pending.push({ type: "published", news: readPublished(reader) });
        return;
      case Op.message:
        this.#pending.push({ type: "message", ...readMessage(reader) });
        return;
      case Op.crossed:
        this.#handled = reader.uvarint();
        return;
      case Op.push:
        this.#push = readPush(reader);
        return;
      case Op.correction: {
        const correction = { ...readCorrection(reader), push: this.#push };
        this.#push = undefined;
        // A player who is carried is not drawn where it predicts, so it was not wrong.
        if (correction.cause !== Cause.disagreed || !carrierOf(roster.entities, roster.entities.get(this.self)))
          this.#pending.push({ type: "correction", cause: correction.cause });
        return motion.correct(correction);
      }
    }
  }

  /**
   * Replaces the events that tell of the first state by those that tell how it
   * differs from a lost connection's.
   * @param {Mirror} old
   */
  succeed(old) {
    this.played.succeed(old.played);
    const events = this.roster.succeed(old.roster);
    for (const id of new Set([...old.owned.keys(), ...this.owned.keys()])) {
      const [before, after] = [old, this].map(({ owned }) => owned.get(id) ?? new Components());
      for (const name of before.differences(after)) events.push({ type: "owned", id, name });
    }
    for (const id of this.items.succeed(old.items)) events.push({ type: "item", id });
    for (const id of this.shared.succeed(old.shared)) events.push({ type: "shared", id });
    const replaced = ["enter", "leave", "component", "owned", "item", "shared"];
    this.events = events.concat(this.events.filter(({ type }) => !replaced.includes(type)));
  }

  /**
   * @param {string} name
   * @param {number} revision
   * @param {Motion} motion
   */
  #setMap(name, revision, motion) {
    if (name !== this.map) {
      motion.leaveMap();
      this.#pending.push({ type: "map" });
    }
    this.map = name;
    this.revision = revision;
    this.zones.clear();
    this.played.moveTo({ map: name, instance: this.instance.name });
    this.#zonesChanged = true;
  }

  /** @param {View} view */
  #setView(view) {
    const { x, y, width, height } = view.zones;
    const before = this.view.zones;
    this.#zonesChanged ||= x !== before.x || y !== before.y || width !== before.width || height !== before.height;
    this.view = view;
    for (const [key, zone] of this.zones) {
      if (zone.x < x || zone.y < y || zone.x >= x + width || zone.y >= y + height) this.zones.delete(key);
    }
  }

  /** @param {ReturnType<typeof readOwned>} change */
  #own(change) {
    const { id, lost, components } = change;
    const before = this.owned.get(id) ?? new Components();
    const after = lost ? new Components() : before.with(components);
    if (lost) this.owned.delete(id);
    else this.owned.set(id, after);
    for (const name of before.differences(after)) this.#pending.push({ type: "owned", id, name });
    this.#changeDistant("item", this.items, change);
  }

  /**
   * @param {"item" | "shared"} type
   * @param {Distants} distants
   * @param {ReturnType<typeof readOwned>} change
   */
  #changeDistant(type, distants, change) {
    if (distants.apply(change)) this.#pending.push({ type, id: change.id });
  }

  /** @param {Timeline} timeline takes the tick's entities and messages */
  #holdBack(timeline) {
    const messages = this.#pending.filter(({ type }) => type === "message");
    this.#pending = this.#pending.filter(({ type }) => type !== "message");
    timeline.add(this.#tick, this.roster.takeChanges(), messages);
    // A player who is somewhere else must see at once what is there.
    if (this.#pending.some((event) => event.type === "map" || (event.type === "correction" && event.cause === Cause.placed)))
      timeline.skip();
  }

  #endTick() {
    // A player who crosses leaves its own view with the shard.
    if (this.#handled !== undefined) this.roster.keep(this.self);
    this.played.endTick();
    if (this.roster.timeline) this.#holdBack(this.roster.timeline);
    else this.roster.endTick(this.events);
    for (const event of this.#pending.splice(0)) this.events.push(event);
    if (this.#zonesChanged) this.events.push({ type: "zones" });
    this.#zonesChanged = false;
    this.ready = this.self !== 0;
    this.handled = this.#handled;
  }
}
