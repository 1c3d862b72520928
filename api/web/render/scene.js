/** @import { Layer, Layout, Rect, Tile, Zone } from "../sdk/content.js" */
/** @import { Art } from "./art.js" */
/** @import { Box } from "./projection.js" */
/** @import { Change, Stain } from "./stains.js" */
import { Flip } from "../sdk/content.js";
import { still, tiled } from "./art.js";
import { isDrawn, objectSprite } from "./object.js";
import { cellsUnder, grow, overlap, pixelsOf, projectionOf } from "./projection.js";
import { Sprite } from "./sprite.js";
import { changesBetween } from "./stains.js";

const NO_OFFSET = { x: 0, y: 0 };

/** A repeated image is first made this many pixels long, so that a tiny one needs few sprites. */
const LEAST_REPEAT = 256;

/** Lists what each layer of a map draws in a box of pixels, in Tiled's order. */
export class Scene {
  /** @type {Map<string, Zone>} */
  #zones = new Map();
  /**
   * The sprites of layers that are not made of cells.
   * @type {Map<Layer, Sprite[]>}
   */
  #loose = new Map();
  /**
   * Each plane's own reach, so that one huge tile slows only the planes that use its tileset.
   * @type {WeakMap<object, number>}
   */
  #reaches = new WeakMap();

  /**
   * @param {Layout} layout
   * @param {Art} art
   */
  constructor(layout, art) {
    this.layout = layout;
    this.art = art;
    this.projection = projectionOf(layout);
    /** The furthest that a cell's pictures lie from it, in pixels. */
    this.reach = art.reach;
  }

  /**
   * @param {Layout} layout the same, with more tilesets
   * @param {Art} art
   */
  extend(layout, art) {
    this.reach += Math.max(art.reach - this.art.reach, 0);
    this.layout = layout;
    this.art = art;
  }

