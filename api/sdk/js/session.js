/** @import { Client } from "./client.js" */
/** @import { Components } from "./components.js" */
/** @import { Cell } from "./composite.js" */
/** @import { Connection } from "./connection.js" */
/** @import { Facing } from "./facing.js" */
/** @import { View } from "./ops.js" */
/** @import { ReplicaEvent } from "./replica.js" */
/** @import { Entity, Tracked } from "./roster.js" */
/** @import { Table } from "./tables.js" */
/** @import { Sample } from "./track.js" */
/** @import { Point3 } from "./vec.js" */
import { localTime } from "./connection.js";
import { COLLISION_LAYER } from "./edits.js";
import { EditSource } from "./editsource.js";
import { Emitter } from "./emitter.js";
import { Problem } from "./errors.js";
import { FOLLOW_MOVEMENT } from "./facing.js";
import { Floor } from "./floor.js";
import { GameMap } from "./gamemap.js";
import { Keeper } from "./keeper.js";
import { Loader } from "./loader.js";
import { nodesOf } from "./nodes.js";
import { Cause } from "./ops.js";
import { Replica } from "./replica.js";
import { Tables } from "./tables.js";
import { perTick, TICK_MS, toSteps, UNIT, ZERO } from "./vec.js";

/**
 * @typedef {object} SessionEvents
 * @property {[entity: Entity]} enter an entity came into view
 * @property {[entity: Entity]} leave
 * @property {[entity: Entity, name: string]} component one of its public components changed
 * @property {[id: number, name: string]} owned a private component changed
 * @property {[id: number]} item one of `items` came, changed or went
 * @property {[id: number]} shared one of `shared` did
 * @property {[name: string, value: any, from: number]} message `from` is the entity that it is about, or 0
 * @property {[cause: keyof typeof Cause]} correction the server moved the player, or changed its limits
 * @property {[map: GameMap]} map the player is on another map or instance, whose content is yet to load
 * @property {[cells: Cell[], map: GameMap]} cells the edits of these changed
 * @property {[map: GameMap, onlyCells: boolean]} content the map's layout or its loaded zones changed; perhaps only as `cells` has told
 * @property {[table: Table]} table one that `table` was asked for has another version
 * @property {[]} game what the realm's `/v1/game` says of the client module may have changed
 * @property {[state: Session["state"]]} state
 */

/**
 * @typedef {object} SessionOptions
 * @property {boolean} [timeline] holds back `entities`, their components and all messages until playback reaches
 *   them, so that an arrow hits where it is drawn. Within a tick, `leave` then comes last.
 */

/** How long `close` waits for the server to have the last movement and messages. */
const SETTLE_MS = 1000;

const CAUSES = /** @type {(keyof typeof Cause)[]} */ (Object.keys(Cause));

/** A character in the world. It reconnects by itself until it is closed. Make one with Client.enter. */
export class Session {
  /** @type {"connected" | "reconnecting" | "closed"} */
  state = "connected";
  /** @type {Error | undefined} why it closed, unless by `close` */
  error;
  /** @type {GameMap} the player's map as played, with the zones around the player loaded */
  map;

  /** @type {Emitter<{[Type in keyof SessionEvents]: SessionEvents[Type]}>} */
  #events = new Emitter();
  #loader = new Loader();
  /** @type {EditSource | undefined} the connection's */
  #editSource;
  /** @type {unknown} the edits that the map was last given */
  #shownEdits;
  #replica = new Replica(0);
  /** @type {Connection | undefined} */
  #connection;
  /** @type {((error?: unknown) => void) | null} */
  #entered;
  #realmURL = "";
  #client;
  #keeper;
  #tables;
  #hasTimeline;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timelineTimer;
  #advancing = false;

