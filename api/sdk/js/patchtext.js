// Reads the text in a patch: new letters, and copies from older text.

/** @import { ArithReader } from "./arith.js" */
import { MAX_NUMBER, narrow } from "./arith.js";
import { ByteWriter, utf8 } from "./bytes.js";
import { DamagedError } from "./errors.js";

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

const MAX_TEXT_BYTES = 16 << 20;
const PRIMING_BYTES = 1024;
const HASH_DIGITS = 32;
const HEX_DIGITS = utf8("0123456789abcdef");
/** A shorter copy does not move the place in the old text. */
const ANCHOR_LENGTH = 24;

const Context = {
  letter: 32,
  isLetter: 33,
  isCopy: 34,
  isHash: 35,
  follows: 36,
  skip: 37,
  distance: 38,
  toEnd: 39,
  length: 40,
};
const Step = { none: 0, letter: 1, copy: 2, hash: 3 };

/**
 * @param {ArithReader} stream
 * @param {Uint8Array} old
 * @returns {Uint8Array}
 */
export function readText(stream, old) {
  // All that a copy can reach, which ends with the new text so far.
  const all = new ByteWriter();
  all.bytes(DICTIONARY);
  all.bytes(old);
  prime(stream, all.buffer.subarray(0, DICTIONARY.length + Math.min(old.length, PRIMING_BYTES)));

  const place = { start: DICTIONARY.length, end: all.length, follow: DICTIONARY.length };
  for (let last = Step.none; all.length - place.end <= MAX_TEXT_BYTES;) {
    const previous = all.buffer[all.length - 1];
    if (stream.bitGiven(narrow(Context.isLetter, last), previous)) {
      last = Step.letter;
      let node = 1;
      while (node < 256) node = node * 2 + stream.bitGiven(narrow(Context.letter, node), previous);
      all.byte(node - 256);
    } else if (stream.bit(Context.isCopy)) {
      last = Step.copy;
      copy(stream, all, place);
    } else if (stream.bit(Context.isHash)) {
      last = Step.hash;
      for (let i = 0; i < HASH_DIGITS; i++) all.byte(HEX_DIGITS[stream.raw(4)]);
    } else {
      return all.buffer.slice(place.end, all.length);
    }
  }
  throw new DamagedError();
}

/**
 * @param {ArithReader} stream
 * @param {ByteWriter} all
 * @param {{start: number, end: number, follow: number}} old where the old text lies, and where the last copy from it ended
 */
function copy(stream, all, old) {
  const from =
    old.end > old.start && stream.bit(Context.follows)
      ? old.follow + stream.signed(Context.skip)
      : all.length - 1 - stream.number(Context.distance, MAX_NUMBER);
  if (from < 0 || from >= all.length) throw new DamagedError();
  const inOld = from >= old.start && from < old.end;
  const length = inOld && stream.bit(Context.toEnd) ? old.end - from : 1 + stream.number(Context.length, MAX_TEXT_BYTES);
  for (let i = 0; i < length; i++) all.byte(all.buffer[from + i]); // a copy may overlap itself
  if (inOld && length >= ANCHOR_LENGTH) old.follow = from + length;
}

/**
 * Teaches which letters are common.
 * @param {ArithReader} stream
 * @param {Uint8Array} text
 */
function prime(stream, text) {
  for (const byte of text) {
    for (let i = 7, node = 1; i >= 0; i--) {
      const bit = (byte >> i) & 1;
      stream.teach(narrow(Context.letter, node), bit);
      node = node * 2 + bit;
    }
  }
}
