// The edits that play lays over a map, and their formats.

/** @import { Layout, Tile } from "./content.js" */
/** @import { ByteReader } from "./bytes.js" */
import { fromBase64, hashOf, NO_BYTES, toHex } from "./bytes.js";
import { DamagedError } from "./errors.js";
import { canonicalBytes, FLIP, parseFlat, TILESET } from "./flat.js";
import { applyZone } from "./patch.js";

/**
 * One live zone's edits, or changes to them: for each layer, its cells as a Flat has them, with 0
 * where there is none. They are never written to, so what is the same object is the same.
 * @typedef {ReadonlyMap<number, Float64Array>} Edits
 */

/** @typedef {{x: number, y: number, edits: Edits}} EditedZone a live zone */

/** @typedef {Layout["tilesets"]} TilesetRefs */

/** The tiles along a live zone's side. */
export const LIVE_SIZE = 32;
export const LIVE_CELLS = LIVE_SIZE * LIVE_SIZE;
export const COLLISION_LAYER = 0;

/** @type {Edits} */
export const NO_EDITS = new Map();

/** The edit that shows nothing. */
export const ERASED = 0xffff * TILESET;
/** The change that removes an edit. */
const GONE = ERASED + 1;
const DIGEST_BYTES = 8;

/** @type {(at: {x: number, y: number}) => string} */
export const keyOf = ({ x, y }) => `${x},${y}`;

/** @type {(edit: number) => Required<Tile>} */
export const tileOf = (edit) => ({ tileset: Math.floor(edit / TILESET), index: edit >>> 0, flip: Math.floor(edit / FLIP) % 16 });

/**
 * @param {ReadonlyMap<string, EditedZone>} zones
 * @param {number} layer
 * @param {number} x a tile of the map
 * @param {number} y
 * @returns {number} 0 for none
 */
export function editAt(zones, layer, x, y) {
  if (zones.size === 0) return 0;
  const cells = zones.get(`${x >> 5},${y >> 5}`)?.edits.get(layer);
  return cells ? cells[(y & 31) * LIVE_SIZE + (x & 31)] : 0;
}

/**
 * @param {Edits} under
 * @param {Edits} changes
 * @param {number} gone what a removal leaves
 * @returns {Edits}
 */
function layOver(under, changes, gone) {
  const result = new Map(under);
  for (const [layer, changed] of changes) {
    const cells = under.get(layer)?.slice() ?? new Float64Array(LIVE_CELLS);
    changed.forEach((change, i) => {
      if (change !== 0) cells[i] = change === GONE ? gone : change;
    });
    if (cells.some(Boolean)) result.set(layer, cells);
    else result.delete(layer);
  }
  return result;
}

/** @type {(edits: Edits, changes: Edits) => Edits} */
export const applyChanges = (edits, changes) => layOver(edits, changes, 0);

/** @type {(earlier: Edits, later: Edits) => Edits} changes that do what both do */
export const joinChanges = (earlier, later) => layOver(earlier, later, GONE);

/** @param {Edits} edits */
export function bytesOf(edits) {
  const planes = Array.from(edits, ([layer, cells]) => ({ id: layer + 1, cells })).sort((a, b) => a.id - b.id);
  return canonicalBytes({ size: LIVE_SIZE, planes, text: NO_BYTES });
}

/**
 * @param {Uint8Array} bytes canonical ones
 * @returns {Edits}
 */
export function editsOf(bytes) {
  const { size, planes } = parseFlat(bytes);
  if (planes.length > 0 && size !== LIVE_SIZE) throw new DamagedError();
  return new Map(planes.map(({ id, cells }) => [id - 1, cells]));
}

/** @type {(data: string) => Edits} the changes in a patch that came as JSON */
export const changesIn = (data) => editsOf(applyZone(NO_BYTES, fromBase64(data)));

/** @type {WeakMap<Edits, string>} */
const digests = new WeakMap();

/** @param {Edits} edits */
export function digestOf(edits) {
  const digest = digests.get(edits) ?? hashOf(bytesOf(edits)).slice(0, 2 * DIGEST_BYTES);
  digests.set(edits, digest);
  return digest;
}

/**
 * @param {ByteReader} r
 * @returns {{x: number, y: number, changes: Edits}}
 */
export function readEdits(r) {
  const at = { x: r.signed(), y: r.signed() };
  /** @type {Map<number, Float64Array>} */
  const changes = new Map();
  for (let cell = 0; r.left > 0; ) {
    const head = r.uvarint(2 * (LIVE_CELLS - cell) - 1);
    cell += head >> 1;
    const layer = head & 1 ? r.uvarint(0xffff, 1) : COLLISION_LAYER;
    const cells = changes.get(layer) ?? new Float64Array(LIVE_CELLS);
    cells[cell] = head & 1 ? readTileChange(r) : readCollisionChange(r);
    changes.set(layer, cells);
  }
  return { ...at, changes };
}

/** @param {ByteReader} r */
function readCollisionChange(r) {
  const number = r.uvarint(2 ** 32);
  return number === 0 ? GONE : TILESET + number - 1;
}

/** @param {ByteReader} r */
function readTileChange(r) {
  const number = r.uvarint(2 ** 20 - 1);
  if (number === 0) return GONE;
  return number === 1 ? ERASED : number * FLIP + r.uint32();
}

/** @param {ByteReader} r */
export const readPlayed = (r) =>
  r.list(() => ({ x: r.signed(), y: r.signed(), version: r.uvarint(), digest: toHex(r.take(DIGEST_BYTES)) }));

/** @type {(r: ByteReader) => TilesetRefs} */
export const readTilesets = (r) => r.list(() => ({ id: r.uvarint(0xffff), name: r.text(), asset: r.text() }));