  /**
   * @param {Client} client
   * @param {number} character
   * @param {(error?: unknown) => void} entered called when the player can move, or cannot enter
   * @param {SessionOptions} [options]
   */
  constructor(client, character, entered, { timeline = false } = {}) {
    /** The player's own entity. */
    this.id = character;
    this.map = new GameMap(client.url, "", client.cache);
    this.#client = client;
    this.#entered = entered;
    this.#hasTimeline = timeline;
    this.#tables = new Tables(client.cache, (table) => this.#events.emit("table", table));
    this.#keeper = new Keeper(client, character, {
      news: (connection, realmURL) => this.#takeNews(connection, realmURL),
      lost: () => this.#setState("reconnecting"),
      ended: (error) => this.#end(error),
    });
  }

  /**
   * Listeners that are added as soon as `enter` resolves miss nothing.
   * @template {keyof SessionEvents} Type
   * @param {Type} type
   * @param {(...args: SessionEvents[Type]) => void} listener
   * @returns {() => void} removes it
   */
  on(type, listener) {
    return this.#events.on(type, /** @type {any} */ (listener));
  }

  /** @returns {ReadonlyMap<number, Entity>} those in view by id, the player's own too */
  get entities() {
    const { roster } = this.#replica.mirror;
    return (roster.timeline ?? roster).entities;
  }

  /** @returns {ReadonlyMap<number, Components>} the private components of the entities that the player owns */
  get owned() {
    return this.#replica.mirror.owned;
  }

  /** @returns {ReadonlyMap<number, Entity>} the other entities that the player owns, with their private components */
  get items() {
    return this.#replica.mirror.items.entities;
  }

  /** @returns {ReadonlyMap<number, Entity>} those that are shared with the player's groups, at any distance */
  get shared() {
    return this.#replica.mirror.shared.entities;
  }

  /**
   * A table that the game shares, which stays current from then on. It throws a Problem with the code "no_table"
   * for any other.
   * @template [Row=any]
   * @param {string} name
   * @returns {Promise<Table<Row>>}
   */
  table(name) {
    return this.#tables.open(name);
  }

  /** Where the routes of the player's realm are. In a cluster, it changes when a node fails. */
  get realmURL() {
    return nodesOf(this.#realmURL).url;
  }

  /** For the SDK's own requests, which find a node that answers: the `realmURL` that never changes. */
  get homeURL() {
    return this.#realmURL;
  }

  /** @returns {View} */
  get view() {
    return this.#replica.mirror.view;
  }

  /** The speed that the server allows the player, in tiles a second. */
  get speed() {
    return (this.#replica.pilot.body.speed / UNIT) * (1000 / TICK_MS);
  }

  /** Whether the player is still on the way that `walkTo` found. */
  get walking() {
    return this.#replica.pilot.route?.done === false;
  }

  /** Whether the server is pushing the player. A game that has its own physics should follow `me` meanwhile. */
  get pushed() {
    this.me();
    return this.#replica.pilot.glide !== null;
  }

  /** Bytes of the live channel so far, those of messages that the server is yet to confirm, and its timing in milliseconds. */
  get stats() {
    const now = this.#time();
    const playbackDelay = this.#replica.serverTime(now) - this.#replica.shown(now);
    const { outbox, roundTrip } = this.#replica.link;
    return { ...this.#keeper.traffic, unconfirmed: outbox.backlog.length, roundTrip, playbackDelay };
  }

  /**
   * Emits what the timeline has reached. A timer does so too, but a frame that calls this first is exact.
   * @param {number} [now] performance.now()
   */
  advance(now) {
    this.#playUntil(this.#replica.shown(this.#time(now)));
  }

  /** @param {number} millis of the server's clock */
  #playUntil(millis) {
    const { timeline } = this.#replica.mirror.roster;
    // A listener may draw a frame, and must not hear later events before this tick's.
    if (!timeline || this.#advancing) return;
    this.#advancing = true;
    try {
      for (const event of timeline.playUntil(millis)) this.#announce(event);
    } finally {
      this.#advancing = false;
    }
    clearTimeout(this.#timelineTimer);
    if (timeline.due < Infinity) this.#timelineTimer = setTimeout(() => this.advance(), timeline.due - millis + 1);
  }

  /**
   * The player as it should be drawn.
   * @param {number} [now] performance.now(), which a frame can read once for all its entities
   * @returns {Sample}
   */
  me(now) {
    return this.#replica.me(this.#time(now));
  }

  /**
   * An entity as it should be drawn: the player in the present, and any other slightly late and smooth.
   * @param {Entity} entity
   * @param {number} [now]
   * @returns {Sample}
   */
  sample(entity, now) {
    return this.#replica.play(this.#time(now), /** @type {Tracked} */ (entity));
  }

  /**
   * Moves the player until the next call, at no more than the allowed speed.
   * @param {Point3} velocity in tiles a second
   */
  steer(velocity) {
    this.#replica.steer(this.#time(), perTick(velocity));
  }

  /**
   * Walks the player round the walls to a position.
   * @param {Point3} position
   * @param {number} [speed] in tiles a second; the allowed speed by default
   * @returns {boolean} whether there is a way
   */
  walkTo(position, speed = Infinity) {
    return this.#replica.walkTo(this.#time(), toSteps(position), perTick({ x: speed, y: 0 }).x);
  }

  /**
   * Whether a box round a position touches something that stops the player: a tile, a part of one or an entity.
   * @param {Point3} position
   * @param {number} [size] its side in tiles
   */
  blocked(position, size = 0.6) {
    const { body, walls } = this.#replica.pilot;
    return !new Floor(walls, body).fits(Math.max(toSteps({ x: size, y: 0 }).x, 2), toSteps(position));
  }

  /** The tiles that entities in view block, each with how, as in GameMap.block. */
  entityBlocks() {
    /** @type {{x: number, y: number, block: number}[]} */
    const tiles = [];
    this.#replica.pilot.blockers.each((x, y, block) => tiles.push({ x, y, block }));
    return tiles;
  }

  /**
   * Adds to the player's path, for a game that has its own physics. Call it each frame.
   * @param {Point3} position
   */
  record(position) {
    this.#replica.record(this.#replica.serverTime(this.#time()), position);
  }

  /** @param {{facing?: Facing, animation?: number}} pose with no facing, the player looks the way that it moves */
  setPose({ facing = FOLLOW_MOVEMENT, animation = 0 }) {
    this.#replica.setPose(this.#time(), { facing, animation: animation & 0xff });
  }

  /**
   * Sends a message, reliably and in order for as long as the connection lasts.
   * It throws while there is none. A crossing to another shard or node loses nothing, and refuses nothing.
   * @param {string} name
   * @param {unknown} value sent as JSON
   */
  send(name, value) {
    if (this.state !== "connected") throw new Error(`the session is ${this.state}`);
    this.#replica.send(name, JSON.stringify(value) ?? "null");
    this.#connection?.poll();
  }

  /** Leaves the world, once the server has the player's last movement and messages. */
  async close() {
    this.#replica.steer(this.#time(), ZERO);
    for (let waited = 0; this.state === "connected" && !this.#replica.settled && waited < SETTLE_MS; waited += TICK_MS) {
      await new Promise((resolve) => setTimeout(resolve, TICK_MS));
    }
    this.#end();
  }

  /**
   * Time stands still without a connection, so that nobody walks on through walls.
   * @param {number} [now]
   */
  #time(now) {
    return this.#connection?.endedAt ?? now ?? localTime();
  }

  /**
   * @param {Connection} connection
   * @param {string} realmURL
   */
  #takeNews(connection, realmURL) {
    const { replica } = connection;
    const isNew = connection !== this.#connection;
    const isBack = isNew && this.#connection !== undefined;
    if (isNew) {
      // After a crossing, the last connection's timeline has yet to end.
      this.#playUntil(Infinity);
      replica.follow(this.#replica);
      const { pilot, mirror } = this.#replica;
      this.#tables.connect(realmURL);
      replica.mirror.succeed(mirror);
      Object.assign(replica.pilot, { steer: pilot.steer, pose: pilot.pose });
      this.#connection = connection;
      this.#replica = replica;
      this.#editSource?.save();
      this.#editSource = new EditSource(this.#client, realmURL, replica.mirror.played, () => this.#showEdits());
      if (this.#hasTimeline) replica.mirror.roster.startTimeline();
      this.#setState("connected");
    }
    const { map, instance } = replica.mirror;
    const moved = map !== this.map.name || instance.name !== this.map.instance || realmURL !== this.#realmURL;
    if (replica.mirror.events.length > 0 && moved) {
      this.#realmURL = realmURL;
      this.map = new GameMap(realmURL, map, this.#client.cache, instance);
      this.#shownEdits = undefined;
      this.#events.emit("map", this.map);
    }
    this.#showEdits();
    if (isBack) this.#events.emit("game");
    // What a new connection has told comes before its timeline. Later, a jump's entities come before the jump.
    if (!isNew) this.advance();
    for (const event of replica.mirror.events.splice(0)) this.#announce(event);
  }

  #showEdits() {
    const { map } = this;
    const { whole } = this.#replica.mirror.played;
    const isHere = whole.place.map === map.name && whole.place.instance === map.instance;
    if (whole === this.#shownEdits || !isHere || this.state === "closed") return;
    this.#shownEdits = whole;
    this.#editSource?.saveSoon();
    const { layout, zones } = map;
    const cells = map.setEdits(whole.zones, whole.tilesets);
    this.#replica.avoid(cells.filter(({ layer }) => layer === COLLISION_LAYER));
    if (cells.length > 0) this.#events.emit("cells", cells, map);
    if (map.zones !== zones) this.#events.emit("content", map, map.layout === layout);
  }

  /** @param {ReplicaEvent} event */
  #announce(event) {
    switch (event.type) {
      case "enter":
      case "leave":
        return this.#events.emit(event.type, event.entity);
      case "component":
        return this.#events.emit("component", event.entity, event.name);
      case "owned":
        return this.#events.emit("owned", event.id, event.name);
      case "item":
      case "shared":
        return this.#events.emit(event.type, event.id);
      case "message":
        return this.#events.emit("message", event.name, JSON.parse(event.json || "null"), event.from);
      case "correction":
        return this.#events.emit("correction", CAUSES[event.cause]);
      case "published":
        return event.news.table ? this.#tables.hear(event.news) : this.#events.emit("game");
      case "zones":
        return this.#loadZones();
    }
  }

  #loadZones() {
    const { map } = this;
    const replica = this.#replica;
    /** @param {boolean} changed */
    const loaded = (changed) => {
      if (map !== this.map || this.state === "closed") return;
      replica.setTerrain(this.#time(), replica.mirror.played.over(map));
      if (changed) this.#events.emit("content", map, false);
      if (this.#entered) setTimeout(() => this.#events.release());
      this.#entered?.();
      this.#entered = null;
    };
    /** @param {unknown} error */
    const failed = (error) => {
      // The player may have been sent elsewhere, and the news of that is on its way.
      const hasLeft = map.instance !== "" && error instanceof Problem && error.code === "no_map";
      if ((this.#entered && !hasLeft) || this.state === "closed") this.#end(error);
      // The next connection asks afresh, and must not queue behind a request that is lost.
      else if (this.state === "reconnecting") this.#loader.cancel();
    };
    // A server that came back may have another database, with the same revision numbers.
    const trusted = replica.pilot.terrain !== null;
    this.#loader.want(map, replica.mirror, /** @type {EditSource} */ (this.#editSource), trusted, loaded, failed);
  }

  /** @param {Session["state"]} state */
  #setState(state) {
    if (this.state === state) return;
    if (state !== "connected") this.#playUntil(Infinity);
    this.state = state;
    this.#events.emit("state", state);
  }

  /** @param {unknown} [error] */
  #end(error) {
    this.#loader.cancel();
    if (this.state === "closed") return;
    if (error instanceof Error) this.error = error;
    this.#keeper.stop();
    this.#editSource?.save();
    this.#tables.stop();
    this.#entered?.(error);
    this.#entered = null;
    this.#setState("closed");
  }
}
