/** @import { Held, ZoneCache } from "./cache.js" */
/** @import { Cell } from "./composite.js" */
/** @import { Layout, Tile, Tileset, Zone } from "./content.js" */
/** @import { EditedZone, TilesetRefs } from "./edits.js" */
/** @import { Instance } from "./ops.js" */
import { OUTSIDE, stops, WALL } from "./blocks.js";
import { fromBase64, hashOf, NO_BYTES, parseJSON } from "./bytes.js";
import { defaultCache } from "./cache.js";
import { Composite } from "./composite.js";
import { keyOf } from "./edits.js";
import { DamagedError } from "./errors.js";
import { parseFlat, zoneContent } from "./flat.js";
import { baseURL, call, request } from "./http.js";
import { NO_INSTANCE } from "./ops.js";
import { applyLayout, applyZone } from "./patch.js";

/**
 * A zone to hold. If its newest version and hash are given, or the start of
 * that hash, a copy that matches them needs no request.
 * @typedef {{x: number, y: number, version?: number, hash?: string}} Wanted
 */

/** The zones in one request. Reading more at once would hold up a frame. */
const BATCH = 64;
const LAYOUT = "layout";

/** @type {Held} */
const NOTHING = { version: 0, hash: "", bytes: NO_BYTES };

/** A client's copy of a map, or of some of its zones: the builders' content, under any edits that it is given. */
export class GameMap {
  /** @type {Layout | null} null until the first sync; a new object whenever it changes */
  layout = null;
  revision = 0;
  /** @type {Map<string, Zone>} the zones that hold anything, by "x,y" */
  zones = new Map();
  /** Counts the zones that came from the server, and their patches' bytes. */
  downloaded = { patched: 0, fetched: 0, bytes: 0 };

  /** @type {Map<string, Held>} the layout and the zones, empty ones too */
  #held = new Map();
  /** @type {Map<string, Zone>} the builders' zones, empty ones too */
  #base = new Map();
  /** @type {Layout | null} the builders' */
  #baseLayout = null;
  /** @type {TilesetRefs} those that only edits use */
  #spareTilesets = [];
  #composite = new Composite();
  /** @type {Map<string, Promise<Blob>>} */
  #assets = new Map();
  /** @type {Promise<unknown>} syncs take turns, since each builds on the last */
  #queue = Promise.resolve();
  #url;
  #cache;
  /** The bounds of a generated instance, or null. */
  #generated;

  /**
   * @param {string | URL} url a realm's
   * @param {string} name
   * @param {ZoneCache} [cache]
   * @param {Instance} [instance]
   */
  constructor(url, name, cache = defaultCache(), instance = NO_INSTANCE) {
    this.name = name;
    /** The name of the copy of the map that this is, or "" for the map itself. */
    this.instance = instance.name;
    this.#generated = instance.width > 0 ? { x: 0, y: 0, width: instance.width, height: instance.height } : null;
    this.#url = baseURL(url);
    this.#cache = cache;
  }

  /**
   * The zone that holds a tile, if it is loaded and not empty.
   * @param {number} x
   * @param {number} y
   */
  zoneAt(x, y) {
    const size = this.layout?.zone_size ?? 1;
    return this.zones.get(`${Math.floor(x / size)},${Math.floor(y / size)}`);
  }

  /**
   * Whether a tile blocks movement, as do those outside the map or not loaded.
   * @param {number} x a whole number
   * @param {number} y
   */
  solid(x, y) {
    return stops(this.block(x, y), this.collision);
  }

  /** How to read what `block` gives. */
  get collision() {
    return this.layout?.collision;
  }

  /**
   * The collision classes in a tile, and the part of it that they fill. 0 is free, and 1 all wall.
   * @param {number} x a whole number
   * @param {number} y
   */
  block(x, y) {
    return this.#blockIn(this.zones, x, y);
  }

  /**
   * Is `block`, without the edits.
   * @param {number} x
   * @param {number} y
   */
  baseBlock(x, y) {
    return this.#blockIn(this.#base, x, y);
  }

