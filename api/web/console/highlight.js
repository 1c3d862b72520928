/** @import { Zone } from "../sdk/content.js" */
/** @import { MapRenderer } from "../render/map.js" */
/** @import { Box, Projection } from "../render/projection.js" */
/** @import { View } from "../render/sprite.js" */
import { visibleBox } from "../render/map.js";
import { trace } from "../render/marks.js";
import { boxAround, cellsUnder, cornersOf, pixelsOf } from "../render/projection.js";

/** @typedef {{x: number, y: number, count: number}} Run cells along a row */

/** With more cells than this in view, each run is one shape, with no outline. */
const MAX_OUTLINED = 5000;

/**
 * The map's pixels that hold some cells, and a margin of tiles.
 * @param {Projection} projection
 * @param {Run[]} runs at least one
 * @param {number} margin
 * @returns {Box}
 */
export function boxOfRuns(projection, runs, margin) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, count } of runs) {
    [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x + count), Math.max(bottom, y + 1)];
  }
  return pixelsOf(projection, { x: left - margin, y: top - margin, width: right - left + 2 * margin, height: bottom - top + 2 * margin });
}

/**
 * Makes the visible cells of some runs the path.
 * @param {CanvasRenderingContext2D} ctx
 * @param {View} view
 * @param {Projection} projection
 * @param {Run[]} runs
 * @returns {boolean} whether they are few enough to outline
 */
function traceRuns(ctx, view, projection, runs) {
  const { left, top, right, bottom } = cellsUnder(projection, visibleBox(ctx.canvas, view));
  const visible = runs.filter(({ x, y, count }) => y >= top && y < bottom && x < right && x + count > left);
  const outlined = visible.reduce((cells, { count }) => cells + count, 0) <= MAX_OUTLINED;
  ctx.beginPath();
  for (const { x, y, count } of visible) {
    if (outlined) for (let i = 0; i < count; i++) trace(ctx, view, projection.outline(x + i, y));
    else trace(ctx, view, cornersOf(projection, { x, y, width: count, height: 1 }));
  }
  return outlined;
}

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {View} view
 * @param {Projection} projection
 * @param {Run[]} runs
 * @param {string} color
 * @param {number} opacity
 */
export function tintRuns(ctx, view, projection, runs, color, opacity) {
  const outlined = traceRuns(ctx, view, projection, runs);
  Object.assign(ctx, { fillStyle: color, globalAlpha: opacity }).fill();
  ctx.globalAlpha = 1;
  if (outlined) Object.assign(ctx, { strokeStyle: color, lineWidth: devicePixelRatio }).stroke();
}

/**
 * Dims the picture, except for some cells.
 * @param {CanvasRenderingContext2D} ctx
 * @param {View} view
 * @param {Projection} projection
 * @param {Run[]} runs
 */
export function markRuns(ctx, view, projection, runs) {
  traceRuns(ctx, view, projection, runs);
  ctx.rect(0, 0, ctx.canvas.width, ctx.canvas.height);
  Object.assign(ctx, { fillStyle: "#0b120f70" }).fill("evenodd");
  const outlined = traceRuns(ctx, view, projection, runs);
  if (outlined) Object.assign(ctx, { strokeStyle: "#ffd95a", lineWidth: 2 }).stroke();
  else Object.assign(ctx, { fillStyle: "#ffd95a80" }).fill();
}

/**
 * Draws the borders of the zones as far as the map reaches, and names each in its corner.
 * @param {CanvasRenderingContext2D} ctx
 * @param {View} view
 * @param {MapRenderer} renderer
 * @param {Iterable<Zone>} zones
 */
export function markZoneGrid(ctx, view, { projection, layout: { bounds } }, zones) {
  const pixel = devicePixelRatio;
  Object.assign(ctx, { font: `600 ${10 * pixel}px ui-monospace, monospace`, lineWidth: pixel, strokeStyle: "#ffffffc0" });
  for (const zone of zones) {
    const [x, y] = [Math.max(zone.x * zone.size, bounds.x), Math.max(zone.y * zone.size, bounds.y)];
    const width = Math.min((zone.x + 1) * zone.size, bounds.x + bounds.width) - x;
    const height = Math.min((zone.y + 1) * zone.size, bounds.y + bounds.height) - y;
    if (width <= 0 || height <= 0) continue;
    const corners = cornersOf(projection, { x, y, width, height });
    ctx.beginPath();
    trace(ctx, view, corners);
    ctx.stroke();

    const text = `${zone.x},${zone.y} v${zone.version}`;
    const room = ctx.measureText(text).width + 8 * pixel;
    const { left, right } = boxAround(corners);
    if (room > 0.8 * (right - left) * view.scale) continue;
    const corner = { x: corners[0].x * view.scale + view.x, y: corners[0].y * view.scale + view.y };
    Object.assign(ctx, { fillStyle: "#16211de0" }).fillRect(corner.x + pixel, corner.y + pixel, room, 16 * pixel);
    Object.assign(ctx, { fillStyle: "#ffffff" }).fillText(text, corner.x + 5 * pixel, corner.y + 12.5 * pixel);
  }
}
