// A zone as patches see it, and its canonical bytes.

/** @import { Tile, Zone } from "./content.js" */
import { ByteReader, ByteWriter, NO_BYTES, parseJSON } from "./bytes.js";

/**
 * A plane's id is SOLID_PLANE, or its layer plus one. A cell is a tile as one
 * number: tileset, flips and index, from the top. Text holds decals and objects.
 * @typedef {{size: number, planes: {id: number, cells: Float64Array}[], text: Uint8Array}} Flat
 */

export const MAX_ZONE_SIZE = 256;
export const MAX_ZONE_CELLS = 2 ** 23;
export const MAX_PLANE_ID = 2 ** 16;
export const SOLID_PLANE = 0;
/** The weights of a cell's parts. */
export const FLIP = 2 ** 32;
export const TILESET = 2 ** 36;

/** @type {Flat} */
export const EMPTY = { size: 0, planes: [], text: NO_BYTES };

/** @type {(flat: Flat) => boolean} */
export const isEmpty = (flat) => flat.planes.length === 0 && flat.text.length === 0;

/** @param {Flat} flat */
export function canonicalBytes(flat) {
  if (isEmpty(flat)) return Uint8Array.of(0);
  const out = new ByteWriter();
  out.uvarint(flat.size);
  out.uvarint(flat.planes.length);
  for (const { id, cells } of flat.planes) {
    out.uvarint(id);
    for (let start = 0, end = 1; start < cells.length; start = end++) {
      while (cells[end] === cells[start]) end++;
      out.uvarint(end - start);
      out.uvarint(Math.floor(cells[start] / FLIP));
      out.uvarint(cells[start] >>> 0);
    }
  }
  out.bytes(flat.text);
  return out.finish();
}

/**
 * Reads canonical bytes whose hash has been checked.
 * @param {Uint8Array} bytes
 * @returns {Flat}
 */
export function parseFlat(bytes) {
  if (bytes.length <= 1) return EMPTY;
  const reader = new ByteReader(bytes);
  const size = reader.uvarint(MAX_ZONE_SIZE, 1);
  const area = size * size;
  const planes = Array.from({ length: reader.uvarint(MAX_ZONE_CELLS / area) }, () => {
    const id = reader.uvarint(MAX_PLANE_ID);
    const cells = new Float64Array(area);
    for (let start = 0, end; start < area; start = end) {
      end = start + reader.uvarint(area - start, 1);
      cells.fill(reader.uvarint(2 ** 20 - 1) * FLIP + reader.uint32(), start, end);
    }
    return { id, cells };
  });
  return { size, planes, text: reader.take() };
}

/** Blocks travel as the tiles of the last plane, in a tileset of their own. */
const BLOCKS_TILESET = 0xb10c;

/** @type {(cell: number) => boolean} */
const isBlock = (cell) => cell === 0 || (cell >>> 0 !== 0 && cell - (cell >>> 0) === BLOCKS_TILESET * TILESET);

/**
 * @param {Flat} flat
 * @returns {Omit<Zone, "x" | "y" | "version" | "hash">}
 */
export function zoneContent({ size, planes, text }) {
  /** @type {Map<number, Tile>} equal tiles share one object */
  const tiles = new Map();
  /** @param {number} cell */
  const tileOf = (cell) => {
    if (cell === 0) return null;
    const tile = tiles.get(cell) ?? {
      tileset: Math.floor(cell / TILESET),
      index: cell >>> 0,
      flip: Math.floor(cell / FLIP) % 16,
    };
    tiles.set(cell, tile);
    return tile;
  };
  /** @type {{decals?: number[][], entities?: Zone["objects"]}} */
  const { decals = [], entities = [] } = text.length > 0 ? parseJSON(text) : {};
  const solid = planes.find(({ id }) => id === SOLID_PLANE);
  const blocks = planes.find(({ id, cells }) => id === MAX_PLANE_ID && cells.every(isBlock));
  return {
    size,
    planes: planes
      .filter((plane) => plane !== solid && plane !== blocks)
      .map(({ id, cells }) => ({ layer: id - 1, cells: Array.from(cells, tileOf) })),
    decals: decals.map(([layer, x, y, dx, dy, tileset, index, flip, transparency]) => {
      return { layer, x, y, dx, dy, tile: { tileset, index, flip }, transparency };
    }),
    solid: solid ? Uint8Array.from(solid.cells) : null,
    ...(blocks && { blocks: Int32Array.from(blocks.cells) }),
    objects: entities,
  };
}
