// Reads the adaptive binary arithmetic code in which patches are written.

import { unfold } from "./bytes.js";
import { DamagedError } from "./errors.js";

const HALF = 1 << 15; // chances are in 65,536ths
const MAX_SEEN = 60;
const MODELLED_BITS = 12;
/** How far a reader runs past the end of a sound stream. */
const LOOKAHEAD = 3;

export const MAX_NUMBER = 2 ** 48 - 2;

/**
 * Derives a narrower context.
 * @param {number} context
 * @param {number} detail
 */
export function narrow(context, detail) {
  const h = Math.imul(Math.imul(context, 0x2c9277b5) + detail + 1, 0x9e3779b1);
  return h ^ (h >>> 15);
}

/** Reads one stream. Each method throws a DamagedError where it must. */
export class ArithReader {
  #low = 0;
  #high = 0xffffffff;
  #code = 0;
  #position = 0;
  #bytes;
  // The odds of each context: the chance of a 1, and how often it was seen.
  #ones = new Uint16Array(1 << 16);
  #seen = new Uint8Array(1 << 16);

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.#bytes = bytes;
    for (let i = 0; i < 4; i++) this.#shiftIn();
  }

  /** Checks that nothing is left. */
  finish() {
    if (this.#position !== this.#bytes.length + LOOKAHEAD) throw new DamagedError();
  }

  /** @param {number} context */
  bit(context) {
    const slot = this.#slot(context, HALF, 1);
    const bit = this.#split(this.#ones[slot]);
    this.#learn(slot, bit);
    return bit;
  }

  /**
   * A decision that may hang on a detail which is rarely seen twice.
   * @param {number} context
   * @param {number} detail
   */
  bitGiven(context, detail) {
    const wide = this.#slot(context, HALF, 1);
    const close = this.#slot(narrow(context, detail), this.#ones[wide], 2);
    const bit = this.#split(this.#ones[close]);
    this.#learn(wide, bit);
    this.#learn(close, bit);
    return bit;
  }

  /**
   * Learns a decision without reading one.
   * @param {number} context
   * @param {number} bit
   */
  teach(context, bit) {
    this.#learn(this.#slot(context, HALF, 1), bit);
  }

  /** @param {number} count of bits at even odds */
  raw(count) {
    let value = 0;
    for (let i = 0; i < count; i++) value = value * 2 + this.#split(HALF);
    return value;
  }

  /**
   * @param {number} context
   * @param {number} most
   */
  number(context, most) {
    let length = 0;
    while (length < 47 && this.bit(narrow(context, length))) length++;
    const digits = narrow(context, 64 + length);
    const rest = Math.max(length - MODELLED_BITS, 0);
    let value = 1;
    for (let i = rest; i < length; i++) value = value * 2 + this.bit(narrow(digits, value));
    value = value * 2 ** rest + this.raw(rest) - 1;
    if (value > most) throw new DamagedError();
    return value;
  }

  /** @param {number} context */
  signed(context) {
    return unfold(this.number(context, MAX_NUMBER));
  }

  #shiftIn() {
    if (this.#position >= this.#bytes.length + LOOKAHEAD) throw new DamagedError();
    this.#code = ((this.#code << 8) | (this.#bytes[this.#position++] ?? 0)) >>> 0;
  }

  /** @param {number} one */
  #split(one) {
    const middle = this.#low + Math.floor(((this.#high - this.#low) * one) / 65536);
    const bit = this.#code <= middle ? 1 : 0;
    if (bit) this.#high = middle;
    else this.#low = middle + 1;
    while ((this.#low ^ this.#high) >>> 24 === 0) {
      this.#shiftIn();
      this.#low = (this.#low << 8) >>> 0;
      this.#high = ((this.#high << 8) | 0xff) >>> 0;
    }
    return bit;
  }

  /**
   * @param {number} context
   * @param {number} one the chance that it starts with
   * @param {number} seen
   */
  #slot(context, one, seen) {
    const slot = context & 0xffff;
    if (this.#seen[slot] === 0) {
      this.#ones[slot] = one;
      this.#seen[slot] = seen;
    }
    return slot;
  }

  /**
   * @param {number} slot
   * @param {number} bit
   */
  #learn(slot, bit) {
    const one = this.#ones[slot];
    const weight = this.#seen[slot] + 1;
    this.#ones[slot] = bit ? one + (((0xffff - one) / weight) | 0) : one - ((one / weight) | 0);
    this.#seen[slot] = Math.min(weight, MAX_SEEN);
  }
}
