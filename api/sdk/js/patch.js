/** @import { Flat } from "./flat.js" */
import { ArithReader, narrow } from "./arith.js";
import { NO_BYTES } from "./bytes.js";
import { DamagedError } from "./errors.js";
import {
  canonicalBytes,
  EMPTY,
  FLIP,
  isEmpty,
  MAX_PLANE_ID,
  MAX_ZONE_CELLS,
  MAX_ZONE_SIZE,
  parseFlat,
  SOLID_PLANE,
  TILESET,
} from "./flat.js";
import { readText } from "./patchtext.js";

// The numbers are part of the format.
const Context = {
  size: 1,
  planeChanged: 2,
  planeCleared: 3,
  morePlanes: 4,
  planeID: 5,
  hasCells: 6,
  wholePlane: 7,
  box: 8,
  cellChanged: 9,
  guess: 10,
  sameTileset: 11,
  tileset: 12,
  flip: 13,
  index: 14,
  textChanged: 15,
  afterBoth: 22,
  afterLeft: 23,
  afterUp: 24,
  afterOld: 25,
};

const GUESS_MASK = 2 ** 14 - 1;

/** @type {(cell: number) => number} */
const fold = (cell) => (cell >>> 0) + Math.imul(cell / FLIP, 0x10001);

/** @type {(context: number, cell: number) => number} */
const slotAfter = (context, cell) => narrow(context, fold(cell)) & GUESS_MASK;

/** @type {(left: number, up: number) => number} */
const slotAfterBoth = (left, up) => slotAfter(narrow(Context.afterBoth, fold(left)), up);

/**
 * Damage, or the wrong old bytes, may give a wrong zone and no error: check its hash.
 * @param {Uint8Array} old a zone's canonical bytes, which a snapshot ignores
 * @param {Uint8Array} patch
 * @returns {Uint8Array} canonical bytes
 */
export function applyZone(old, patch) {
  const reader = new PatchReader(patch);
  const zone = reader.zone(reader.raw(1) ? parseFlat(old) : EMPTY);
  reader.finish();
  return canonicalBytes(zone);
}

/**
 * Is applyZone for a layout, whose canonical bytes are its JSON.
 * @param {Uint8Array} old
 * @param {Uint8Array} patch
 * @returns {Uint8Array}
 */
export function applyLayout(old, patch) {
  const reader = new PatchReader(patch);
  const layout = reader.text(reader.raw(1) ? old : NO_BYTES);
  reader.finish();
  return layout;
}

class PatchReader extends ArithReader {
  /** Of the last cell that was spelt out. */
  #tileset = 0;
  /** What came last in each setting. */
  #guesses = new Float64Array(GUESS_MASK + 1);

  /** @param {Uint8Array} old */
  text(old) {
    return this.bit(Context.textChanged) ? readText(this, old) : old;
  }

  /**
   * @param {Flat} old
   * @returns {Flat}
   */
  zone(old) {
    const size = isEmpty(old) ? this.number(Context.size, MAX_ZONE_SIZE) : old.size;
    if (size === 0) return EMPTY;
    /** @type {Flat["planes"]} */
    const planes = [];
    /** @type {(id: number, cells: Float64Array | null) => void} */
    const keep = (id, cells) => {
      if (cells?.some((cell) => cell !== 0)) planes.push({ id, cells });
    };
    for (const { id, cells } of old.planes) {
      keep(id, this.bitGiven(Context.planeChanged, id) ? this.#changedPlane(id, cells, size) : cells);
    }
    const oldIDs = new Set(old.planes.map(({ id }) => id));
    for (let id = 0, count = oldIDs.size; this.bitGiven(Context.morePlanes, id); id++) {
      id += this.number(narrow(Context.planeID, id), MAX_PLANE_ID);
      if (id > MAX_PLANE_ID || oldIDs.has(id) || ++count * size * size > 2 * MAX_ZONE_CELLS) throw new DamagedError();
      keep(id, this.#cells(id, null, size));
    }
    const flat = { size, planes: planes.sort((a, b) => a.id - b.id), text: this.text(old.text) };
    return isEmpty(flat) ? EMPTY : flat;
  }

  /**
   * @param {number} id
   * @param {Float64Array} old
   * @param {number} size
   */
  #changedPlane(id, old, size) {
    const guesses = this.#guesses;
    for (let i = 0; id !== SOLID_PLANE && i < old.length; i++) {
      const left = i % size > 0 ? old[i - 1] : 0;
      const up = i >= size ? old[i - size] : 0;
      guesses[slotAfterBoth(left, up)] =
        guesses[slotAfter(Context.afterLeft, left)] =
        guesses[slotAfter(Context.afterUp, up)] =
          old[i];
    }
    if (!this.bit(Context.planeCleared)) return this.#cells(id, old, size);
    return this.bit(Context.hasCells) ? this.#cells(id, null, size) : null;
  }

  /**
   * The range of columns or rows that holds every change.
   * @param {number} size
   */
  #span(size) {
    const first = this.raw(32 - Math.clz32(size - 1));
    const last = first + this.number(Context.box, MAX_ZONE_SIZE);
    if (last >= size) throw new DamagedError();
    return [first, last];
  }