  /**
   * @param {Map<string, Zone>} zones
   * @param {number} x
   * @param {number} y
   */
  #blockIn(zones, x, y) {
    if (!this.layout) return OUTSIDE;
    const { bounds, zone_size: size } = this.layout;
    if (x < bounds.x || y < bounds.y || x >= bounds.x + bounds.width || y >= bounds.y + bounds.height) return OUTSIDE;
    const key = `${Math.floor(x / size)},${Math.floor(y / size)}`;
    const zone = zones.get(key);
    if (!zone) return this.#base.has(key) ? 0 : OUTSIDE;
    const index = (y - zone.y * size) * size + x - zone.x * size;
    return zone.blocks?.[index] || (zone.solid?.[index] ? WALL : 0);
  }

  /**
   * @param {number} layer a layer's id
   * @param {number} x a whole number
   * @param {number} y
   * @returns {Tile | null}
   */
  tile(layer, x, y) {
    const zone = this.zoneAt(x, y);
    const cells = zone?.planes.find((plane) => plane.layer === layer)?.cells;
    return zone && cells ? cells[(y - zone.y * zone.size) * zone.size + x - zone.x * zone.size] : null;
  }

  /**
   * An image or a tileset's definition, checked against its hash. A browser
   * keeps it in its HTTP cache.
   * @param {string} hash
   * @returns {Promise<Blob>}
   */
  asset(hash) {
    const asset = this.#assets.get(hash) ?? download(`${this.#url}/v1/assets/${encodeURIComponent(hash)}`, hash);
    this.#assets.set(hash, asset);
    asset.catch(() => this.#assets.delete(hash));
    return asset;
  }

  /**
   * @param {number} id as a tile names it
   * @returns {Promise<Tileset>}
   */
  async tileset(id) {
    const ref = this.layout?.tilesets.find((tileset) => tileset.id === id);
    if (!ref) throw new RangeError(`the map ${this.name} has no tileset ${id}`);
    return JSON.parse(await (await this.asset(ref.asset)).text());
  }

  /**
   * Replaces the edits that lie over the builders' zones. A Session does this for its map.
   * @param {ReadonlyMap<string, EditedZone>} edited
   * @param {TilesetRefs} tilesets those that only edits use
   * @returns {Cell[]} the loaded cells whose edit came, changed or went
   */
  setEdits(edited, tilesets) {
    this.#spareTilesets = tilesets;
    const { layout } = this;
    // One that has left the list stays until the next sync, whose layout may list it.
    if (layout) this.#setLayout(withTilesets(layout, tilesets));
    const cells = this.#composite.setEdits(edited);
    if (cells.length > 0 || this.layout !== layout) this.zones = this.#composite.zones();
    return cells;
  }

  /** @param {Layout} layout */
  #setLayout(layout) {
    if (layout !== this.layout) this.#composite.setBase(layout, this.#base);
    this.layout = layout;
  }

  /**
   * Brings the whole map up to date.
   * @returns {Promise<boolean>} whether anything changed
   */
  async syncAll() {
    const { zones } = await call("GET", `${this.#url}/v1/maps/${encodeURIComponent(this.name)}`);
    return this.sync(zones);
  }

  /**
   * Makes these zones the ones that are loaded, and brings them and the layout
   * up to date. The change is made at once, at the end.
   * @param {Wanted[]} wanted
   * @param {number} [revision] the map's newest; with it, a layout that is current needs no request
   * @param {{timeout?: number}} [options] how many milliseconds to wait for each answer; a minute by default
   * @returns {Promise<boolean>} whether anything changed
   */
  sync(wanted, revision, { timeout } = {}) {
    const done = this.#queue.then(() => this.#sync(wanted, revision, timeout));
    this.#queue = done.catch(() => {});
    return done;
  }

  /**
   * @param {Wanted[]} wanted
   * @param {number | undefined} revision
   * @param {number | undefined} timeout
   */
  async #sync(wanted, revision, timeout) {
    const published = this.#generated ? [] : wanted;
    const held = await this.#recall([LAYOUT, ...published.map(keyOf)]);
    if (this.#generated) for (const zone of wanted) held.set(keyOf(zone), NOTHING);
    const stale = published.filter((zone) => {
      const { version, hash } = held.get(keyOf(zone)) ?? NOTHING;
      return version !== zone.version || (version > 0 && !(zone.hash && hash.startsWith(zone.hash)));
    });
    let newest = this.revision;
    for (let at = 0; at < stale.length || (at === 0 && (!this.layout || revision !== this.revision)); at += BATCH) {
      const batch = stale.slice(at, at + BATCH);
      try {
        newest = await this.#fetch(batch, held, timeout);
      } catch (error) {
        if (!(error instanceof DamagedError)) throw error;
        for (const key of [LAYOUT, ...batch.map(keyOf)]) held.set(key, NOTHING);
        newest = await this.#fetch(batch, held, timeout);
      }
    }
    this.revision = newest;
    return this.#adopt(wanted, held);
  }

  /** @param {string} key */
  #cacheKey(key) {
    return `${this.#url} ${key} ${this.name}`;
  }

  /** @param {string[]} keys */
  async #recall(keys) {
    const held = new Map(keys.map((key) => [key, this.#held.get(key) ?? NOTHING]));
    const absent = keys.filter((key) => !this.#held.has(key));
    const cached = absent.length > 0 ? await this.#cache.get(absent.map((key) => this.#cacheKey(key))).catch(() => []) : [];
    cached.forEach((copy, i) => {
      if (copy?.bytes instanceof Uint8Array && hashOf(copy.bytes) === copy.hash) held.set(absent[i], copy);
    });
    return held;
  }

  /**
   * @param {Wanted[]} zones
   * @param {Map<string, Held>} held takes what is fetched
   * @param {number | undefined} timeout
   * @returns {Promise<number>} the map's revision
   */
  async #fetch(zones, held, timeout) {
    const reply = await call("POST", `${this.#url}/v1/sync`, {
      timeout,
      body: {
        map: this.name,
        layout: held.get(LAYOUT)?.hash,
        zones: zones.map(({ x, y }) => {
          const { version, hash } = held.get(keyOf({ x, y })) ?? NOTHING;
          return { x, y, version, hash };
        }),
      },
    });
    /** @type {[string, Held][]} */
    const fresh = [];
    for (const patch of reply.layout ? [reply.layout, ...reply.zones] : reply.zones) {
      const isLayout = patch === reply.layout;
      const key = isLayout ? LAYOUT : keyOf(patch);
      const data = fromBase64(patch.data);
      const bytes = (isLayout ? applyLayout : applyZone)((held.get(key) ?? NOTHING).bytes, data);
      if (hashOf(bytes) !== patch.hash) throw new DamagedError(`${this.name} ${key} does not match its hash`);
      const copy = { version: patch.version ?? 0, hash: patch.hash, bytes };
      held.set(key, copy);
      fresh.push([this.#cacheKey(key), copy]);
      this.downloaded.bytes += data.length;
      if (!isLayout) this.downloaded[patch.kind === "diff" ? "patched" : "fetched"]++;
    }
    if (fresh.length > 0) await this.#cache.put(fresh).catch(() => {});
    return reply.revision;
  }

  /**
   * @param {Wanted[]} wanted
   * @param {Map<string, Held>} held
   */
  #adopt(wanted, held) {
    const before = this.#held;
    /** @param {string} key */
    const same = (key) =>
      before.get(key)?.hash === held.get(key)?.hash && before.get(key)?.version === held.get(key)?.version;
    if (!same(LAYOUT)) {
      const published = parseJSON((held.get(LAYOUT) ?? NOTHING).bytes);
      this.#baseLayout = this.#generated ? { ...published, bounds: this.#generated } : published;
    }
    const newest = withTilesets(/** @type {Layout} */ (this.#baseLayout), this.#spareTilesets);
    const layout = this.layout && same(LAYOUT) && sameTilesets(this.layout, newest) ? this.layout : newest;
    if (layout === this.layout && before.size === held.size && [...held.keys()].every(same)) return false;

    /** @type {Map<string, Zone>} */
    const base = new Map();
    for (const { x, y } of wanted) {
      const key = keyOf({ x, y });
      const { version, hash, bytes } = held.get(key) ?? NOTHING;
      const old = this.#base.get(key);
      if (old && same(key) && old.size === layout.zone_size) base.set(key, old);
      else base.set(key, { x, y, version, hash, ...zoneContent(parseFlat(bytes)), size: layout.zone_size });
    }
    this.#composite.setBase(layout, base);
    this.#base = base;
    this.#held = held;
    this.layout = layout;
    this.zones = this.#composite.zones();
    return true;
  }
}

/**
 * @param {Layout} layout
 * @param {TilesetRefs} tilesets
 * @returns {Layout} the same object, if it has them all
 */
function withTilesets(layout, tilesets) {
  const added = tilesets.filter(({ id }) => !layout.tilesets.some((listed) => listed.id === id));
  return added.length > 0 ? { ...layout, tilesets: [...layout.tilesets, ...added] } : layout;
}

/** @type {(a: Layout, b: Layout) => boolean} */
const sameTilesets = (a, b) =>
  a.tilesets.length === b.tilesets.length &&
  a.tilesets.every(({ id, asset }) => b.tilesets.some((other) => other.id === id && other.asset === asset));

/**
 * @param {string} url
 * @param {string} hash
 */
async function download(url, hash) {
  for (const cache of /** @type {const} */ (["default", "reload"])) {
    const blob = await (await request(url, { cache })).blob();
    if (hashOf(new Uint8Array(await blob.arrayBuffer())) === hash) return blob;
  }
  throw new DamagedError(`the asset ${hash} does not match its hash`);
}
