// The ways in which an entity can be drawn. Lengths are a map's pixels, from the entity's position.

/** @import { Layout, Point, Tile } from "../sdk/content.js" */
/** @import { Art, Picture } from "./art.js" */
/** @import { CharacterSheet } from "./characters.js" */
/** @import { Box } from "./projection.js" */
/** @import { View } from "./sprite.js" */
import { Flip } from "../sdk/content.js";
import { newCanvas } from "./art.js";
import { rowFacing, STATURE } from "./characters.js";
import { Sprite } from "./sprite.js";

/**
 * One of world.yaml's looks, as the server publishes it.
 * @typedef {object} Design
 * @property {"person" | "token"} [stock]
 * @property {number} [tileset]
 * @property {number} [tile]
 * @property {Record<string, number>} [directions] each is added to the tile
 * @property {Record<string, Animation>} [animations]
 * @property {number} [scale]
 * @property {Point} [offset]
 */

/** @typedef {{frames: number[], ms: number, once?: boolean}} Animation */

/**
 * @typedef {object} Pose
 * @property {Point} direction on the screen
 * @property {boolean} moving
 * @property {string} animation to show in place of "idle" and "walk", or ""
 * @property {number} elapsed milliseconds of it, or of the clock
 */

/**
 * @typedef {object} Costume
 * @property {Box} box what it covers at rest
 * @property {number} depth how far down it stands, for sorting
 * @property {(ctx: CanvasRenderingContext2D, view: View, pose: Pose) => void} paint the view's origin is the entity
 * @property {Record<string, Animation>} [animations]
 */

/** @type {Readonly<Pose>} */
export const AT_REST = { direction: { x: 0.01, y: 1 }, moving: false, animation: "", elapsed: 0 };

const STEP_MS = 130;
/** A diagonal shows the side, and must not flicker with rounding. */
const SIDE_BIAS = 1.2;

/**
 * @param {CharacterSheet} sheet
 * @param {number} id picks the person
 * @param {number} size
 * @returns {Costume}
 */
export const person = (sheet, id, size) => ({
  box: { left: -8 * size, top: -STATURE * size, right: 8 * size, bottom: 4 * size },
  depth: 0,
  paint(ctx, { x, y, scale }, { direction, moving, elapsed }) {
    const step = moving ? Math.floor(elapsed / STEP_MS) : 0;
    sheet.paint(ctx, id, rowFacing(direction.x, direction.y), step, x, y, size * scale);
  },
});

/**
 * @param {CharacterSheet} sheet
 * @param {number} size
 * @returns {Costume}
 */
export const token = (sheet, size) => ({
  box: { left: -4 * size, top: -9 * size, right: 4 * size, bottom: 2 * size },
  depth: 0,
  paint: (ctx, { x, y, scale }) => sheet.paintToken(ctx, x, y, size * scale),
});

/**
 * @param {Sprite} sprite
 * @returns {Costume}
 */
export const ofSprite = (sprite) => ({
  box: inkOf(sprite),
  depth: sprite.depth,
  paint: (ctx, view, { elapsed }) => sprite.paint(ctx, view, elapsed),
});

/**
 * Tiles that stand on the bottom of the entity's cell, as a map's own do.
 * @param {Art} art
 * @param {Design} design
 * @param {Pick<Layout, "tile_height">} layout
 * @returns {Costume | null} null if there is no such tile
 */
