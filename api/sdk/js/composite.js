/** @import { Layout, Tile, Zone } from "./content.js" */
/** @import { EditedZone } from "./edits.js" */
import { stops, WALL } from "./blocks.js";
import { COLLISION_LAYER, editAt, ERASED, keyOf, LIVE_CELLS, LIVE_SIZE, NO_EDITS, tileOf } from "./edits.js";

/** @typedef {{x: number, y: number, layer: number}} Cell a tile of the map, on a layer; layer 0 is its collision */

/** @type {(zone: Zone, layer: number) => (Tile | null)[] | undefined} */
const planeOf = (zone, layer) => zone.planes.find((plane) => plane.layer === layer)?.cells;

/** @type {(zone: Zone) => boolean} */
const holdsAnything = (zone) => zone.planes.length + zone.decals.length + zone.objects.length > 0 || Boolean(zone.solid ?? zone.blocks);

/** Lays edits over the builders' zones. An edit copies only what it touches, so the rest can be compared with ===. */
export class Composite {
  /** @type {Layout | null} */
  #layout = null;
  /** @type {ReadonlyMap<string, Zone>} */
  #base = new Map();
  /** @type {ReadonlyMap<string, EditedZone>} */
  #edited = new Map();
  /** @type {Map<string, Zone>} */
  #played = new Map();

