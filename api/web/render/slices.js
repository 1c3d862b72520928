/** @import { Picture } from "./art.js" */
import { newCanvas, whole } from "./art.js";

/** Browsers refuse larger canvases. Past these, a picture is stretched instead. */
const MAX_SIDE = 16384;
const MAX_PIXELS = 4096 * 4096;

/**
 * Cuts one axis into two borders and a middle, which takes up the slack.
 * @param {number} before the first border
 * @param {number} after the second
 * @param {number} source the picture's length
 * @param {number} target the length to fill
 */
function spans(before, after, source, target) {
  return [
    { from: 0, size: before, to: 0, length: before },
    { from: before, size: source - before - after, to: before, length: target - before - after },
    { from: source - after, size: after, to: target - after, length: after },
  ].filter(({ size, length }) => size > 0 && length > 0);
}

/**
 * Fills a rectangle as LDtk does: a picture's corners stay as they are, and its
 * edges and middle repeat from the top left.
 * @param {Picture} picture
 * @param {number} width
 * @param {number} height
 * @param {number[]} [borders] top, right, bottom and left; without them the whole picture repeats
 * @returns {Picture}
 */
export function sliced(picture, width, height, [top, right, bottom, left] = [0, 0, 0, 0]) {
  if (Math.max(width, height) > MAX_SIDE || width * height > MAX_PIXELS) return picture;
  const ctx = newCanvas(width, height);
  for (const down of spans(top, bottom, picture.height, ctx.canvas.height)) {
    for (const across of spans(left, right, picture.width, ctx.canvas.width)) {
      const piece = newCanvas(Math.min(across.size, width), Math.min(down.size, height));
      piece.drawImage(picture.image, -(picture.x + across.from), -(picture.y + down.from));
      ctx.setTransform(1, 0, 0, 1, across.to, down.to);
      ctx.fillStyle = ctx.createPattern(piece.canvas, "repeat") ?? "transparent";
      ctx.fillRect(0, 0, across.length, down.length);
    }
  }
  return whole(ctx.canvas);
}
