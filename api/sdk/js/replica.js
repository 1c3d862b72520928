// A client's side of a live session. It performs no I/O and reads no clock: the
// caller passes in packets and the local time in milliseconds.

/** @import { Terrain } from "./body.js" */
/** @import { Facing } from "./facing.js" */
/** @import { Motion } from "./mirror.js" */
/** @import { Correction, Push } from "./ops.js" */
/** @import { Entity, Tracked } from "./roster.js" */
/** @import { Published } from "./tables.js" */
/** @import { Leg } from "./track.js" */
/** @import { Point3, Vec } from "./vec.js" */
import { Blend } from "./blend.js";
import { ByteReader, ByteWriter, NO_BYTES } from "./bytes.js";
import { aboard } from "./carried.js";
import { Clock } from "./clock.js";
import { Delay } from "./delay.js";
import { findPath } from "./findpath.js";
import { Glide } from "./glide.js";
import { Link, TIMEOUT } from "./link.js";
import { Mirror } from "./mirror.js";
import { Cause, writeInput, writeMessage } from "./ops.js";
import { EMPTY_PACKET, expand, PROBE_BYTES, readPacket, Reason, writePacket } from "./packet.js";
import { MEMORY, Pilot } from "./pilot.js";
import { SentLog } from "./sent.js";
import { isZero, TICK_MS, tickAt, toSteps, toTiles, ZERO } from "./vec.js";

/**
 * @typedef {{type: "enter" | "leave", entity: Entity}
 *   | {type: "component", entity: Entity, name: string}
 *   | {type: "owned", id: number, name: string}
 *   | {type: "item" | "shared", id: number}
 *   | {type: "message", name: string, from: number, json: string}
 *   | {type: "published", news: Published}
 *   | {type: "correction", cause: number}
 *   | {type: "map" | "zones"}} ReplicaEvent
 */

/** Bounds the messages that the server has not acknowledged. */
const SEND_LIMIT = 1 << 20;
/** The time between packets until the server answers. */
const HELLO_WAIT = 200;
/** The most packets of one poll. */
const MAX_BURST = 16;
/** The most ticks between a moving player's reports. */
const SLOWEST_PACE = 20;

export class Replica {
  /** Why the session ended, or 0. */
  closed = 0;
  /** What the server said of that, for the player. */
  closedText = "";
  /** It has closed because the player is now elsewhere. Enter again at once, and have the new replica follow it. */
  crossed = false;
  /** The milliseconds of silence after which it closes. */
  patience = TIMEOUT;
  mirror = new Mirror();
  pilot = new Pilot();
  link;

  #sent = new SentLog();
  #clock = new Clock();
  #delay = new Delay(0);
  /** @type {Uint8Array | null} */
  #probe = null;
  /** Milliseconds between reports while moving. */
  #report = 0;

  /** @param {number} now */
  constructor(now) {
    this.link = new Link(now);
    this.pilot.blockers = this.mirror.roster.blockers;
  }

