// The operations on a session's stream, and the input that rides on its packets.

/** @import { ByteReader } from "./bytes.js" */
/** @import { Rect } from "./content.js" */
/** @import { Leg } from "./track.js" */
/** @import { Vec } from "./vec.js" */
import { Body } from "./body.js";
import { ByteWriter, toHex, utf8 } from "./bytes.js";
import { DamagedError } from "./errors.js";
import { FOLLOW_MOVEMENT, sameFacing } from "./facing.js";
import { readTrack } from "./legs.js";
import { expand } from "./packet.js";
import { MAX_SPEED, TICK_MS, UNIT, vec } from "./vec.js";

/** The server's operations for one tick lie between a tick and an end. */
export const Op = Object.freeze({
  tick: 1,
  end: 2,
  welcome: 3,
  pace: 4,
  map: 5,
  view: 6,
  zones: 7,
  reset: 8,
  enter: 9,
  leave: 10,
  moves: 11,
  components: 12,
  owned: 13,
  message: 14,
  correction: 15,
  edits: 16,
  played: 17,
  tilesets: 18,
  instance: 20,
  shared: 26,
  push: 30,
  published: 34,
  crossed: 36,
});

/** Why a client is corrected. From `placed` on, its newer legs are void. */
export const Cause = Object.freeze({ disagreed: 0, adjusted: 1, placed: 2, tooEarly: 3 });

export const MAX_INPUT_LEGS = 48;
/** Keeps a tick's milliseconds exact. */
export const MAX_TICK = 2 ** 46;
const MAX_BODY_SIZE = 32 * UNIT;
const MAX_MESSAGE_BYTES = 64 << 10;
const MAX_LEG_AGE = 2 ** 13 - 1;
const MAX_PUSH_TICKS = 100;
const HASH_BYTES = 16;

/**
 * What a player listens to.
 * @typedef {object} View
 * @property {number} distance how many tiles it is sure to see
 * @property {Rect} tiles those in which it sees entities
 * @property {Rect} zones the static zones that it holds
 */

/** @typedef {{tick: number, ticks: number, velocity: Vec}} Push */

/** @typedef {{cause: number, epoch: number, tick: number, push?: Push, body: Body}} Correction */

/**
 * What a client says of its own movement: all its unacknowledged legs, and
 * where it is at the tick up to which they are complete.
 * @typedef {{epoch: number, complete: number, position: Vec, shown: number, legs: Leg[]}} Input
 */

/** @type {(r: ByteReader) => Rect} */
const readRect = (r) => ({ x: r.signed(), y: r.signed(), width: r.signed(), height: r.signed() });

/** @type {(r: ByteReader) => View} */
export const readView = (r) => ({ distance: r.signed(), tiles: readRect(r), zones: readRect(r) });

/** @param {ByteReader} r */
export const readZones = (r) =>
  r.list(() => ({ x: r.signed(), y: r.signed(), version: r.uvarint(), hash: toHex(r.take(HASH_BYTES)) }));

/**
 * Empty JSON removes a component.
 * @param {ByteReader} r
 */
export const readComponents = (r) => r.list(() => ({ name: r.text(), json: r.text() }));

/**
 * @param {ByteReader} r
 * @param {number} now a tick
 */
export const readEnter = (r, now) => ({
  handle: r.uint32(),
  id: r.uvarint(),
  kind: r.text(),
  name: r.text(),
  components: readComponents(r),
  track: readStampedTrack(r, now),
});

/**
 * @param {ByteReader} r
 * @param {number} now a tick
 */
function readStampedTrack(r, now) {
  const tick = expand(r.fixed(2), 16, now);
  return readTrack(r.take(), tick);
}

/**
 * Reads an owned or a shared entity's change. The first one says what the entity is.
 * @param {ByteReader} r
 */
export const readOwned = (r) => ({
  id: r.uvarint(),
  lost: r.fixed(1) !== 0,
  components: readComponents(r),
  ...(r.left > 0 && { first: { kind: r.text(), name: r.text() } }),
});

/** @param {ByteReader} r */
export const readMessage = (r) => ({ name: r.text(), from: r.uvarint(), json: r.text() });

/** @type {(r: ByteReader) => Push} */
export const readPush = (r) => ({
  tick: r.uvarint(MAX_TICK),
  ticks: r.uvarint(MAX_PUSH_TICKS),
  velocity: vec(r.signed(), r.signed(), r.signed()),
});

/**
 * @param {ByteReader} r
 * @returns {Correction}
 */
export function readCorrection(r) {
  const head = { cause: r.fixed(1), epoch: r.uint32(), tick: r.uvarint(MAX_TICK) };
  const position = vec(r.signed(), r.signed(), r.signed());
  const body = new Body({
    position,
    size: r.signed(),
    speed: r.signed(),
    minZ: r.signed(),
    maxZ: r.signed(),
    spent: r.signed(),
    passes: r.left > 0 ? r.fixed(1) : 0,
  });
  if (body.size < 2 || body.size > MAX_BODY_SIZE || body.speed < 0 || body.speed > MAX_SPEED) throw new DamagedError();
  return { ...head, body };
}

/**
 * @param {ByteWriter} out
 * @param {string} name
 * @param {string} json
 */
export function writeMessage(out, name, json) {
  const bytes = utf8(json);
  if (bytes.length > MAX_MESSAGE_BYTES)
    throw new RangeError(`message "${name}" has ${bytes.length} bytes of JSON; the limit is ${MAX_MESSAGE_BYTES}`);
  const body = new ByteWriter();
  body.counted(utf8(name));
  body.uvarint(0);
  body.counted(bytes);
  out.byte(Op.message);
  out.counted(body.finish());
}

/** @param {Input} input */
export function writeInput({ epoch, complete, position, shown, legs }) {
  const out = new ByteWriter();
  out.uvarint(epoch);
  out.fixed(complete, 2);
  out.signed(position.x, position.y, position.z, (complete * TICK_MS - shown) | 0);
  out.uvarint(legs.length);
  for (const { tick, velocity, facing, animation } of legs) {
    const posed = animation !== 0 || !sameFacing(facing, FOLLOW_MOVEMENT);
    out.uvarint(2 * Math.min(complete - tick, MAX_LEG_AGE) + Number(posed));
    out.signed(velocity.x, velocity.y, velocity.z);
    if (posed) out.bytes(Uint8Array.of(...facing, animation));
  }
  return out.finish();
}

/**
 * The copy of a map that a player is in. Its name is "" on the map itself. A generated one
 * has a size of its own, and none of the map's zones; any other's is 0 by 0.
 * @typedef {{name: string, width: number, height: number}} Instance
 */

/** @type {Instance} */
export const NO_INSTANCE = Object.freeze({ name: "", width: 0, height: 0 });

/** @type {(reader: ByteReader) => Instance} */
export const readInstance = (reader) => ({ name: reader.text(), width: reader.signed(), height: reader.signed() });
