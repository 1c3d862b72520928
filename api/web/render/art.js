/** @import { ImageRef, Layout, Point, Rect, Tile, TileInfo, Tileset } from "../sdk/content.js" */

/** @typedef {(hash: string) => Promise<Blob>} LoadAsset */

/** @typedef {{image: ImageBitmap | HTMLCanvasElement, x: number, y: number, width: number, height: number}} Picture */

/**
 * What a tile shows: one picture, or several in turn.
 * @typedef {object} Look
 * @property {Picture[]} frames
 * @property {number[]} ends when each frame ends, in milliseconds; empty for a still
 * @property {Point} offset
 * @property {boolean} [fitsGrid] it is scaled to its cell
 */

/** @typedef {{definition: Tileset, tiles: Map<number, TileInfo>, looks: Map<string | number, Look>, reach: number}} Sheet */

/** Stands in for a tile whose image is missing, so that a builder sees where it is. */
const MISSING_COLOR = "#c04fc060";

/**
 * @param {number} width
 * @param {number} height
 */
export function newCanvas(width, height) {
  const canvas = document.createElement("canvas");
  canvas.width = Math.max(1, Math.ceil(width));
  canvas.height = Math.max(1, Math.ceil(height));
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

/** @type {(image: Picture["image"]) => Picture} */
export const whole = (image) => ({ image, x: 0, y: 0, width: image.width, height: image.height });

/** @type {(picture: Picture) => Look} */
export const still = (picture) => ({ frames: [picture], ends: [], offset: { x: 0, y: 0 } });

/** @type {(ref: ImageRef) => string} */
const imageKey = (ref) => ref.asset + (ref.transparent ?? "");

/** The pictures of one layout. */
export class Art {
  /** The furthest that a tile's picture lies from its cell's anchor, in pixels. */
  reach = 0;
  /** @type {unknown[]} why downloads failed, which another load may mend */
  failures = [];
  /** Whether an image came that this browser cannot decode. */
  undecodable = false;
  /** @type {Map<string, Tile>} the first tile of each class, by its name in lower case */
  classes = new Map();
  /** @type {Map<number, Sheet>} */
  #sheets = new Map();
  /** @type {Map<string, Promise<Picture["image"] | null>>} */
  #loading = new Map();
  /** @type {Map<string, Picture["image"] | null>} */
  #images = new Map();

  /**
   * Loads what it can. A missing image leaves a coloured stand-in, and a missing tileset a gap.
   * @param {Layout} layout
   * @param {LoadAsset} loadAsset
   * @param {Art} [previous] lends the images that it has decoded
   */
  static async load(layout, loadAsset, previous) {
    const art = new Art();
    /** @param {unknown} error */
    const failed = (error) => art.failures.push(error);
    /** @param {ImageRef | undefined} ref */
    const loadImage = async (ref) => {
      if (!ref) return;
      const key = imageKey(ref);
      const loading = art.#loading.get(key) ?? decode(ref, loadAsset, previous && previous.#images.get(key));
      art.#loading.set(key, loading);
      const image = await loading;
      art.#images.set(key, image);
      art.undecodable ||= !image;
    };
    /** @param {Layout["tilesets"][number]} ref */
    const loadSheet = async (ref) => {
      /** @type {Tileset} */
      const definition = JSON.parse(await (await loadAsset(ref.asset)).text());
      const { tiles = [], offset = { x: 0, y: 0 } } = definition;
      let side = Math.max(definition.tile_width, definition.tile_height, layout.tile_width, layout.tile_height);
      let least = Math.min(definition.tile_width, definition.tile_height);
      for (const { image } of tiles) {
        if (!image) continue;
        const { width, height } = image.crop ?? image;
        side = Math.max(side, width, height);
        least = Math.min(least, width, height);
      }
      // An offset grows with a tile that is scaled up to its cell.
      const growth = definition.fit_grid ? side / Math.max(least, 1) : 1;
      const reach = side + Math.max(Math.abs(offset.x), Math.abs(offset.y)) * growth;
      art.reach = Math.max(art.reach, reach);
      art.#sheets.set(ref.id, { definition, tiles: new Map(tiles.map((t) => [t.index, t])), looks: new Map(), reach });
      await Promise.all([definition, ...tiles].map((owner) => loadImage(owner.image).catch(failed)));
    };
    const loads = [...layout.tilesets.map(loadSheet), ...layout.layers.map((layer) => loadImage(layer.image))];
    await Promise.all(loads.map((load) => load.catch(failed)));
    for (const { id } of layout.tilesets) {
      for (const { type, index } of art.#sheets.get(id)?.tiles.values() ?? []) {
        if (type && !art.classes.has(type.toLowerCase())) art.classes.set(type.toLowerCase(), { tileset: id, index });
      }
    }
    return art;
  }

  /** @param {Tile} tile */
  has({ tileset, index }) {
    const sheet = this.#sheets.get(tileset);
    if (!sheet) return false;
    const { image, columns = 0, margin = 0, spacing = 0, tile_height: height } = sheet.definition;
    const rows = image ? Math.floor((image.height - margin + spacing) / (height + spacing)) : 0;
    return sheet.tiles.has(index) || index < columns * rows;
  }

  /**
   * @param {Tile} tile
   * @param {string} [tint]
   * @returns {Look | null}
   */
  look(tile, tint) {
    const sheet = this.#sheets.get(tile.tileset);
    if (!sheet) return null;
    const key = tint ? tile.index + tint : tile.index;
    let look = sheet.looks.get(key);
    if (look === undefined) {
      const steps = sheet.tiles.get(tile.index)?.animation?.filter((step) => step.ms > 0) ?? [];
      let end = 0;
      look = {
        frames: (steps.length > 0 ? steps : [tile]).map(({ index }) => tinted(this.#tilePicture(sheet, index), tint)),
        ends: steps.length > 1 ? steps.map((step) => (end += step.ms)) : [],
        offset: sheet.definition.offset ?? { x: 0, y: 0 },
        fitsGrid: sheet.definition.fit_grid,
      };
      sheet.looks.set(key, look);
    }
    return look;
  }

  /**
   * The reach of only these tiles' tilesets.
   * @param {(Tile | null)[]} tiles
   */
  reachOf(tiles) {
    return tiles.reduce((most, tile) => Math.max(most, (tile && this.#sheets.get(tile.tileset)?.reach) ?? 0), 0);
  }

  /**
   * Any rectangle of a tile's sheet, as LDtk gives its entities.
   * @param {Tile} tile
   * @param {Rect} crop
   * @param {string} [tint]
   */
  cutOut(tile, crop, tint) {
    const image = this.#sheets.get(tile.tileset)?.definition.image;
    const picture = this.picture(image && { ...image, crop }, tint);
    return picture && still(picture);
  }

  /**
   * @param {ImageRef | undefined} ref
   * @param {string} [tint]
   * @returns {Picture | null}
   */
  picture(ref, tint) {
    const image = ref && this.#images.get(imageKey(ref));
    return image ? tinted({ ...whole(image), ...ref.crop }, tint) : null;
  }

  /**
   * @param {Sheet} sheet
   * @param {number} index
   * @returns {Picture}
   */
  #tilePicture({ definition, tiles }, index) {
    const { tile_width: width, tile_height: height, columns = 0, margin = 0, spacing = 0 } = definition;
    const info = tiles.get(index);
    const own = this.picture(info?.image);
    if (own) return own;
    const sheet = info?.color ? null : this.picture(definition.image);
    if (sheet && columns > 0) {
      const x = sheet.x + margin + (index % columns) * (width + spacing);
      const y = sheet.y + margin + Math.floor(index / columns) * (height + spacing);
      return { image: sheet.image, x, y, width, height };
    }
    const ctx = newCanvas(width, height);
    ctx.fillStyle = info?.color ?? MISSING_COLOR;
    ctx.fillRect(0, 0, width, height);
    return whole(ctx.canvas);
  }
}

/**
 * A failed download is an error, which a caller may retry. A file that the
 * browser cannot decode is not: the map is drawn without it.
 * @param {ImageRef} ref
 * @param {LoadAsset} loadAsset
 * @param {Picture["image"] | null} [decoded] the image, if that work is done already
 */
async function decode(ref, loadAsset, decoded) {
  if (decoded) return decoded;
  const file = await loadAsset(ref.asset);
  const image = await createImageBitmap(file, { colorSpaceConversion: "none" }).catch(() => null);
  if (!image) console.warn(`This browser cannot decode the image ${ref.asset} (${file.type}).`);
  if (!image || !ref.transparent) return image;

  const ctx = newCanvas(image.width, image.height);
  ctx.drawImage(image, 0, 0);
  const pixels = ctx.getImageData(0, 0, image.width, image.height);
  const { data } = pixels;
  const key = parseInt(ref.transparent.slice(1, 7), 16);
  for (let i = 0; i < data.length; i += 4) {
    if (((data[i] << 16) | (data[i + 1] << 8) | data[i + 2]) === key) data[i + 3] = 0;
  }
  return createImageBitmap(pixels);
}

/**
 * A picture repeated side by side.
 * @param {Picture} picture
 * @param {number} across
 * @param {number} down
 */
export function tiled(picture, across, down) {
  if (across * down === 1) return picture;
  const { image, x, y, width, height } = picture;
  const one = newCanvas(width, height);
  one.drawImage(image, x, y, width, height, 0, 0, width, height);
  const ctx = newCanvas(width * across, height * down);
  ctx.fillStyle = ctx.createPattern(one.canvas, "repeat") ?? "transparent";
  ctx.fillRect(0, 0, width * across, height * down);
  return whole(ctx.canvas);
}

/**
 * Multiplies each channel by a colour's, alpha included.
 * @param {Picture} picture
 * @param {string} [tint] #rrggbb or #rrggbbaa
 */
function tinted(picture, tint) {
  if (!tint) return picture;
  const { image, x, y, width, height } = picture;
  const ctx = newCanvas(width, height);
  ctx.drawImage(image, x, y, width, height, 0, 0, width, height);
  const pixels = ctx.getImageData(0, 0, ctx.canvas.width, ctx.canvas.height);
  const factors = [1, 3, 5, 7].map((at) => parseInt(tint.slice(at, at + 2) || "ff", 16) / 255);
  for (let i = 0; i < pixels.data.length; i++) pixels.data[i] *= factors[i & 3];
  ctx.putImageData(pixels, 0, 0);
  return whole(ctx.canvas);
}