export function ofTiles(art, design, layout) {
  const { tileset = 0, tile: first = 0, scale = 1, offset = { x: 0, y: 0 } } = design;
  /** @type {Record<string, Animation>} */
  const animations = Object.assign(Object.create(null), design.animations);
  const sides = sidesOf(design.directions ?? { down: 0 });
  /** @type {Map<number, Sprite | null>} by index and flip */
  const sprites = new Map();

  /** @param {Required<Tile>} tile */
  const stand = (tile) => {
    const look = art.has(tile) ? art.look(tile) : null;
    if (!look) return null;
    const [width, height] = [look.frames[0].width * scale, look.frames[0].height * scale];
    const x = (offset.x + look.offset.x * scale) * (tile.flip ? -1 : 1) - width / 2;
    const y = offset.y + look.offset.y * scale + layout.tile_height / 2 - height;
    return Object.assign(new Sprite(look, x, y, width, height), { flip: tile.flip });
  };
  /** @param {Pose} pose */
  const spriteFor = ({ direction, moving, animation, elapsed }) => {
    let [side, best] = [sides[0], -Infinity];
    for (const other of sides) {
      const agreement = other.x * direction.x * SIDE_BIAS + other.y * direction.y;
      if (agreement > best) [side, best] = [other, agreement];
    }
    const playing = animations[animation] ?? (moving ? animations.walk : undefined) ?? animations.idle;
    const index = first + side.first + (playing ? frameOf(playing, elapsed) : 0);
    const key = index * 2 + side.flip;
    if (!sprites.has(key)) sprites.set(key, stand({ tileset, index, flip: side.flip }));
    return sprites.get(key);
  };

  const resting = spriteFor(AT_REST);
  if (!resting) return null;
  return {
    box: inkOf(resting),
    depth: 0,
    animations,
    paint: (ctx, view, pose) => (spriteFor(pose) ?? resting).paint(ctx, view, pose.elapsed),
  };
}

/** @type {(animation: Animation, elapsed: number) => number} */
function frameOf({ frames, ms, once }, elapsed) {
  const step = Math.floor(elapsed / ms);
  return frames[once ? Math.min(step, frames.length - 1) : step % frames.length];
}

/**
 * The ways that a sheet can face. A missing left or right is the other one, mirrored.
 * @param {Record<string, number>} directions
 */
function sidesOf(directions) {
  return Object.entries(directions).flatMap(([name, first]) => {
    const x = Number(name.endsWith("right")) - Number(name.endsWith("left"));
    const y = Number(name.startsWith("down")) - Number(name.startsWith("up"));
    const side = { x: x / Math.hypot(x, y), y: y / Math.hypot(x, y), first, flip: 0 };
    const opposite = x > 0 ? name.replace("right", "left") : name.replace("left", "right");
    return opposite in directions ? [side] : [side, { ...side, x: -side.x, flip: Flip.horizontal }];
  });
}

/**
 * The part of a sprite that is not clear, so that a name sits on a small thing in a tall tile.
 * @param {Sprite} sprite
 * @returns {Box}
 */
function inkOf(sprite) {
  const [picture] = sprite.look.frames;
  const ink = sprite.angle === 0 && sprite.flip <= Flip.horizontal && opaquePart(picture);
  if (!ink) return { left: sprite.left, top: sprite.top, right: sprite.right, bottom: sprite.bottom };
  const [left, right] = sprite.flip ? [1 - ink.right, 1 - ink.left] : [ink.left, ink.right];
  const { x, y, width, height } = sprite;
  return { left: x + left * width, top: y + ink.top * height, right: x + right * width, bottom: y + ink.bottom * height };
}

/** A large picture is measured at this size. */
const MEASURED_SIDE = 64;

/**
 * @param {Picture} picture
 * @returns {Box | null} from 0 to 1
 */
function opaquePart({ image, x, y, width, height }) {
  const [across, down] = [Math.min(width, MEASURED_SIDE), Math.min(height, MEASURED_SIDE)];
  const ctx = newCanvas(across, down);
  ctx.drawImage(image, x, y, width, height, 0, 0, across, down);
  const { data } = ctx.getImageData(0, 0, ctx.canvas.width, ctx.canvas.height);
  const box = { left: 1, top: 1, right: 0, bottom: 0 };
  for (let i = 0; i < data.length / 4; i++) {
    if (data[i * 4 + 3] === 0) continue;
    const [column, row] = [i % across, Math.floor(i / across)];
    box.left = Math.min(box.left, column / across);
    box.top = Math.min(box.top, row / down);
    box.right = Math.max(box.right, (column + 1) / across);
    box.bottom = Math.max(box.bottom, (row + 1) / down);
  }
  return box.left < box.right ? box : null;
}
