/** @import { Point } from "../sdk/content.js" */
/** @import { Camera, MapRenderer } from "../render/map.js" */
import { cellSide } from "../render/projection.js";

/** How many tiles a square screen shows along each side, before any zoom. */
const TILES_ACROSS = 21;
/** A small screen shows fewer, so that a finger can hit one. In CSS pixels. */
const LEAST_TILE = 32;

/**
 * A camera as near to a point as the map's edges allow.
 * @param {HTMLCanvasElement} canvas
 * @param {MapRenderer} renderer
 * @param {Point} point in the map's pixels
 * @param {number} [zoom]
 * @returns {Camera}
 */
export function cameraOn({ width, height }, { layout, bounds }, point, zoom = 1) {
  // Pixel art is crispest at a whole scale.
  const fitting = Math.max(Math.sqrt(width * height) / TILES_ACROSS, LEAST_TILE * devicePixelRatio) / cellSide(layout);
  const scale = (fitting < 1 ? fitting : Math.round(fitting)) * zoom;
  /** @type {(at: number, from: number, to: number, half: number) => number} */
  const inside = (at, from, to, half) =>
    to - from <= 2 * half ? (from + to) / 2 : Math.min(Math.max(at, from + half), to - half);
  return {
    x: inside(point.x, bounds.left, bounds.right, width / 2 / scale),
    y: inside(point.y, bounds.top, bounds.bottom, height / 2 / scale),
    scale,
  };
}
