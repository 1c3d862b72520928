// Reads the text in a patch: new letters, and copies from older text.

/** @import { ArithReader } from "./arith.js" */
import { DamagedError, MAX_NUMBER, narrow } from "./arith.js";
import { ByteWriter, NO_BYTES, utf8 } from "./bytes.js";

/** Part of the format: one changed byte breaks every patch. */
const DICTIONARY = utf8(
  '{"zone_size":32,"bounds":{"x":0,"y":0,"width":0,"height":0},"tile_width":16,"tile_height":16,' +
    '"orientation":"orthogonal","render_order":"right-down","background":"#","layers":[{"id":1,"name":"",' +
    '"kind":"tiles","depth":"over","hidden":true,"opacity":1},{"id":2,"name":"","kind":"objects","opacity":1}],' +
    '"tilesets":[{"id":3,"name":"","asset":""},{"id":4,"image":"offset":"parallax":false,' +
    '{"decals":[[5,6,7,8,9]],"entities":[{"id":"","layer":1,"type":"","name":"","x":0.5,"y":0.25,"width":1,"height":1,' +
    '"rotation":0,"shape":"polygon","points":[{"x":0,"y":0}],"tile":{"tileset":1,"index":0},"order":1,"look":{"text":' +
    '"props":{"":""}},{"id":"}]}',
);

export const MAX_TEXT_BYTES = 16 << 20;
const RECENT_BYTES = 4096;
const PRIMING_BYTES = 1024;
const HASH_DIGITS = 32;
const HEX_DIGITS = utf8("0123456789abcdef");
/** A shorter copy does not move the place in the old text. */
const ANCHOR_LENGTH = 24;

const Context = { letter: 32, isLetter: 33, isCopy: 34, isHash: 35, follows: 36, skip: 37, distance: 38, toEnd: 39, length: 40 };
const Step = { none: 0, letter: 1, copy: 2, hash: 3 };

/** Reads the texts of one stream, each of which may copy from those before. */
export class TextReader {
  #in;
  /** @type {Uint8Array | null} null until the first text */
  #recent = null;

  /** @param {ArithReader} stream */
  constructor(stream) {
    this.#in = stream;
  }

  /**
   * @param {Uint8Array} old
   * @returns {Uint8Array}
   */
  read(old) {
    if (!this.#recent) this.#prime(DICTIONARY);
    this.#prime(old.subarray(0, PRIMING_BYTES));
    const recent = this.#recent ?? NO_BYTES;

    // All that a copy can reach, which ends with the new text so far.
    const all = new ByteWriter();
    for (const part of [DICTIONARY, recent, old]) all.bytes(part);
    const place = { start: all.length - old.length, end: all.length, follow: all.length - old.length };
    for (let last = Step.none; all.length - place.end <= MAX_TEXT_BYTES; ) {
      const previous = all.buffer[all.length - 1];
      if (this.#in.bitGiven(narrow(Context.isLetter, last), previous)) {
        last = Step.letter;
        let node = 1;
        while (node < 256) node = node * 2 + this.#in.bitGiven(narrow(Context.letter, node), previous);
        all.byte(node - 256);
      } else if (this.#in.bit(Context.isCopy)) {
        last = Step.copy;
        this.#copy(all, place);
      } else if (this.#in.bit(Context.isHash)) {
        last = Step.hash;
        for (let i = 0; i < HASH_DIGITS; i++) all.byte(HEX_DIGITS[this.#in.raw(4)]);
      } else {
        const text = all.buffer.slice(place.end, all.length);
        this.#recent = Uint8Array.of(...recent, ...text.subarray(-RECENT_BYTES)).subarray(-RECENT_BYTES);
        return text;
      }
    }
    throw new DamagedError();
  }

  /**
   * @param {ByteWriter} all
   * @param {{start: number, end: number, follow: number}} old where the old text lies, and where the last copy from it ended
   */
  #copy(all, old) {
    const from =
      old.end > old.start && this.#in.bit(Context.follows)
        ? old.follow + this.#in.signed(Context.skip)
        : all.length - 1 - this.#in.number(Context.distance, MAX_NUMBER);
    if (from < 0 || from >= all.length) throw new DamagedError();
    const inOld = from >= old.start && from < old.end;
    const length = inOld && this.#in.bit(Context.toEnd) ? old.end - from : 1 + this.#in.number(Context.length, MAX_TEXT_BYTES);
    for (let i = 0; i < length; i++) all.byte(all.buffer[from + i]); // a copy may overlap itself
    if (inOld && length >= ANCHOR_LENGTH) old.follow = from + length;
  }

  /** @param {Uint8Array} text teaches which letters are common */
  #prime(text) {
    for (const byte of text) {
      for (let i = 7, node = 1; i >= 0; i--) {
        const bit = (byte >> i) & 1;
        this.#in.teach(narrow(Context.letter, node), bit);
        node = node * 2 + bit;
      }
    }
  }
}
