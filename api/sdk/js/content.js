// The shapes of a map's static content. Layouts, tilesets and entities are the
// server's JSON as it is, so a field that is zero or empty may be absent.

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{x: number, y: number, width: number, height: number}} Rect */

/**
 * All that players get of a map apart from its zones.
 * @typedef {object} Layout
 * @property {import("./blocks.js").Collision} [collision]
 * @property {number} zone_size
 * @property {Rect} bounds in tiles; nobody walks outside
 * @property {number} tile_width
 * @property {number} tile_height
 * @property {"orthogonal" | "isometric" | "staggered" | "hexagonal" | "oblique"} orientation
 * @property {string} [render_order]
 * @property {string} [stagger_axis]
 * @property {string} [stagger_index]
 * @property {number} [hex_side]
 * @property {number} [skew_x]
 * @property {number} [skew_y]
 * @property {string} [background]
 * @property {Layer[]} layers from the bottom up
 * @property {{id: number, name: string, asset: string}[]} tilesets
 * @property {Record<string, unknown>} [props]
 */

/**
 * @typedef {object} Layer
 * @property {number} id
 * @property {string} name
 * @property {"tiles" | "objects" | "image"} kind
 * @property {"fringe" | "over"} [depth] under the characters when absent
 * @property {boolean} [hidden]
 * @property {number} opacity
 * @property {string} [tint]
 * @property {Point} [offset] in pixels
 * @property {Point} [parallax]
 * @property {boolean} [ordered] drawn by each entity's order, not top down
 * @property {ImageRef} [image]
 * @property {Point} [scale] of the image
 * @property {boolean} [repeat_x]
 * @property {boolean} [repeat_y]
 * @property {Record<string, unknown>} [props]
 */

/**
 * @typedef {object} Tileset
 * @property {string} name
 * @property {number} tile_width
 * @property {number} tile_height
 * @property {ImageRef} [image]
 * @property {number} [columns]
 * @property {number} [margin]
 * @property {number} [spacing]
 * @property {Point} [offset] in pixels
 * @property {boolean} [fit_grid] each tile of a tile layer is scaled to its cell
 * @property {TileInfo[]} [tiles]
 * @property {Record<string, unknown>} [props]
 */

/**
 * @typedef {object} TileInfo
 * @property {number} index
 * @property {string} [type]
 * @property {ImageRef} [image]
 * @property {string} [color] fills a tile that has no picture
 * @property {{index: number, ms: number}[]} [animation]
 * @property {Record<string, unknown>} [props]
 */

/**
 * @typedef {object} ImageRef
 * @property {string} asset
 * @property {number} width
 * @property {number} height
 * @property {Rect} [crop]
 * @property {string} [transparent] a colour to leave out
 */

/**
 * @typedef {object} Tile
 * @property {number} tileset the id of one of the layout's tilesets
 * @property {number} index
 * @property {number} [flip] a sum of {@link Flip}s
 */

/**
 * A square of a map. The SDK never changes one: an edit makes a new Zone.
 * @typedef {object} Zone
 * @property {number} x
 * @property {number} y
 * @property {number} version
 * @property {string} hash
 * @property {number} size tiles along each side
 * @property {{layer: number, cells: (Tile | null)[]}[]} planes each in rows
 * @property {Decal[]} decals
 * @property {Uint8Array | null} solid 1 for each cell that blocks, in rows
 * @property {Int32Array} [blocks] what GameMap.block gives for each cell, or 0 where `solid` says it all
 * @property {MapObject[]} objects
 */

/**
 * A tile that is stacked on another, off the grid or see-through.
 * @typedef {object} Decal
 * @property {number} layer
 * @property {number} x the cell, from the zone's corner
 * @property {number} y
 * @property {number} dx pixels from the cell's corner
 * @property {number} dy
 * @property {Tile} tile
 * @property {number} transparency 0 is opaque, 255 invisible
 */

/**
 * An object that a builder placed. Lengths are in tiles.
 * @typedef {object} MapObject
 * @property {string} id
 * @property {number} layer
 * @property {string} [type]
 * @property {string} [name]
 * @property {number} x the top-left corner
 * @property {number} y
 * @property {number} [width]
 * @property {number} [height]
 * @property {number} [rotation] degrees, clockwise about the corner
 * @property {string} [shape] a rectangle when absent
 * @property {Point[]} [points]
 * @property {Tile} [tile]
 * @property {boolean} [hidden]
 * @property {number} [order]
 * @property {Record<string, any>} [look]
 * @property {Record<string, unknown>} [props]
 */

/** How a tile is mirrored or turned, as in Tiled. */
export const Flip = Object.freeze({ horizontal: 1, vertical: 2, diagonal: 4, rotate: 8 });
