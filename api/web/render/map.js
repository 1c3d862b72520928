// Draws a map on a Canvas 2D context. It takes plain layouts and zones, and
// knows nothing of the network.

/** @import { Layer, Layout, Point, Zone } from "../sdk/content.js" */
/** @import { LoadAsset } from "./art.js" */
/** @import { Box } from "./projection.js" */
/** @import { Sprite, View } from "./sprite.js" */
import { Art } from "./art.js";
import { Chunks } from "./chunks.js";
import { contains, grow, overlap, pixelsOf } from "./projection.js";
import { Scene } from "./scene.js";
import { touches } from "./stains.js";

/**
 * X and y are the map's pixel in the middle of the canvas. Scale is the
 * canvas's pixels for each of the map's.
 * @typedef {{x: number, y: number, scale: number}} Camera
 */

/**
 * Something that moves among the map's layers. Its depth is the y of its feet,
 * in the map's pixels.
 * @typedef {{depth: number, paint(ctx: CanvasRenderingContext2D, view: View, time: number): void}} Actor
 */

/** How far past the screen the fringe is listed, so that it is listed rarely. */
const FRINGE_MARGIN = 64;

/** @type {(a: {depth: number}, b: {depth: number}) => number} */
const byDepth = (a, b) => a.depth - b.depth;

/**
 * @param {{width: number, height: number}} canvas
 * @param {Camera} camera
 * @param {Point} [parallax]
 * @returns {View}
 */
export function viewOf({ width, height }, { x, y, scale }, parallax = { x: 1, y: 1 }) {
  return { scale, x: Math.round(width / 2 - x * parallax.x * scale), y: Math.round(height / 2 - y * parallax.y * scale) };
}

/**
 * The map's pixels that a canvas shows.
 * @param {{width: number, height: number}} canvas
 * @param {View} view
 * @returns {Box}
 */
export function visibleBox({ width, height }, { scale, x, y }) {
  return { left: -x / scale, top: -y / scale, right: (width - x) / scale, bottom: (height - y) / scale };
}

/** Draws one layout. A map whose layout changes by more than added tilesets needs a new one. */
export class MapRenderer {
  #scene;
  #under;
  #over;
  #flat;
  #fringeLayers;
  /** @type {{box: Box, sprites: Sprite[]} | null} */
  #fringe = null;
  /** @type {MapRenderer | null} whose picture stands in until this one has drawn a whole one */
  #standIn = null;

  /**
   * @param {Layout} layout
   * @param {LoadAsset} loadAsset
   * @param {MapRenderer} [previous] lends the images that it has decoded
   */
  static async load(layout, loadAsset, previous) {
    return new MapRenderer(layout, await Art.load(layout, loadAsset, previous?.art));
  }

  /**
   * @param {Layout} layout
   * @param {Art} art
   */
  constructor(layout, art) {
    this.#scene = new Scene(layout, art);
    this.layout = layout;
    this.art = art;
    this.projection = this.#scene.projection;
    /** The map's extent, in its pixels. */
    this.bounds = pixelsOf(this.projection, layout.bounds);

    // The builder's order is kept. Characters go into the first run of fringe
    // layers, or else under the first layer that is over them.
    const layers = layout.layers.filter((layer) => !layer.hidden && layer.opacity > 0);
    /** @param {Layer} layer */
    const isFringe = (layer) => layer.depth === "fringe" && !layer.parallax;
    const first = layers.find(isFringe) ?? layers.find((layer) => layer.depth);
    const start = first ? layers.indexOf(first) : layers.length;
    let end = start;
    while (end < layers.length && isFringe(layers[end])) end++;
    this.#under = this.#passes(layers.slice(0, start));
    this.#fringeLayers = layers.slice(start, end);
    this.#over = this.#passes(layers.slice(end));
    this.#flat = this.#passes(layers);
  }

