/** @import { Flat } from "./flat.js" */
import { ArithReader, DamagedError, MAX_NUMBER, narrow } from "./arith.js";
import { EMPTY, FLIP, isEmpty, MAX_PLANE_ID, MAX_ZONE_CELLS, MAX_ZONE_SIZE, SOLID_PLANE, TILESET } from "./flat.js";
import { TextReader } from "./patchtext.js";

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
  moreZones: 16,
  zoneY: 17,
  zoneX: 18,
  zoneRemoved: 19,
  version: 20,
  based: 21,
  afterBoth: 22,
  afterLeft: 23,
  afterUp: 24,
  afterOld: 25,
};

/** Bounds the cells and text of one stream, since a few bytes can stand for very many. */
const MAX_WORK = 2 ** 30;
const GUESS_MASK = 2 ** 14 - 1;

/** @type {(cell: number) => number} */
const fold = (cell) => (cell >>> 0) + Math.imul(cell / FLIP, 0x10001);

/** @type {(context: number, cell: number) => number} */
const slotAfter = (context, cell) => narrow(context, fold(cell)) & GUESS_MASK;

/** @type {(left: number, up: number) => number} */
const slotAfterBoth = (left, up) => slotAfter(narrow(Context.afterBoth, fold(left)), up);

/** Reads the zones and texts of one patch. */
export class PatchReader extends ArithReader {
  #texts = new TextReader(this);
  #work = 0;
  /** Of the last cell that was spelt out. */
  #tileset = 0;
  /** What came last in each setting. */
  #guesses = new Float64Array(GUESS_MASK + 1);

  /** @param {Uint8Array} old */
  text(old) {
    if (!this.bit(Context.textChanged)) return old;
    const text = this.#texts.read(old);
    this.#spend(text.length);
    return text;
  }

  /**
   * @param {{x: number, y: number}} last
   * @returns {{x: number, y: number} | null} the next zone of a map's patch
   */
  nextZone(last) {
    if (!this.bit(Context.moreZones)) return null;
    const dy = this.signed(Context.zoneY);
    const at = { x: last.x + this.signed(narrow(Context.zoneX, +(dy !== 0))), y: last.y + dy };
    if (at.x !== (at.x | 0) || at.y !== (at.y | 0)) throw new DamagedError();
    return at;
  }

  /**
   * What became of one zone of a map.
   * @param {Flat} old
   * @param {number} oldVersion
   */
  entry(old, oldVersion) {
    if (!isEmpty(old) && this.bit(Context.zoneRemoved)) return { flat: EMPTY, version: 0 };
    const version = oldVersion + 1 + this.number(Context.version, MAX_NUMBER);
    return { flat: this.zone(!isEmpty(old) && this.bit(Context.based) ? old : EMPTY), version };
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
      this.#spend(size * size);
    };
    for (const { id, cells } of old.planes) {
      keep(id, this.bitGiven(Context.planeChanged, id) ? this.#changedPlane(id, cells, size) : cells);
    }
    const oldIDs = new Set(old.planes.map(({ id }) => id));
    for (let id = 0; this.bitGiven(Context.morePlanes, id); id++) {
      id += this.number(narrow(Context.planeID, id), MAX_PLANE_ID);
      if (id > MAX_PLANE_ID || oldIDs.has(id) || (planes.length + 1) * size * size > MAX_ZONE_CELLS) throw new DamagedError();
      keep(id, this.#cells(id, null, size));
    }
    const flat = { size, planes: planes.sort((a, b) => a.id - b.id), text: this.text(old.text) };
    return isEmpty(flat) ? EMPTY : flat;
  }

  /** @param {number} work */
  #spend(work) {
    this.#work += work;
    if (this.#work > MAX_WORK) throw new DamagedError("the patch holds more than 2^30 cells");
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
      guesses[slotAfterBoth(left, up)] = guesses[slotAfter(Context.afterLeft, left)] = guesses[slotAfter(Context.afterUp, up)] = old[i];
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
    const [x0, x1, y0, y1] = this.bit(Context.wholePlane) ? [0, size - 1, 0, size - 1] : [...this.#span(size), ...this.#span(size)];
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
        let detail = changed(x + 1, y - 1) | (changed(x - 1, y - 1) << 1) | (+(was === left) << 2) | (+(was === up) << 3) | (+(was === 0) << 4);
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
