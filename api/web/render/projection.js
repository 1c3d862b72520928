/** @import { Layout, Point, Rect } from "../sdk/content.js" */

/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */

/**
 * Turns tiles into a map's own pixels and back.
 * @typedef {object} Projection
 * @property {(x: number, y: number) => Point} toPixel
 * @property {(x: number, y: number) => Point} toTile
 * @property {(x: number, y: number) => Point} anchor where the bottom-left corner of a cell's picture goes
 * @property {(x: number, y: number) => Point[]} outline of a cell
 */

/**
 * @param {Layout} layout
 * @returns {Projection}
 */
export function projectionOf(layout) {
  const { tile_width: width, tile_height: height } = layout;
  switch (layout.orientation) {
    case "isometric":
      return linear(width / 2, height / 2, -width / 2, height / 2, { x: -width / 2, y: height });
    case "staggered":
    case "hexagonal":
      return staggered(layout);
    default: {
      const { skew_x: skewX = 0, skew_y: skewY = 0 } = layout;
      return linear(width, skewY, skewX, height, { x: skewX, y: height });
    }
  }
}

/**
 * A grid in which a step in x moves by (a, b) pixels, and a step in y by (c, d).
 * @type {(a: number, b: number, c: number, d: number, anchor: Point) => Projection}
 */
function linear(a, b, c, d, anchor) {
  const area = a * d - b * c || 1;
  /** @type {Projection["toPixel"]} */
  const toPixel = (x, y) => ({ x: a * x + c * y, y: b * x + d * y });
  return {
    toPixel,
    toTile: (x, y) => ({ x: (d * x - c * y) / area, y: (a * y - b * x) / area }),
    anchor: (x, y) => ({ x: a * x + c * y + anchor.x, y: b * x + d * y + anchor.y }),
    outline: (x, y) => cornersOf({ toPixel }, { x, y, width: 1, height: 1 }),
  };
}

/**
 * A grid in which every other line of cells is shifted by half a cell. A place
 * between two lines is shifted in proportion, so a walk across them is unbroken.
 * @param {Layout} layout
 * @returns {Projection}
 */
function staggered(layout) {
  // The work is done as if the lines were rows, and `turn` swaps the axes if not.
  const columns = layout.stagger_axis === "x";
  /** @type {(x: number, y: number) => Point} */
  const turn = (x, y) => (columns ? { x: y, y: x } : { x, y });
  const { x: along, y: across } = turn(layout.tile_width & ~1, layout.tile_height & ~1);
  const side = layout.orientation === "hexagonal" ? (layout.hex_side ?? 0) : 0;
  const tip = Math.trunc((across - side) / 2);
  const pitch = tip + side;
  const unshifted = layout.stagger_index === "even" ? 1 : 0;
  /** @param {number} line */
  const shift = (line) => Math.abs(line - unshifted - 2 * Math.round((line - unshifted) / 2)) / 2;

  /** @type {Projection["toPixel"]} */
  const toPixel = (x, y) => {
    const at = turn(x, y);
    return turn((at.x + shift(at.y - 0.5)) * along, (at.y - 0.5) * pitch + across / 2);
  };
  return {
    toPixel,
    toTile(x, y) {
      const at = turn(x, y);
      const line = (at.y - across / 2) / pitch;
      return turn(at.x / along - shift(line), line + 0.5);
    },
    anchor(x, y) {
      const middle = toPixel(x + 0.5, y + 0.5);
      const size = turn(along, across);
      return { x: middle.x - size.x / 2, y: middle.y + size.y / 2 };
    },
    outline(x, y) {
      const middle = toPixel(x + 0.5, y + 0.5);
      const half = [turn(0, -across / 2), turn(along / 2, -side / 2), turn(along / 2, side / 2)];
      return [1, -1].flatMap((sign) => half.map((p) => ({ x: middle.x + sign * p.x, y: middle.y + sign * p.y })));
    },
  };
}

/**
 * The side of a square as large as one of the map's cells, in its pixels.
 * @param {Layout} layout
 */
export function cellSide({ tile_width: width, tile_height: height, orientation }) {
  return Math.sqrt((width * height) / (orientation === "isometric" || orientation === "staggered" ? 2 : 1));
}

/**
 * @param {Point[]} points
 * @returns {Box}
 */
export function boxAround(points) {
  const xs = points.map((p) => p.x);
  const ys = points.map((p) => p.y);
  return { left: Math.min(...xs), top: Math.min(...ys), right: Math.max(...xs), bottom: Math.max(...ys) };
}

/** @type {(box: Box, margin: number) => Box} */
export const grow = (box, margin) => ({
  left: box.left - margin,
  top: box.top - margin,
  right: box.right + margin,
  bottom: box.bottom + margin,
});

/** @type {(a: Box, b: Box) => boolean} */
export const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/** @type {(outer: Box, inner: Box) => boolean} */
export const contains = (outer, inner) =>
  outer.left <= inner.left && outer.top <= inner.top && outer.right >= inner.right && outer.bottom >= inner.bottom;

/** @type {(rect: Rect) => Box} */
export const boxOf = ({ x, y, width, height }) => ({ left: x, top: y, right: x + width, bottom: y + height });

/**
 * The pixels that a rectangle of cells covers.
 * @param {Projection} projection
 * @param {Rect} cells
 */
export function pixelsOf(projection, { x, y, width, height }) {
  // On a staggered grid, the cell that sticks out may be next to a corner's.
  /** @type {(first: number, count: number) => number[]} */
  const ends = (first, count) => [0, 1, count - 2, count - 1].map((i) => first + Math.max(0, Math.min(i, count - 1)));
  return boxAround(ends(x, width).flatMap((i) => ends(y, height).flatMap((j) => projection.outline(i, j))));
}

/**
 * A range of cells that holds all those which touch a box of pixels.
 * @param {Projection} projection
 * @param {Box} box
 * @returns {Box} whole tiles, without right and bottom
 */
export function cellsUnder({ toTile }, { left, top, right, bottom }) {
  const tiles = grow(boxAround([toTile(left, top), toTile(right, top), toTile(left, bottom), toTile(right, bottom)]), 1);
  return {
    left: Math.floor(tiles.left),
    top: Math.floor(tiles.top),
    right: Math.ceil(tiles.right),
    bottom: Math.ceil(tiles.bottom),
  };
}

/**
 * The way that a direction among the tiles points on the screen. Only an
 * isometric map is turned enough to matter.
 * @param {Layout} layout
 * @param {number} x
 * @param {number} y
 * @returns {Point}
 */
export const screenDirection = ({ orientation }, x, y) =>
  orientation === "isometric" ? { x: (x - y) * Math.SQRT1_2, y: (x + y) * Math.SQRT1_2 } : { x, y };

/**
 * Undoes screenDirection.
 * @type {typeof screenDirection}
 */
export const tileDirection = ({ orientation }, x, y) =>
  orientation === "isometric" ? { x: (y + x) * Math.SQRT1_2, y: (y - x) * Math.SQRT1_2 } : { x, y };

/**
 * The corners of a rectangle of tiles, in the map's pixels.
 * @param {Pick<Projection, "toPixel">} projection
 * @param {Rect} tiles
 */
export const cornersOf = ({ toPixel }, { x, y, width, height }) => [
  toPixel(x, y),
  toPixel(x + width, y),
  toPixel(x + width, y + height),
  toPixel(x, y + height),
];
