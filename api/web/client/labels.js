/** @import { Rect } from "../sdk/content.js" */
import { newCanvas, whole } from "../render/art.js";
import { directionOf, shorten, wrap } from "../render/text.js";

const FONT = "system-ui, sans-serif";
// In CSS pixels.
const NAME = { size: 11, height: 16, most: 160 };
const BUBBLE = { size: 13, line: 17, most: 190, lines: 4, padding: 7, tail: 5 };

const ruler = newCanvas(1, 1);

/**
 * Text is slow to draw, so each label is drawn once and then copied. A bitmap
 * is quicker to copy than a canvas, and one this small is not worth a graphics card's.
 * @param {number} width in CSS pixels
 * @param {number} height
 */
function sharpCanvas(width, height) {
  const canvas = new OffscreenCanvas(Math.ceil(width * devicePixelRatio), Math.ceil(height * devicePixelRatio));
  const ctx = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
  ctx.scale(devicePixelRatio, devicePixelRatio);
  return Object.assign(ctx, { font: ruler.font, textAlign: "center", textBaseline: "middle", lineJoin: "round" });
}

/**
 * @param {string} name
 * @param {string} color
 */
export function nameLabel(name, color) {
  ruler.font = `600 ${NAME.size}px ${FONT}`;
  const shown = shorten(ruler, name, NAME.most);
  const width = Math.ceil(ruler.measureText(shown).width) + 4;
  const ctx = Object.assign(sharpCanvas(width, NAME.height), { lineWidth: 3, strokeStyle: "#1a1420d0", fillStyle: color });
  ctx.direction = directionOf(name);
  ctx.strokeText(shown, width / 2, NAME.height / 2);
  ctx.fillText(shown, width / 2, NAME.height / 2);
  return whole(ctx.canvas.transferToImageBitmap());
}

/** @param {string} text */
export function speechBubble(text) {
  const { size, line, most, padding, tail } = BUBBLE;
  ruler.font = `${size}px ${FONT}`;
  const lines = wrap(ruler, text, most);
  if (lines.length > BUBBLE.lines) lines.splice(BUBBLE.lines - 1, Infinity, "…");
  const width = Math.ceil(Math.max(size, ...lines.map((row) => ruler.measureText(row).width))) + 2 * padding;
  const height = lines.length * line + padding;

  const ctx = sharpCanvas(width, height + tail);
  ctx.fillStyle = "#fffaf0";
  ctx.roundRect(0, 0, width, height, padding);
  ctx.moveTo(width / 2 - tail, height);
  ctx.lineTo(width / 2 + tail, height);
  ctx.lineTo(width / 2, height + tail);
  ctx.fill();
  ctx.fillStyle = "#2d2238";
  ctx.direction = directionOf(text);
  lines.forEach((row, i) => ctx.fillText(row, width / 2, padding / 2 + (i + 0.5) * line + 1));
  return whole(ctx.canvas.transferToImageBitmap());
}

/**
 * Raises each box above those before it that it would cover.
 * @param {Rect[]} boxes
 */
export function stack(boxes) {
  /** @type {Rect[]} the lowest first, so that one pass clears them all */
  const placed = [];
  for (const box of boxes) {
    for (const { x, y, width, height } of placed) {
      if (box.x < x + width && x < box.x + box.width && box.y < y + height && y < box.y + box.height) box.y = y - box.height;
    }
    placed.push(box);
    placed.sort((a, b) => b.y - a.y);
  }
}
