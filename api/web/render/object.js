/** @import { Layer, Layout, MapObject, Point } from "../sdk/content.js" */
/** @import { Scene } from "./scene.js" */
import { Flip } from "../sdk/content.js";
import { still } from "./art.js";
import { sliced } from "./slices.js";
import { Sprite } from "./sprite.js";
import { textPicture } from "./text.js";

/** @type {(object: MapObject) => boolean} */
export const isDrawn = (object) => !object.hidden && (object.tile !== undefined || object.shape === "text");

/**
 * How many of the editor's pixels make one tile of an object's place and size.
 * @param {Layout} layout
 * @returns {Point}
 */
function unitOf({ orientation, stagger_axis: axis, tile_width: x, tile_height: y, hex_side: side = 0 }) {
  if (orientation === "isometric") return { x: y, y };
  return { x: axis === "x" ? (x + side) / 2 : x, y: axis === "y" ? (y + side) / 2 : y };
}

/**
 * @param {Pick<Scene, "layout" | "art" | "projection">} scene
 * @param {Layer} layer
 * @param {MapObject} object a tile or a text
 */
export function objectSprite({ layout, art, projection }, layer, object) {
  const { tile, look: style = {}, rotation = 0 } = object;
  const unit = unitOf(layout);
  const width = (object.width ?? 0) * unit.x;
  const height = (object.height ?? 0) * unit.y;
  let look = !tile
    ? still(textPicture(style, width, height))
    : style.crop
      ? art.cutOut(tile, style.crop, layer.tint)
      : art.look(tile, layer.tint);
  if (!look) return null;
  /** Where the picture goes, from the object's corner. */
  const box = style.box ?? { x: 0, y: 0, width, height };
  if (style.fill) look = still(sliced(look.frames[0], box.width, box.height, style.borders));

  const cos = Math.cos((rotation * Math.PI) / 180);
  const sin = Math.sin((rotation * Math.PI) / 180);
  /** @type {(x: number, y: number) => Point} */
  const turned = (x, y) => ({ x: x * cos - y * sin, y: x * sin + y * cos });

  // The picture stays upright on a slanted grid, so only one point of it, the
  // foot, lies where the projection says.
  const foot = { x: layout.orientation === "isometric" && tile ? width / 2 : 0, y: tile ? height : 0 };
  const toFoot = turned(foot.x, foot.y);
  const x = object.x * unit.x + toFoot.x;
  const y = object.y * unit.y + toFoot.y;
  const at = layout.stagger_axis ? { x, y } : projection.toPixel(x / unit.x, y / unit.y);
  const toMiddle = turned(
    box.x + box.width / 2 - foot.x + (look.offset.x * box.width) / look.frames[0].width,
    box.y + box.height / 2 - foot.y + (look.offset.y * box.height) / look.frames[0].height,
  );

  const left = at.x + toMiddle.x - box.width / 2 + (layer.offset?.x ?? 0);
  const top = at.y + toMiddle.y - box.height / 2 + (layer.offset?.y ?? 0);
  const sprite = new Sprite(look, left, top, box.width, box.height);
  sprite.alpha = layer.opacity * (style.opacity ?? 1);
  sprite.flip = (tile?.flip ?? 0) & ~Flip.rotate;
  sprite.depth = at.y;
  sprite.turn(rotation);
  return sprite;
}
