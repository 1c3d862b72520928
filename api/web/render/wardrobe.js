/** @import { Layout, MapObject, Tile } from "../sdk/content.js" */
/** @import { Costume, Design } from "./costume.js" */
import { GameMap } from "../sdk/gamemap.js";
import { Art, newCanvas } from "./art.js";
import { CharacterSheet, LOOKS } from "./characters.js";
import { AT_REST, ofSprite, ofTiles, person, token } from "./costume.js";
import { objectSprite } from "./object.js";
import { cellSide, projectionOf } from "./projection.js";

/**
 * The component everacre.look.
 * @typedef {{name?: string, tile?: number, animation?: string}} Appearance
 */

/**
 * The component everacre.tile.
 * @typedef {Pick<MapObject, "rotation" | "look"> & {map: string, tile: Tile, width: number, height: number}} ObjectTile
 */

/**
 * All that decides an entity's picture.
 * @typedef {{id: number, kind?: string, look?: Appearance, tile?: ObjectTile}} Subject
 */

/** @typedef {{layout: Layout, art: Art}} Scenery a map's renderer will do */

/** The side of the cells for which the stock pictures were drawn, in pixels. */
const ART_CELL = 16;
const RETRY_MS = 2000;
const MOST_COSTUMES = 4096;
const MOST_WARNINGS = 100;

/** @type {Layout} for a picture that is on no map */
const NOWHERE = {
  zone_size: 1,
  bounds: { x: 0, y: 0, width: 1, height: 1 },
  tile_width: ART_CELL,
  tile_height: ART_CELL,
  orientation: "orthogonal",
  layers: [],
  tilesets: [],
};

/** Gives entities their pictures: a realm's looks, a map's tiles, or the stock ones. */
export class Wardrobe {
  /** Rises whenever `dress` may give another answer. */
  edition = 0;
  #url = "";
  #hash = "";
  #wanted = 0;
  #art = new Art();
  /** @type {Map<string, Design[]>} */
  #looks = new Map();
  #map = "";
  /** @type {Scenery} */
  #here = { layout: NOWHERE, art: new Art() };
  /** @type {Map<string, Scenery | null>} the maps that visitors' tiles come from */
  #abroad = new Map();
  /** @type {Map<string, Costume>} */
  #costumes = new Map();
  /** @type {Set<string>} the names that were warned of */
  #missed = new Set();
  #settled = false; // whether the looks that were last asked for have come
  #sheet;

  static async load() {
    return new Wardrobe(await CharacterSheet.load());
  }

  /** @param {CharacterSheet} sheet */
  constructor(sheet) {
    this.#sheet = sheet;
  }

