// Reads legs, which are packed into bits.

/** @import { Leg } from "./track.js" */
import { unfold } from "./bytes.js";
import { DamagedError } from "./errors.js";
import { FOLLOW_MOVEMENT } from "./facing.js";
import { legAt, Track } from "./track.js";
import { add, vec, ZERO } from "./vec.js";

const Movement = { stop: 0, turn: 1, level: 2, long: 3 };
const Face = { follows: 0, upright: 1 };

class BitReader {
  #bytes;
  #at = 0;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.#bytes = bytes;
  }

  /** @param {number} count the highest first */
  read(count) {
    const end = this.#at + count;
    if (end > this.#bytes.length * 8) throw new DamagedError();
    let value = 0;
    for (; this.#at < end; this.#at++) value = value * 2 + ((this.#bytes[this.#at >> 3] >> (7 - (this.#at & 7))) & 1);
    return value;
  }

  /** @param {number} count of bits in two's complement */
  twos(count) {
    return (this.read(count) << (32 - count)) >> (32 - count);
  }

  /** @param {number} order of the exponential-Golomb code */
  golomb(order) {
    let count = order;
    while (!this.read(1)) {
      if (++count > 32) throw new DamagedError();
    }
    return 2 ** count + this.read(count) - 2 ** order;
  }

  /** @param {number} order */
  signed(order) {
    return unfold(this.golomb(order));
  }

  /**
   * @param {Leg} before
   * @param {number} now a tick
   * @returns {Leg}
   */
  leg(before, now) {
    const moved = this.read(1);
    const faced = this.read(1);
    const animated = this.read(1);
    const tick = now - this.golomb(2);
    let from = legAt(before, tick);
    let { velocity, facing, animation } = before;
    switch (moved ? this.read(2) : null) {
      case Movement.stop:
        velocity = ZERO;
        break;
      case Movement.turn:
        velocity = add(velocity, vec(this.twos(6), this.twos(6), 0));
        break;
      case Movement.level:
        velocity = vec(this.twos(8), this.twos(8), 0);
        break;
      case Movement.long:
        if (this.read(1)) {
          from = vec(this.signed(14), this.signed(14), this.signed(2));
          velocity = vec(this.signed(2), this.signed(2), this.signed(2));
        } else {
          velocity = vec(this.twos(12), this.twos(12), this.twos(12));
        }
    }
    if (faced) {
      const kind = this.read(2);
      if (kind === Face.follows) facing = FOLLOW_MOVEMENT;
      else if (kind === Face.upright) facing = [0, 0, this.twos(8), this.twos(8)];
      else facing = [this.twos(8), this.twos(8), this.twos(8), this.twos(8)];
    }
    if (animated) animation = this.read(8);
    return { tick, from, velocity, facing, animation };
  }
}

/**
 * Reads the new legs of a zone's entities.
 * @param {Uint8Array} body
 * @param {number} now a tick
 * @param {(handle: number) => Leg} lastLeg
 * @param {(handle: number, leg: Leg) => void} addLeg
 */
export function readMoves(body, now, lastLeg, addLeg) {
  const bits = new BitReader(body);
  const order = bits.read(4);
  for (let left = bits.golomb(1) + 1, handle = 0; left > 0; left--) {
    handle = (handle + bits.golomb(order)) >>> 0;
    addLeg(handle, bits.leg(lastLeg(handle), now));
  }
}

/**
 * Reads the recent legs of an entity that comes into view.
 * @param {Uint8Array} body
 * @param {number} now a tick
 */
export function readTrack(body, now) {
  const bits = new BitReader(body);
  const track = new Track();
  track.heading = vec(bits.signed(2), bits.signed(2), 0);
  let leg = { tick: 0, from: ZERO, velocity: ZERO, facing: FOLLOW_MOVEMENT, animation: 0 };
  for (let left = bits.golomb(0) + 1; left > 0; left--) track.add((leg = bits.leg(leg, now)));
  return track;
}