  /**
   * After it has thrown, the replica is of no more use.
   * @param {number} now a whole number
   * @param {Uint8Array} bytes a packet, which it may keep
   * @param {boolean} [missed] packets before it did not arrive
   */
  receive(now, bytes, missed = false) {
    if (this.crossed) return;
    const packet = readPacket(bytes);
    if (packet.close !== 0) {
      this.closed = packet.close;
      this.closedText = new TextDecoder().decode(packet.data);
      return;
    }
    if (packet.probe) {
      this.#probe = packet.probe;
      return;
    }
    if (missed) this.link.noteLoss(now);
    this.#clock.hear(now, packet.time, this.link.receive(now, packet));
    if (packet.rider.length > 0 && this.mirror.ready) {
      const rider = new ByteReader(packet.rider);
      this.pilot.acknowledge(rider.uint32(), expand(rider.fixed(2), 16, this.pilot.tick));
    }
    /** @type {Motion} */
    const motion = {
      welcome: (tick) => {
        this.pilot.blockers.self = this.mirror.self;
        this.#delay = new Delay(this.#clock.trip);
        this.#clock.anchor(now, tick * TICK_MS);
      },
      pace: (ticks) => (this.#report = this.link.ackWait = Math.min(Math.max(ticks, 1), SLOWEST_PACE) * TICK_MS),
      leaveMap: () => this.pilot.leaveMap(),
      addLeg: (entity, leg) => this.#addLeg(now, entity, leg),
      correct: (correction) => this.#correct(now, correction),
    };
    const { mirror, link } = this;
    for (let next; mirror.handled === undefined && (next = link.inbox.readOp());) mirror.apply(next.op, next.body, motion);
    if (mirror.handled === undefined) return;
    this.#sent.forget(mirror.handled);
    this.crossed = true;
    this.closed = Reason.stopping;
  }

  /**
   * Moves the player on. Call it soon after each tick begins, and after send.
   * @param {number} now a whole number
   * @returns {Uint8Array[]} the packets that are due
   */
  poll(now) {
    if (this.closed === 0 && now - this.link.heardAt > this.patience) this.closed = Reason.timedOut;
    if (this.closed !== 0) return [];
    this.#advance(now);
    const { ready } = this.mirror;
    const packets = [];
    while (packets.length < MAX_BURST && (this.link.due(now) || this.#hasNews(now))) {
      const packet = this.link.next(now, ready ? writeInput(this.pilot.input(Math.trunc(this.shown(now)))) : NO_BYTES);
      // The server sends a stranger no more bytes than it got.
      packet.probe = this.#probe ?? (ready ? null : new Uint8Array(PROBE_BYTES));
      this.#probe = null;
      packets.push(writePacket(packet));
    }
    return packets;
  }

  /** @param {number} now */
  #hasNews(now) {
    const { link, pilot } = this;
    if (this.#probe) return true;
    if (!this.mirror.ready) return link.waited(now, HELLO_WAIT);
    if (pilot.unsent) return true;
    if (pilot.unacknowledged && link.lossy(now)) return link.waited(now, TICK_MS);
    if (!isZero(pilot.moved)) return link.waited(now, this.#report);
    return pilot.unacknowledged && link.waited(now, link.roundTrip + this.#report);
  }

  /**
   * @param {string} name
   * @param {string} json
   */
  send(name, json) {
    const { backlog } = this.link.outbox;
    if (backlog.length > SEND_LIMIT) throw new RangeError("over 1 MiB of messages is waiting for the server");
    const op = new ByteWriter();
    writeMessage(op, name, json);
    this.#write(op.finish());
  }

  /**
   * Sends the messages that a replica which crossed has left unhandled, and those that it has been given since.
   * Call it once ready, and before send: a connection that fails sooner has then passed nothing on.
   * @param {Replica} old
   */
  follow(old) {
    if (old.crossed) for (const op of old.#sent.take()) this.#write(op);
  }

  /** @param {Uint8Array} op */
  #write(op) {
    this.#sent.add(op);
    this.link.outbox.backlog.bytes(op);
  }

  /** Whether the server has all the player's messages and legs. */
  get settled() {
    return !this.crossed && this.link.outbox.backlog.length === 0 && !this.pilot.unacknowledged && this.pilot.still;
  }

  /** Ends the session, and returns the packet that tells the server so. */
  goodbye() {
    if (!this.crossed) this.closed = Reason.left;
    return writePacket({ ...EMPTY_PACKET, close: Reason.left });
  }

  /** @param {number} now */
  serverTime(now) {
    return this.#clock.read(now);
  }

  /**
   * The moment of the server's clock at which others are drawn.
   * @param {number} now
   */
  shown(now) {
    return this.#clock.read(now) - this.#delay.read(now);
  }

  /**
   * @param {number} now
   * @param {Terrain} terrain until which the player stands still
   */
  setTerrain(now, terrain) {
    this.#advance(now);
    this.pilot.terrain = terrain;
  }

  /**
   * @param {number} now
   * @param {Vec} velocity
   */
  steer(now, velocity) {
    this.#advance(now);
    this.pilot.endPath();
    this.#advance(now);
    this.pilot.steer = velocity;
    this.pilot.route = null;
  }

  /**
   * @param {number} now
   * @param {Vec} to
   * @param {number} [speed] the most steps in a tick, if fewer than are allowed
   * @returns {boolean} whether there is a way
   */
  walkTo(now, to, speed = Infinity) {
    const { pilot } = this;
    if (!this.mirror.ready || !pilot.terrain) return false;
    this.steer(now, ZERO);
    pilot.route = findPath(pilot.walls, pilot.body, to);
    if (pilot.route) pilot.route.speedLimit = Math.max(speed, 0);
    return pilot.route !== null;
  }

  /**
   * Finds another way for a walk that new walls may cut. If there is none, it goes on as far as it can.
   * @param {{x: number, y: number}[]} tiles those whose collision changed
   */
  avoid(tiles) {
    const { route, body, walls } = this.pilot;
    if (!route || !tiles.some((tile) => walls.block?.(tile.x, tile.y) && route.passes(body, tile))) return;
    this.pilot.route = findPath(walls, body, route.goal) ?? route;
    this.pilot.route.speedLimit = route.speedLimit;
  }

  /**
   * @param {number} millis of the server's clock
   * @param {Point3} position
   */
  record(millis, position) {
    const { pilot } = this;
    if (this.mirror.ready && pilot.terrain && millis - pilot.tick * TICK_MS < MEMORY * TICK_MS)
      pilot.record(millis, toTiles(toSteps(position)));
  }

  /**
   * @param {number} now
   * @param {{facing: Facing, animation: number}} pose
   */
  setPose(now, pose) {
    this.#advance(now);
    this.pilot.pose = pose;
  }

  /**
   * The player as it should be drawn now.
   * @param {number} now
   */
  me(now) {
    const { roster, self } = this.mirror;
    return aboard(roster.entities, roster.entities.get(self), this.#predicted(now), (root) => this.#playAlone(now, root));
  }

  /** @param {number} now */
  #predicted(now) {
    this.#advance(now);
    const { pilot } = this;
    const millis = this.serverTime(now);
    const sample = pilot.sample(millis);
    sample.position = pilot.glide?.follow(now, tickAt(millis), sample) ?? pilot.blend.apply(now, sample.position);
    if (pilot.glide?.done) pilot.glide = null;
    return sample;
  }

  /**
   * An entity as it should be drawn now.
   * @param {number} now
   * @param {Tracked} entity
   */
  play(now, entity) {
    return aboard(this.mirror.roster.entities, entity, this.#playAlone(now, entity), (root) => this.#playAlone(now, root));
  }

  /**
   * The same, as if nothing carried it.
   * @param {number} now
   * @param {Tracked} entity
   */
  #playAlone(now, entity) {
    if (entity.id === this.mirror.self) return this.#predicted(now);
    const sample = entity.track.play(Math.min(this.shown(now), entity.leftAt));
    sample.position = entity.blend.apply(now, sample.position);
    return sample;
  }

  /** @param {number} now */
  #advance(now) {
    if (this.mirror.ready && this.closed === 0) this.pilot.advance(this.serverTime(now));
  }

  /**
   * @param {number} now
   * @param {Correction} correction
   */
  #correct(now, correction) {
    const { pilot } = this;
    const millis = this.serverTime(now);
    if (correction.push) return this.#takePush(now, correction, correction.push);
    if (correction.cause >= Cause.placed) {
      pilot.setPush(undefined);
      pilot.glide = null;
      return pilot.restart(correction, tickAt(millis));
    }
    this.#advance(now);
    pilot.setPush(undefined);
    const was = pilot.sample(millis).position;
    pilot.replay(correction);
    if (!pilot.glide) pilot.blend.cover(now, was, pilot.sample(millis).position);
  }

  /**
   * @param {number} now
   * @param {Correction} correction
   * @param {Push} push
   */
  #takePush(now, correction, push) {
    const { pilot } = this;
    const forgets = correction.cause >= Cause.placed;
    pilot.glide = new Glide(now, forgets ? toTiles(correction.body.position) : this.#predicted(now).position, push);
    if (forgets) pilot.restart(correction, tickAt(this.serverTime(now)));
    pilot.blend = new Blend();
    pilot.setPush(push);
    pilot.replay(correction);
  }

  /**
   * @param {number} now
   * @param {Tracked} entity
   * @param {Leg} leg
   */
  #addLeg(now, { id, track, blend }, leg) {
    const shown = this.shown(now);
    const start = leg.tick * TICK_MS;
    track.forget(Math.min(tickAt(shown), leg.tick) - 1);
    if (id !== this.mirror.self) this.#delay.observe(now, this.serverTime(now) - start);
    const was = start < shown && track.play(shown).position;
    track.add(leg);
    if (was) blend.cover(now, was, track.play(shown).position);
  }
}