  /**
   * Takes a realm's looks. If a download fails it throws, and keeps the last ones.
   * @param {string} url the realm's
   * @param {string} [hash] the `looks` of its /v1/game
   */
  async setLooks(url, hash = "") {
    const turn = ++this.#wanted;
    this.#url = url;
    this.#settled = hash === this.#hash;
    if (this.#settled) return;
    const source = new GameMap(url, "");
    const { looks, tilesets } = hash ? JSON.parse(await (await source.asset(hash)).text()) : { looks: {}, tilesets: [] };
    const art = await Art.load({ ...NOWHERE, tilesets }, (asset) => source.asset(asset), this.#art);
    if (art.failures.length > 0) throw art.failures[0];
    if (turn !== this.#wanted) return;
    this.#hash = hash;
    this.#settled = true;
    this.#art = art;
    this.#looks = new Map(Object.entries(looks));
    this.#renew();
  }

  /**
   * Says where the entities are. It costs nothing while that stays the same.
   * @param {string} name the map's
   * @param {Scenery} scenery
   */
  setMap(name, scenery) {
    if (scenery === this.#here) return;
    this.#map = name;
    this.#here = scenery;
    this.#abroad = new Map();
    this.#renew();
  }

  #renew() {
    this.edition++;
    this.#costumes.clear();
  }

  /**
   * @param {Subject} subject
   * @returns {Costume}
   */
  dress({ id, kind = "", look, tile }) {
    const further = look?.tile ?? 0;
    return (
      (look?.name ? (this.#named(look.name.toLowerCase(), id, further, true) ?? this.#missing(look.name)) : null) ??
      (tile ? this.#cached(JSON.stringify([tile, further]), () => this.#ofObject(tile, further)) : null) ??
      this.#named(kind.toLowerCase(), id, further, further > 0) ??
      this.#stock(kind === "player" || kind === "npc" ? "person" : "token", id)
    );
  }

  /**
   * Warns once of a name that gives no picture, unless one may be on its way.
   * @param {string} name
   */
  #missing(name) {
    if (this.#settled && this.#map && !this.#missed.has(name) && this.#missed.size < MOST_WARNINGS) {
      this.#missed.add(name);
      console.warn(`Everacre: the look ${JSON.stringify(name)} gives no picture; check its name and tile against world.yaml and the map`);
    }
    return null;
  }

  /**
   * A subject at rest, on a canvas of its own size.
   * @param {Subject} subject
   */
  picture(subject) {
    const { box, paint } = this.dress(subject);
    const ctx = newCanvas(box.right - box.left, box.bottom - box.top);
    ctx.imageSmoothingEnabled = false;
    paint(ctx, { scale: 1, x: -Math.round(box.left), y: -Math.round(box.top) }, AT_REST);
    return ctx.canvas;
  }

  /**
   * @template {Costume | null} T
   * @param {string} key
   * @param {() => T} make
   * @returns {Costume | T}
   */
  #cached(key, make) {
    const costume = this.#costumes.get(key) ?? make();
    if (this.#costumes.size > MOST_COSTUMES) this.#costumes.clear();
    if (costume) this.#costumes.set(key, costume);
    return costume;
  }

  /**
   * @param {string} name
   * @param {number} id
   * @param {number} further tiles to skip
   * @param {boolean} orTileset whether it may be a map's tileset, which a kind names only by chance
   */
  #named(name, id, further, orTileset) {
    const { layout, art: mapArt } = this.#here;
    const designs = this.#looks.get(name);
    const choice = designs ? id % designs.length : 0;
    /** @type {(art: Art, design: Design) => Costume | null} */
    const wear = (art, design) =>
      this.#cached(`${choice} ${further} ${name}`, () => ofTiles(art, { ...design, tile: (design.tile ?? 0) + further }, layout));

    const design = designs?.[choice];
    if (design) return design.stock ? this.#stock(design.stock, id) : wear(this.#art, design);
    for (const art of [this.#art, mapArt]) {
      const tile = art.classes.get(name);
      if (tile) return wear(art, { tileset: tile.tileset, tile: tile.index });
    }
    const tileset = orTileset && layout.tilesets.find((ref) => ref.name.toLowerCase() === name);
    if (tileset) return wear(mapArt, { tileset: tileset.id });
    return name === "person" || name === "token" ? this.#stock(name, id) : null;
  }

  /**
   * @param {"person" | "token"} name
   * @param {number} id
   */
  #stock(name, id) {
    const side = cellSide(this.#here.layout);
    const size = side < ART_CELL ? Math.max(side / ART_CELL, 0.75) : Math.round(side / ART_CELL);
    if (name === "token") return this.#cached(name, () => token(this.#sheet, size));
    return this.#cached(name + (id % LOOKS), () => person(this.#sheet, id, size));
  }

  /**
   * @param {ObjectTile} object
   * @param {number} further
   */
  #ofObject({ map, tile, width, height, rotation = 0, look }, further) {
    const home = map === this.#map ? this.#here : this.#visit(map);
    const shown = { ...tile, index: tile.index + further };
    if (!home?.art.has(shown)) return null;
    // The entity is at the object's middle, and an object turns about its corner.
    const [cos, sin] = [Math.cos((rotation * Math.PI) / 180), Math.sin((rotation * Math.PI) / 180)];
    const corner = { x: (height * sin - width * cos) / 2, y: -(width * sin + height * cos) / 2 };
    const sprite = objectSprite(
      { layout: home.layout, art: home.art, projection: projectionOf(home.layout) },
      { id: 0, name: "", kind: "objects", opacity: 1 },
      { id: "", layer: 0, ...corner, width, height, rotation, look, tile: shown },
    );
    // Like any entity, it is sorted by the middle of the cell that it stands on.
    return sprite && { ...ofSprite(sprite), depth: Math.max(sprite.depth - home.layout.tile_height / 2, 0) };
  }

  /**
   * @param {string} name
   * @returns {Scenery | null} null until that map's art has come
   */
  #visit(name) {
    const abroad = this.#abroad;
    if (!abroad.has(name)) {
      abroad.set(name, null);
      const map = new GameMap(this.#url, name);
      const load = async () => {
        await map.sync([]);
        const layout = /** @type {Layout} */ (map.layout);
        const art = await Art.load(layout, (hash) => map.asset(hash), this.#here.art);
        if (art.failures.length > 0) throw art.failures[0];
        abroad.set(name, { layout, art });
        this.edition++;
      };
      load().catch((error) => {
        if (error?.status !== 404) setTimeout(() => abroad.delete(name) && this.edition++, RETRY_MS);
      });
    }
    return abroad.get(name) ?? null;
  }
}