  /**
   * Groups the neighbouring layers that scroll together.
   * @param {Layer[]} layers
   */
  #passes(layers) {
    /** @type {Chunks[]} */
    const passes = [];
    for (const layer of layers) {
      const last = passes.at(-1)?.layers;
      const together = last && last[0].parallax?.x === layer.parallax?.x && last[0].parallax?.y === layer.parallax?.y;
      if (together) last.push(layer);
      else passes.push(new Chunks(this.#scene, [layer]));
    }
    return passes;
  }

  /**
   * Keeps an older picture of the same map up for the frames that this one needs to fill its cache.
   * @param {MapRenderer} older
   */
  succeed(older) {
    this.#standIn = older.#standIn ?? older;
  }

  /**
   * Takes another's art and keeps its own picture, if that one's layout only has more tilesets, as when an edit brings one.
   * @param {MapRenderer} newer
   * @returns {boolean} whether it did
   */
  extend({ layout, art }) {
    const keepsTilesets = this.layout.tilesets.every((tileset) => layout.tilesets.includes(tileset));
    if (layout.layers !== this.layout.layers || !keepsTilesets || this.art.failures.length > 0) return false;
    this.layout = layout;
    this.art = art;
    this.#scene.extend(layout, art);
    return true;
  }

  /**
   * Sets the zones to draw. Those that are the same objects as before cost nothing.
   * @param {Iterable<Zone>} zones
   */
  setZones(zones) {
    const changed = this.#scene.setZones(zones);
    if (changed.length === 0) return;
    for (const pass of [...this.#under, ...this.#over, ...this.#flat]) pass.invalidate(changed);
    if (changed.some((stain) => touches(stain, this.#fringeLayers))) this.#fringe = null;
  }

  /**
   * Draws over all of a canvas.
   * @param {CanvasRenderingContext2D} ctx with no transform
   * @param {Camera} camera
   * @param {object} [options]
   * @param {number} [options.time] in milliseconds, for animations
   * @param {Actor[]} [options.actors] sorted in place; without them, every layer comes from the cache
   * @param {number} [options.budget] milliseconds to spend on parts not yet cached
   * @returns {boolean} false if the budget ran out, so that another call will draw more
   */
  draw(ctx, camera, { time = 0, actors, budget = Infinity } = {}) {
    const { canvas } = ctx;
    const deadline = performance.now() + budget;
    let complete = true;
    /** @param {Chunks} pass */
    const drawPass = (pass) => {
      const view = viewOf(canvas, camera, pass.layers[0].parallax);
      complete = pass.draw(ctx, view, visibleBox(canvas, view), time, deadline) && complete;
    };

    ctx.imageSmoothingEnabled = camera.scale < 1;
    ctx.clearRect(0, 0, canvas.width, canvas.height);
    if (this.layout.background) {
      ctx.fillStyle = this.layout.background;
      ctx.fillRect(0, 0, canvas.width, canvas.height);
    }
    if (actors) {
      this.#under.forEach(drawPass);
      this.#drawFringe(ctx, viewOf(canvas, camera), time, actors);
      this.#over.forEach(drawPass);
    } else {
      this.#flat.forEach(drawPass);
    }
    if (complete) this.#standIn = null;
    this.#standIn?.draw(ctx, camera, { time, actors, budget });
    return complete;
  }

  /**
   * @param {CanvasRenderingContext2D} ctx
   * @param {View} view
   * @param {number} time
   * @param {Actor[]} actors
   */
  #drawFringe(ctx, view, time, actors) {
    const visible = visibleBox(ctx.canvas, view);
    if (!this.#fringe || !contains(this.#fringe.box, visible)) {
      const box = grow(visible, FRINGE_MARGIN);
      this.#fringe = { box, sprites: this.#fringeLayers.flatMap((layer) => this.#scene.sprites(layer, box)).sort(byDepth) };
    }
    actors.sort(byDepth);
    let next = 0;
    for (const sprite of this.#fringe.sprites) {
      if (!overlap(sprite, visible)) continue;
      while (next < actors.length && actors[next].depth < sprite.depth) actors[next++].paint(ctx, view, time);
      sprite.paint(ctx, view, time);
    }
    while (next < actors.length) actors[next++].paint(ctx, view, time);
  }
}
