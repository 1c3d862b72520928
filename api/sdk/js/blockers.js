/** @import { Collision } from "./blocks.js" */
/** @import { Terrain } from "./body.js" */
/** @import { Tracked } from "./roster.js" */
/** @import { Track } from "./track.js" */
/** @import { Vec } from "./vec.js" */
import { classesIn, partBlock, WALL } from "./blocks.js";
import { QUARTER_SHIFT } from "./floor.js";
import { add, equal, scale, toSteps, UNIT, UNIT_SHIFT, ZERO } from "./vec.js";

const BLOCKS = "everacre.blocks";

/** The most tiles along a box's side. */
const MAX_SIDE = 32;

/** @typedef {{centre: Vec, width: number, height: number, class?: string}} Box */

/** @type {(x: number, y: number) => number} */
const keyOf = (x, y) => x * 2 ** 24 + y;

/** The entities in view that stop the player, laid over a terrain. */
export class Blockers {
  /** The player, whom its own block does not stop. */
  self = 0;
  /** @type {Map<number, Box & {track: Track}>} by id */
  #boxes = new Map();
  /** @type {Terrain} */
  #terrain = { solid: () => true };
  /** @type {Map<number, number> | null} null while they are out of date */
  #cells = null;
  /** @type {Collision | undefined} */
  collision;

  /**
   * Takes note of an entity that came, changed or went.
   * @param {Tracked} entity
   * @param {boolean} blocks whether it would, with the component
   */
  follow(entity, blocks) {
    const block = blocks && entity.id !== this.self && !entity.latest.has("everacre.carried") ? entity.latest.get(BLOCKS) : undefined;
    /** @type {(tiles?: number) => number} */
    const side = (tiles) => (tiles ? toSteps({ x: Math.min(Math.max(tiles, 0), MAX_SIDE), y: 0 }).x : UNIT);
    if (block === undefined && !this.#boxes.delete(entity.id)) return;
    if (block !== undefined)
      this.#boxes.set(entity.id, { track: entity.track, centre: ZERO, width: side(block?.width), height: side(block?.height), class: block?.class });
    this.#cells = null;
  }

  /**
   * @param {Terrain} terrain
   * @param {number} tick
   * @returns {Terrain} with the blockers as they are at that tick
   */
  over(terrain, tick) {
    if (this.#boxes.size === 0) return terrain;
    if (terrain.collision !== this.collision) this.#cells = null;
    this.#terrain = terrain;
    this.collision = terrain.collision;
    for (const box of this.#boxes.values()) {
      const { from, velocity, tick: since } = box.track.last;
      const centre = add(from, scale(velocity, Math.max(tick - since, 0), 1));
      if (!equal(centre, box.centre)) [box.centre, this.#cells] = [centre, null];
    }
    if (!this.#cells) {
      const cells = (this.#cells = new Map());
      this.each((x, y, block) => cells.set(keyOf(x, y), cells.get(keyOf(x, y)) | block));
    }
    return this;
  }

  /** @param {(x: number, y: number, block: number) => void} visit takes each tile that one blocks, as of the last `over` */
  each(visit) {
    for (const box of this.#boxes.values()) cover(box, this.collision, visit);
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  block(x, y) {
    const terrain = this.#terrain;
    return (this.#cells?.get(keyOf(x, y)) ?? 0) | (terrain.block?.(x, y) ?? (terrain.solid(x, y) ? WALL : 0));
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  solid(x, y) {
    return (classesIn(this.block(x, y)) & ~(this.collision?.walkable ?? 0)) !== 0;
  }
}

/**
 * Visits each tile that a box blocks. Its edges go to the nearest border of a tile,
 * or at a precision of 4 to that of a quarter. It covers at least its centre.
 * @param {Box} box
 * @param {Collision | undefined} collision
 * @param {(x: number, y: number, block: number) => void} visit
 */
export function cover(box, collision, visit) {
  const shift = collision?.precision === 4 ? QUARTER_SHIFT : UNIT_SHIFT;
  /** @type {(middle: number, length: number) => number[]} */
  const quarters = (middle, length) => {
    const [from, to] = [middle - (length >> 1), middle + (length >> 1)].map((edge) => (edge + (1 << shift) / 2) >> shift);
    return (from < to ? [from, to] : [middle >> shift, (middle >> shift) + 1]).map((cell) => cell << (shift - QUARTER_SHIFT));
  };
  const [left, right] = quarters(box.centre.x, box.width);
  const [top, bottom] = quarters(box.centre.y, box.height);
  const classes = 1 << ((collision?.classes ?? []).indexOf(box.class ?? "") + 1);
  for (let y = top >> 2; 4 * y < bottom; y++) {
    for (let x = left >> 2; 4 * x < right; x++) {
      const row = (1 << Math.min(right - 4 * x, 4)) - (1 << Math.max(left - 4 * x, 0));
      let part = 0;
      for (let i = Math.max(top - 4 * y, 0); i < Math.min(bottom - 4 * y, 4); i++) part |= row << (4 * i);
      visit(x, y, partBlock(classes, part));
    }
  }
}