  /**
   * @param {Iterable<Zone>} zones all that are to be drawn
   * @returns {Stain[]}
   */
  setZones(zones) {
    const before = this.#zones;
    this.#zones = new Map(Array.from(zones, (zone) => [`${zone.x},${zone.y}`, zone]));
    /** @type {Change[]} */
    const edits = [];
    /** @type {Zone[]} */
    const replaced = [];
    for (const key of new Set([...before.keys(), ...this.#zones.keys()])) {
      const [old, now] = [before.get(key), this.#zones.get(key)];
      if (old === now) continue;
      // Edits leave a zone's objects alone, and a builder's save makes them anew.
      if (old && now && old.objects === now.objects) changesBetween(old, now).forEach((change) => edits.push(change));
      else replaced.push(...[old ?? [], now ?? []].flat());
      for (const { dx, dy } of now?.decals ?? []) {
        this.reach = Math.max(this.reach, this.art.reach + Math.max(Math.abs(dx), Math.abs(dy)));
      }
    }

    if (replaced.some((zone) => zone.objects.some(isDrawn))) {
      this.#loose.clear();
      return [{ left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity }]; // an object has any size
    }
    const shift = Math.max(0, ...this.layout.layers.map(({ offset = NO_OFFSET }) => Math.hypot(offset.x, offset.y)));
    /** @type {(cells: Rect, reach: number) => Box} */
    const around = (cells, reach) => grow(pixelsOf(this.projection, cells), reach + shift);
    return [
      ...replaced.map(({ x, y, size }) => around({ x: x * size, y: y * size, width: size, height: size }, this.reach)),
      ...edits.map((edit) => ({ ...around(edit, edit.tiles ? this.art.reachOf(edit.tiles) : this.reach), layer: edit.layer })),
    ];
  }

  /**
   * @param {Layer} layer
   * @param {Box} box
   * @returns {Sprite[]}
   */
  sprites(layer, box) {
    let sprites;
    if (layer.kind === "tiles") {
      sprites = this.#cells(layer, box);
    } else {
      sprites = this.#loose.get(layer) ?? (layer.kind === "image" ? this.#image(layer) : this.#objects(layer));
      this.#loose.set(layer, sprites);
      if (layer.repeat_x || layer.repeat_y) sprites = sprites.flatMap((sprite) => repeat(sprite, layer, box));
    }
    return sprites.filter((sprite) => overlap(sprite, box));
  }

  /**
   * @param {Layer} layer
   * @param {Box} box
   */
  #cells(layer, box) {
    const { x: dx, y: dy } = layer.offset ?? NO_OFFSET;
    const unshifted = { left: box.left - dx, top: box.top - dy, right: box.right - dx, bottom: box.bottom - dy };
    const range = cellsUnder(this.projection, grow(unshifted, this.reach));
    const { zone_size: size, orientation, render_order: order = "right-down" } = this.layout;
    const rectangular = orientation === "orthogonal" || orientation === "oblique";
    const across = rectangular && order.startsWith("left") ? -1 : 1;
    const down = rectangular && order.endsWith("up") ? -1 : 1;

    /** @type {{sprite: Sprite, row: number, column: number}[]} */
    const found = [];
    /** @type {Sprite[]} */
    const decals = [];
    for (let top = Math.floor(range.top / size) * size; top < range.bottom; top += size) {
      for (let left = Math.floor(range.left / size) * size; left < range.right; left += size) {
        const zone = this.#zones.get(`${left / size},${top / size}`);
        const cells = zone?.planes.find((plane) => plane.layer === layer.id)?.cells;
        const near = cells ? cellsUnder(this.projection, grow(unshifted, this.#reachOf(cells))) : range;
        for (let y = Math.max(top, near.top); cells && y < Math.min(top + size, near.bottom); y++) {
          for (let x = Math.max(left, near.left); x < Math.min(left + size, near.right); x++) {
            const tile = cells[(y - top) * size + x - left];
            const sprite = tile && this.#cell(layer, tile, x, y, dx, dy);
            if (sprite && overlap(sprite, box)) {
              found.push({ sprite, row: rectangular ? y * down : sprite.depth, column: x * across });
            }
          }
        }
        for (const decal of zone?.decals ?? []) {
          if (decal.layer !== layer.id) continue;
          const sprite = this.#cell(layer, decal.tile, left + decal.x, top + decal.y, dx + decal.dx, dy + decal.dy);
          if (!sprite) continue;
          sprite.alpha *= 1 - decal.transparency / 255;
          decals.push(sprite);
        }
      }
    }
    found.sort((a, b) => a.row - b.row || a.column - b.column);
    return found.map(({ sprite }) => sprite).concat(decals);
  }

  /** @param {(Tile | null)[]} cells */
  #reachOf(cells) {
    const reach = this.#reaches.get(cells) ?? this.art.reachOf(cells);
    this.#reaches.set(cells, reach);
    return reach;
  }

  /**
   * @param {Layer} layer
   * @param {Tile} tile
   * @param {number} x
   * @param {number} y
   * @param {number} dx pixels
   * @param {number} dy
   */
  #cell(layer, tile, x, y, dx, dy) {
    const look = this.art.look(tile, layer.tint);
    if (!look) return null;
    const { orientation, tile_width: cellWidth, tile_height: cellHeight } = this.layout;
    const { flip = 0 } = tile;
    const hexagonal = orientation === "hexagonal";
    let { width, height } = look.fitsGrid ? { width: cellWidth, height: cellHeight } : look.frames[0];
    // A tileset's offset is scaled with its tile.
    dx += (look.offset.x * width) / look.frames[0].width;
    dy += (look.offset.y * height) / look.frames[0].height;
    if (flip & Flip.diagonal && !hexagonal) [width, height] = [height, width];

    const anchor = this.projection.anchor(x, y);
    const sprite = new Sprite(look, anchor.x + dx, anchor.y + dy - height, width, height);
    sprite.alpha = layer.opacity;
    sprite.depth = anchor.y - (orientation === "orthogonal" ? cellHeight : cellHeight / 2);
    sprite.flip = flip & (hexagonal ? Flip.horizontal | Flip.vertical : ~Flip.rotate);
    if (hexagonal && flip !== sprite.flip) sprite.turn((flip & Flip.diagonal ? 60 : 0) + (flip & Flip.rotate ? 120 : 0));
    return sprite;
  }

  /** @param {Layer} layer */
  #image(layer) {
    const one = this.art.picture(layer.image, layer.tint);
    if (!one) return [];
    const across = layer.repeat_x ? Math.ceil(LEAST_REPEAT / one.width) : 1;
    const picture = tiled(one, across, layer.repeat_y ? Math.ceil(LEAST_REPEAT / one.height) : 1);
    const { x, y } = layer.offset ?? NO_OFFSET;
    const { scale = { x: 1, y: 1 } } = layer;
    // Tiled measures from the left corner of an isometric map, not from its top.
    const left = this.layout.orientation === "isometric" ? pixelsOf(this.projection, this.layout.bounds).left : 0;
    const sprite = new Sprite(still(picture), left + x, y, picture.width * scale.x, picture.height * scale.y);
    sprite.alpha = layer.opacity;
    sprite.depth = sprite.bottom;
    return [sprite];
  }

  /** @param {Layer} layer */
  #objects(layer) {
    return [...this.#zones.values()]
      .flatMap((zone) => zone.objects.filter((object) => object.layer === layer.id && isDrawn(object)))
      .flatMap((object) => {
        const sprite = objectSprite(this, layer, object);
        return sprite ? [{ sprite, rank: layer.ordered ? (object.order ?? 0) : sprite.depth, id: object.id }] : [];
      })
      .sort((a, b) => a.rank - b.rank || a.id.length - b.id.length || (a.id < b.id ? -1 : 1))
      .map(({ sprite }) => sprite);
  }
}

/**
 * The copies of an image layer's sprite that fill a box.
 * @param {Sprite} sprite
 * @param {Layer} layer
 * @param {Box} box
 */
function repeat({ look, x, y, width, height, alpha }, layer, box) {
  /** @type {(repeats: boolean | undefined, at: number, step: number, from: number, to: number) => number[]} */
  const places = (repeats, at, step, from, to) => {
    if (!repeats) return [at];
    const first = at + Math.floor((from - at) / step) * step;
    return Array.from({ length: Math.ceil((to - first) / step) }, (_, i) => first + i * step);
  };
  return places(layer.repeat_y, y, height, box.top, box.bottom).flatMap((top) =>
    places(layer.repeat_x, x, width, box.left, box.right).map((left) =>
      Object.assign(new Sprite(look, left, top, width, height), { alpha }),
    ),
  );
}