  /**
   * @param {number} id
   * @param {Float64Array | null} base null when all its cells are empty
   * @param {number} size
   */
  #cells(id, base, size) {
    const old = base ?? new Float64Array(size * size);
    const [x0, x1, y0, y1] = this.bit(Context.wholePlane)
      ? [0, size - 1, 0, size - 1]
      : [...this.#span(size), ...this.#span(size)];
    const out = old.slice();
    const guesses = this.#guesses;
    /** @type {(x: number, y: number) => number} */
    const changed = (x, y) => +(x >= 0 && x < size && y >= 0 && out[y * size + x] !== old[y * size + x]);
    const kind = narrow(Context.cellChanged, (+!base << 1) | +(id === SOLID_PLANE));
    for (let y = y0; y <= y1; y++) {
      for (let x = x0; x <= x1; x++) {
        const i = y * size + x;
        const was = old[i];
        const left = x > 0 ? out[i - 1] : 0;
        const up = y > 0 ? out[i - size] : 0;
        let near = changed(x - 1, y) | (changed(x, y - 1) << 1);
        let detail =
          changed(x + 1, y - 1) |
          (changed(x - 1, y - 1) << 1) |
          (+(was === left) << 2) |
          (+(was === up) << 3) |
          (+(was === 0) << 4);
        if (id === SOLID_PLANE) {
          if (this.bitGiven(narrow(kind, near), detail)) out[i] = 1 - was;
          continue;
        }
        const byBoth = slotAfterBoth(left, up);
        const byLeft = slotAfter(Context.afterLeft, left);
        const byUp = slotAfter(Context.afterUp, up);
        const byOld = slotAfter(Context.afterOld, was);
        near |= +(guesses[byBoth] === was) << 2;
        detail |= (+(guesses[byLeft] === was) << 5) | (+(guesses[byUp] === was) << 6) | (+(guesses[byOld] === was) << 7);
        if (this.bitGiven(narrow(kind, near), detail)) {
          const next = left !== 0 && left >>> 0 !== FLIP - 1 ? left + 1 : left;
          out[i] = this.#cell(was, [guesses[byBoth], guesses[byLeft], guesses[byUp], guesses[byOld], left, up, next, 0]);
        }
        guesses[byBoth] = guesses[byLeft] = guesses[byUp] = guesses[byOld] = out[i];
      }
    }
    return out;
  }

  /**
   * A tile that is not `was`: one of the guesses, or spelt out.
   * @param {number} was
   * @param {number[]} guesses
   */
  #cell(was, guesses) {
    for (let i = 0, tried = 0; i < guesses.length; i++) {
      const guess = guesses[i];
      if (guess === was || (tried >> i) & 1) continue;
      let agreed = 0;
      for (let j = i; j < guesses.length; j++) agreed |= +(guesses[j] === guess) << j;
      if (this.bitGiven(narrow(Context.guess, (i << 1) | +(guess === 0)), agreed)) return guess;
      tried |= agreed;
    }
    if (this.#tileset === 0 || !this.bit(Context.sameTileset)) this.#tileset = 1 + this.number(Context.tileset, 2 ** 16 - 2);
    const flip = this.number(Context.flip, 15);
    return this.#tileset * TILESET + flip * FLIP + this.number(narrow(Context.index, this.#tileset), FLIP - 1);
  }
}