  /** A new Map of the zones as played that hold anything. */
  zones() {
    return new Map([...this.#played].filter(([, zone]) => holdsAnything(zone)));
  }

  /**
   * @param {Layout} layout
   * @param {ReadonlyMap<string, Zone>} base all that are loaded, empty ones too
   */
  setBase(layout, base) {
    /** @type {(key: string) => boolean} */
    const isKept = (key) => layout === this.#layout && base.get(key) === this.#base.get(key);
    const kept = new Map([...this.#played].filter(([key]) => isKept(key)));
    this.#layout = layout;
    this.#base = base;
    this.#played = new Map([...base, ...kept]);
    const size = layout.zone_size;
    const fresh = [...base].filter(([key]) => !kept.has(key)).map(([, zone]) => zone);
    const touched = [...this.#edited].filter(([, live]) => fresh.some((zone) => overlaps(live, zone, size)));
    this.#repaint(differences(new Map(), new Map(touched)), kept);
  }

  /**
   * @param {ReadonlyMap<string, EditedZone>} edited
   * @returns {Cell[]} those of the loaded zones whose edit came, changed or went
   */
  setEdits(edited) {
    const before = this.#edited;
    this.#edited = edited;
    return this.#layout ? this.#repaint(differences(before, edited), new Map()) : [];
  }

  /**
   * @param {Cell[]} cells
   * @param {Map<string, Zone>} spared
   */
  #repaint(cells, spared) {
    const layout = /** @type {Layout} */ (this.#layout);
    const { bounds, zone_size: size } = layout;
    /** @type {Map<string, Cell[]>} */
    const byZone = new Map();
    for (const cell of cells) {
      const { x, y } = cell;
      if (x < bounds.x || y < bounds.y || x >= bounds.x + bounds.width || y >= bounds.y + bounds.height) continue;
      const key = `${Math.floor(x / size)},${Math.floor(y / size)}`;
      if (!this.#base.has(key) || spared.has(key)) continue;
      if (!byZone.has(key)) byZone.set(key, []);
      byZone.get(key)?.push(cell);
    }
    for (const [key, changed] of byZone) {
      const [base, played] = /** @type {Zone[]} */ ([this.#base.get(key), this.#played.get(key)]);
      this.#played.set(key, new Repaint(layout, this.#edited, base, played).finish(changed));
    }
    return [...byZone.values()].flat();
  }
}

/** @type {(live: EditedZone, zone: Zone, size: number) => boolean} */
const overlaps = (live, zone, size) =>
  live.x * LIVE_SIZE < (zone.x + 1) * size &&
  live.y * LIVE_SIZE < (zone.y + 1) * size &&
  zone.x * size < (live.x + 1) * LIVE_SIZE &&
  zone.y * size < (live.y + 1) * LIVE_SIZE;

/**
 * @param {ReadonlyMap<string, EditedZone>} before
 * @param {ReadonlyMap<string, EditedZone>} after
 */
function differences(before, after) {
  /** @type {Cell[]} */
  const cells = [];
  for (const zone of new Map([...before, ...after]).values()) {
    const [was, is] = [before, after].map((zones) => zones.get(keyOf(zone))?.edits ?? NO_EDITS);
    for (const layer of new Set([...was.keys(), ...is.keys()])) {
      const [old, now] = [was.get(layer), is.get(layer)];
      for (let i = 0; old !== now && i < LIVE_CELLS; i++) {
        if ((old?.[i] ?? 0) === (now?.[i] ?? 0)) continue;
        cells.push({ x: zone.x * LIVE_SIZE + (i % LIVE_SIZE), y: zone.y * LIVE_SIZE + Math.floor(i / LIVE_SIZE), layer });
      }
    }
  }
  return cells;
}

/** Makes the next state of one zone as played. */
class Repaint {
  /** @type {Map<number, (Tile | null)[]>} the planes that are copied so far, by layer */
  #planes = new Map();
  /** @type {Map<number, Tile | undefined>} equal tiles share one object */
  #tiles = new Map();
  #layout;
  #edited;
  #base;
  #before;
  #zone;

  /**
   * @param {Layout} layout
   * @param {ReadonlyMap<string, EditedZone>} edited
   * @param {Zone} base
   * @param {Zone} before
   */
  constructor(layout, edited, base, before) {
    this.#layout = layout;
    this.#edited = edited;
    this.#base = base;
    this.#before = before;
    this.#zone = { ...before };
  }

  /** @param {Cell[]} cells */
  finish(cells) {
    const zone = this.#zone;
    const [left, top] = [zone.x * zone.size, zone.y * zone.size];
    const tileLayers = new Set(this.#layout.layers.filter(({ kind }) => kind === "tiles").map(({ id }) => id));
    for (const { x, y, layer } of cells) {
      const index = (y - top) * zone.size + x - left;
      const edit = editAt(this.#edited, layer, x, y);
      if (layer === COLLISION_LAYER) this.#setBlock(index, edit);
      else if (tileLayers.has(layer)) this.#setTile(layer, index, edit);
    }
    if (this.#planes.size === 0) return zone;

    const copied = Array.from(this.#planes, ([layer, cells]) => ({ layer, cells }));
    zone.planes = [...zone.planes.filter(({ layer }) => !this.#planes.has(layer)), ...copied].sort((a, b) => a.layer - b.layer);
    zone.decals = this.#base.decals.filter(
      ({ layer, x, y }) => this.#shownBy(editAt(this.#edited, layer, left + x, top + y)) === undefined,
    );
    return zone;
  }

  /**
   * @param {number} edit
   * @returns {Tile | null | undefined} undefined where the base shows
   */
  #shownBy(edit) {
    if (edit === ERASED) return null;
    if (edit !== 0 && !this.#tiles.has(edit)) {
      const tile = tileOf(edit);
      this.#tiles.set(edit, this.#layout.tilesets.some(({ id }) => id === tile.tileset) ? tile : undefined);
    }
    return this.#tiles.get(edit);
  }

  /**
   * @param {number} layer
   * @param {number} index
   * @param {number} edit
   */
  #setTile(layer, index, edit) {
    const cells = this.#planes.get(layer) ?? planeOf(this.#before, layer)?.slice() ?? Array(this.#zone.size ** 2).fill(null);
    this.#planes.set(layer, cells);
    const tile = this.#shownBy(edit);
    cells[index] = tile === undefined ? (planeOf(this.#base, layer)?.[index] ?? null) : tile;
  }

  /**
   * @param {number} index
   * @param {number} edit
   */
  #setBlock(index, edit) {
    const [base, before, zone] = [this.#base, this.#before, this.#zone];
    const block = edit | 0;
    const solid = edit === 0 ? (base.solid?.[index] ?? 0) : Number(stops(block, this.#layout.collision));
    const detail = edit === 0 ? (base.blocks?.[index] ?? 0) : block === WALL && solid ? 0 : block;
    if (solid !== (zone.solid?.[index] ?? 0)) {
      if (!zone.solid || zone.solid === before.solid) zone.solid = before.solid?.slice() ?? new Uint8Array(zone.size ** 2);
      zone.solid[index] = solid;
    }
    if (detail !== (zone.blocks?.[index] ?? 0)) {
      if (!zone.blocks || zone.blocks === before.blocks) zone.blocks = before.blocks?.slice() ?? new Int32Array(zone.size ** 2);
      zone.blocks[index] = detail;
    }
  }
}
