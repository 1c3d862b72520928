import { DamagedError } from "./errors.js";
import { sha256 } from "./sha256.js";

/** @type {Uint8Array} */
export const NO_BYTES = new Uint8Array(0);

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** @type {(text: string) => Uint8Array} */
export const utf8 = (text) => new TextEncoder().encode(text);

/** @type {(bytes: Uint8Array) => any} */
export const parseJSON = (bytes) => JSON.parse(decoder.decode(bytes));

/** @type {(bytes: Uint8Array) => string} */
export const toHex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

/** @type {(text: string) => Uint8Array} */
export const fromBase64 = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));

/**
 * The hash that names a zone, a layout or an asset, in hex.
 * @type {(bytes: Uint8Array) => string}
 */
export const hashOf = (bytes) => toHex(sha256(bytes).subarray(0, 16));

/** Bytes that grow at the end. */
export class ByteWriter {
  buffer = new Uint8Array(256);
  length = 0;

  /** @param {number} count */
  #reserve(count) {
    if (this.length + count <= this.buffer.length) return;
    const larger = new Uint8Array(2 * (this.length + count));
    larger.set(this.buffer);
    this.buffer = larger;
  }

  /** @param {number} value */
  byte(value) {
    this.#reserve(1);
    this.buffer[this.length++] = value;
  }

  /** @param {Uint8Array} bytes */
  bytes(bytes) {
    this.#reserve(bytes.length);
    this.buffer.set(bytes, this.length);
    this.length += bytes.length;
  }

  /** @param {number} value from 0 to 2^53, in groups of seven bits from the lowest */
  uvarint(value) {
    for (; value >= 128; value = Math.floor(value / 128)) this.byte((value % 128) + 128);
    this.byte(value);
  }

  /** @param {...number} values */
  signed(...values) {
    for (const value of values) this.uvarint(value < 0 ? -2 * value - 1 : 2 * value);
  }

  /**
   * @param {number} value whose low bytes are written, the highest first
   * @param {number} count at most 4
   */
  fixed(value, count) {
    while (count-- > 0) this.byte(value >>> (8 * count));
  }

  /** @param {Uint8Array} bytes written after their length */
  counted(bytes) {
    this.uvarint(bytes.length);
    this.bytes(bytes);
  }

  /** @param {number} count of bytes to remove from the start */
  drop(count) {
    this.buffer.copyWithin(0, count, this.length);
    this.length -= count;
  }

  finish() {
    return this.buffer.slice(0, this.length);
  }
}

/** @type {(folded: number) => number} */
export const unfold = (folded) => (folded % 2 === 0 ? folded / 2 : -(folded + 1) / 2);

/** Reads what a ByteWriter wrote. Each method throws a DamagedError where it must. */
export class ByteReader {
  #bytes;
  at = 0;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.#bytes = bytes;
  }

  get left() {
    return this.#bytes.length - this.at;
  }

  /** @param {number} count */
  take(count = this.left) {
    if (count > this.left) throw new DamagedError();
    return this.#bytes.subarray(this.at, (this.at += count));
  }

  /** @param {number} count */
  fixed(count) {
    return this.take(count).reduce((value, byte) => value * 256 + byte, 0);
  }

  uvarint(most = Number.MAX_SAFE_INTEGER, least = 0) {
    for (let value = 0, weight = 1; this.left > 0 && weight < 2 ** 64; weight *= 128) {
      const byte = this.#bytes[this.at++];
      value += (byte & 127) * weight;
      if (byte < 128 && value >= least && value <= most) return value;
      if (byte < 128) break;
    }
    throw new DamagedError();
  }

  uint32() {
    return this.uvarint(2 ** 32 - 1);
  }

  signed() {
    return unfold(this.uint32());
  }

  counted() {
    return this.take(this.uvarint());
  }

  text() {
    return decoder.decode(this.counted());
  }

  /**
   * @template T
   * @param {() => T} readItem which takes a byte or more
   */
  list(readItem) {
    return Array.from({ length: this.uvarint(this.left) }, readItem);
  }
}
