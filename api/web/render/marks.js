// Lines and labels over a map, for builders.

/** @import { Point, Zone } from "../sdk/content.js" */
/** @import { Projection } from "./projection.js" */
/** @import { View } from "./sprite.js" */
import { visibleBox } from "./map.js";
import { boxAround, cellsUnder, cornersOf } from "./projection.js";

/**
 * Adds a closed shape to the current path.
 * @param {CanvasRenderingContext2D} ctx
 * @param {View} view
 * @param {Point[]} corners in the map's pixels
 */
export function trace(ctx, { scale, x, y }, corners) {
  const last = corners[corners.length - 1];
  ctx.moveTo(Math.round(last.x * scale) + x, Math.round(last.y * scale) + y);
  for (const corner of corners) ctx.lineTo(Math.round(corner.x * scale) + x, Math.round(corner.y * scale) + y);
}

/**
 * Tints the visible cells that block movement.
 * @param {CanvasRenderingContext2D} ctx
 * @param {View} view
 * @param {Projection} projection
 * @param {Iterable<Zone>} zones
 */
export function markCollision(ctx, view, projection, zones) {
  const cells = cellsUnder(projection, visibleBox(ctx.canvas, view));
  ctx.beginPath();
  for (const { x: column, y: row, size, solid } of zones) {
    const left = column * size;
    const top = row * size;
    for (let y = Math.max(top, cells.top); solid && y < Math.min(top + size, cells.bottom); y++) {
      for (let x = Math.max(left, cells.left); x < Math.min(left + size, cells.right); x++) {
        if (solid[(y - top) * size + x - left]) trace(ctx, view, projection.outline(x, y));
      }
    }
  }
  ctx.fillStyle = "#ff2b4a60";
  ctx.fill();
}

/**
 * Draws each zone's border, and its place and version in the part that is visible.
 * @param {CanvasRenderingContext2D} ctx
 * @param {View} view
 * @param {Projection} projection
 * @param {Iterable<Zone>} zones
 */
export function markZones(ctx, view, projection, zones) {
  const visible = visibleBox(ctx.canvas, view);
  const pixel = devicePixelRatio;
  ctx.save();
  Object.assign(ctx, { font: `600 ${12 * pixel}px ui-monospace, monospace`, textAlign: "center", textBaseline: "middle" });
  for (const { x, y, size, version } of zones) {
    const corners = cornersOf(projection, { x: x * size, y: y * size, width: size, height: size });
    const box = boxAround(corners);
    const [left, right] = [Math.max(box.left, visible.left), Math.min(box.right, visible.right)];
    const [top, bottom] = [Math.max(box.top, visible.top), Math.min(box.bottom, visible.bottom)];
    if (left >= right || top >= bottom) continue;
    ctx.beginPath();
    trace(ctx, view, corners);
    Object.assign(ctx, { lineWidth: 2 * pixel, strokeStyle: "#ffffff", fillStyle: "#16211de0" }).stroke();

    const text = `zone ${x},${y} · v${version}`;
    const width = ctx.measureText(text).width + 12 * pixel;
    if (width > (right - left) * view.scale) continue;
    const middleX = ((left + right) / 2) * view.scale + view.x;
    const middleY = ((top + bottom) / 2) * view.scale + view.y;
    ctx.fillRect(middleX - width / 2, middleY - 11 * pixel, width, 22 * pixel);
    ctx.fillStyle = "#ffffff";
    ctx.fillText(text, middleX, middleY);
  }
  ctx.restore();
}
