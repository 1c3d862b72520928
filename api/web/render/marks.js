// Lines and labels over a map, for builders.

/** @import { Point, Zone } from "../sdk/content.js" */
/** @import { Projection } from "./projection.js" */
/** @import { View } from "./sprite.js" */
import { visibleBox } from "./map.js";
import { boxAround, cellsUnder, cornersOf } from "./projection.js";

/**
 * Adds a closed shape to a path.
 * @param {CanvasPath} ctx
 * @param {View} view
 * @param {Point[]} corners in the map's pixels
 */
export function trace(ctx, { scale, x, y }, corners) {
  const last = corners[corners.length - 1];
  ctx.moveTo(Math.round(last.x * scale) + x, Math.round(last.y * scale) + y);
  for (const corner of corners) ctx.lineTo(Math.round(corner.x * scale) + x, Math.round(corner.y * scale) + y);
}

/** The tint of each collision class, from "wall" on. */
const CLASS_TINTS = ["#ff2b4a", "#2b8bff", "#ffb52b", "#b52bff", "#2bffd0", "#ff2bd5", "#b5ff2b", "#ffffff"];

/**
 * Tints what blocks movement in the visible cells, by its first class.
 * @param {CanvasRenderingContext2D} ctx
 * @param {View} view
 * @param {Projection} projection
 * @param {Iterable<Zone>} zones
 * @param {{x: number, y: number, block: number}[]} [others] such as what entities block
 */
export function markCollision(ctx, view, projection, zones, others = []) {
  const cells = cellsUnder(projection, visibleBox(ctx.canvas, view));
  const paths = CLASS_TINTS.map(() => new Path2D());
  /** @type {(classes: number) => Path2D} */
  const pathOf = (classes) => paths[31 - Math.clz32(classes & -classes)];
  /** @type {(x: number, y: number, block: number) => void} */
  const mark = (x, y, block) => {
    const [whole, part] = [block & 0xff, (block >> 8) & 0xff];
    if (whole) trace(pathOf(whole), view, projection.outline(x, y));
    for (let i = 0; part && i < 16; i++) {
      const quarter = { x: x + (i & 3) / 4, y: y + (i >> 2) / 4, width: 1 / 4, height: 1 / 4 };
      if ((block >> (16 + i)) & 1) trace(pathOf(part), view, cornersOf(projection, quarter));
    }
  };
  for (const { x: column, y: row, size, solid, blocks } of zones) {
    const left = column * size;
    const top = row * size;
    for (let y = Math.max(top, cells.top); (solid || blocks) && y < Math.min(top + size, cells.bottom); y++) {
      for (let x = Math.max(left, cells.left); x < Math.min(left + size, cells.right); x++) {
        const index = (y - top) * size + x - left;
        const block = blocks?.[index] || solid?.[index];
        if (block) mark(x, y, block);
      }
    }
  }
  for (const { x, y, block } of others) mark(x, y, block);
  paths.forEach((path, i) => {
    ctx.fillStyle = `${CLASS_TINTS[i]}60`;
    ctx.fill(path);
  });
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
