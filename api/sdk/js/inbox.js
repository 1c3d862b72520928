/** @import { Span } from "./packet.js" */
import { ByteReader, ByteWriter } from "./bytes.js";
import { MAX_GAPS, MAX_PACKET } from "./packet.js";
import { DamagedError } from "./errors.js";

/** The most unread bytes. It is above the largest operation that a server sends. */
const LIMIT = 2 << 20;
/** The most pieces that wait for a gap before them to be filled. */
const MAX_EARLY = 256;
/** The most bytes in which a length is written. */
const LENGTH_BYTES = 10;

/** The receiving side of a stream. What does not fit is dropped, and so is sent again. */
export class Inbox {
  /** The offset of the first byte that has not come. */
  next = 0;
  /** @type {{offset: number, data: Uint8Array}[]} by rising offset */
  early = [];
  #ready = new ByteWriter();
  #read = 0;

  /**
   * @param {number} offset
   * @param {Uint8Array} data
   */
  add(offset, data) {
    const { early } = this;
    const end = offset + data.length;
    if (end <= this.next || end - this.next > LIMIT - (this.#ready.length - this.#read)) return;
    if (offset > this.next) {
      let i = early.length;
      while (i > 0 && early[i - 1].offset > offset) i--;
      const known = i > 0 && early[i - 1].offset + early[i - 1].data.length >= end;
      if (!known && early.length < MAX_EARLY) early.splice(i, 0, { offset, data });
      return;
    }
    if (this.#read > this.#ready.length / 2) {
      this.#ready.drop(this.#read);
      this.#read = 0;
    }
    early.unshift({ offset, data });
    while (early.length > 0 && early[0].offset <= this.next) {
      const fresh = early[0].data.subarray(this.next - early[0].offset);
      this.#ready.bytes(fresh);
      this.next += fresh.length;
      early.shift();
    }
  }

  /** @returns {Span[]} what is missing before the early pieces, counted from next */
  gaps() {
    const gaps = [];
    let at = this.next;
    for (const { offset, data } of this.early) {
      if (offset > at && gaps.length < MAX_GAPS) gaps.push({ start: at - this.next, end: offset - this.next });
      at = Math.max(at, offset + data.length);
    }
    return gaps;
  }

  /** @returns {{op: number, body: Uint8Array} | null} the next whole operation, valid until the next add */
  readOp() {
    const unread = this.#ready.buffer.subarray(this.#read, this.#ready.length);
    if (unread.length <= LENGTH_BYTES && unread.subarray(1).every((byte) => byte >= 128)) return null;
    const reader = new ByteReader(unread);
    const op = reader.fixed(1);
    const length = reader.uvarint();
    if (op === 0 || length > LIMIT - MAX_PACKET - reader.at) throw new DamagedError();
    if (length > reader.left) return null;
    this.#read += reader.at + length;
    return { op, body: reader.take(length) };
  }
}
