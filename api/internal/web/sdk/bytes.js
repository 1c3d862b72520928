import { sha256 } from "./sha256.js";

export const NO_BYTES = new Uint8Array(0);

/** @type {(text: string) => Uint8Array} */
export const utf8 = (text) => new TextEncoder().encode(text);

/** @type {(bytes: Uint8Array) => any} */
export const parseJSON = (bytes) => JSON.parse(new TextDecoder().decode(bytes));

/** @type {(bytes: Uint8Array) => string} */
export const toHex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

/** @type {(hex: string) => Uint8Array} */
export const fromHex = (hex) => Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16));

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

  /** @param {number} value */
  varint(value) {
    this.uvarint(value < 0 ? -2 * value - 1 : 2 * value);
  }

  finish() {
    return this.buffer.slice(0, this.length);
  }
}
