/** @import { Point } from "../sdk/content.js" */
/** @import { Projection } from "../render/projection.js" */
/** @import { View } from "../render/sprite.js" */
/** @import { Wardrobe } from "../render/wardrobe.js" */
/** @import { Figure } from "./admin.js" */
import { AT_REST } from "../render/costume.js";
import { titleOf } from "./format.js";

/** With more in view than these, dots are plain squares, and players have no names. */
const MAX_ROUND = 1500;
const MAX_NAMED = 60;
/** The side of the square of picture that each name needs, in CSS pixels. */
const NAME_SPACE = 110;
/** An entity that goes further than this many tiles between two lists does not glide. */
const MAX_GLIDE = 16;
/** How near a tap must be, in CSS pixels. */
const REACH = 18;
const INK = "#16211d";

const colorOf = (/** @type {Figure} */ { kind }) => (kind === "player" ? "#ffd95a" : "#7cc7f2");

/** A map's entities, as pictures or dots that glide from one reported place to the next. */
export class Figures {
  selected = 0;
  /** @type {Map<number, {entity: Figure, from: Point}>} */
  #all = new Map();
  /** @type {(Point & {entity: Figure})[]} in the canvas's pixels */
  #drawn = [];
  #glide = { began: 0, lasts: 0 };

  /** How far the glide has come, from 0 to 1. */
  #progress() {
    const { began, lasts } = this.#glide;
    return lasts > 0 ? Math.min(1, (performance.now() - began) / lasts) : 1;
  }

  /**
   * @param {Figure[]} entities
   * @param {number} lasts milliseconds until the next list
   */
  set(entities, lasts) {
    const before = this.#all;
    this.#all = new Map();
    let moving = false;
    for (const entity of entities) {
      const last = before.get(entity.id)?.entity ?? entity;
      const distance = Math.hypot(entity.x - last.x, entity.y - last.y);
      moving ||= distance > 0;
      this.#all.set(entity.id, { entity, from: distance > MAX_GLIDE ? entity : last });
    }
    this.#glide = { began: performance.now(), lasts: moving && entities.length <= MAX_ROUND ? lasts : 0 };
  }

  /**
   * @param {Point} at in CSS pixels
   * @returns {number} the id of the entity that is drawn there, or 0
   */
  idAt(at) {
    let nearest = { id: 0, distance: REACH };
    for (const { x, y, entity } of this.#drawn) {
      const distance = Math.hypot(x / devicePixelRatio - at.x, y / devicePixelRatio - at.y);
      if (distance < nearest.distance) nearest = { id: entity.id, distance };
    }
    return nearest.id;
  }

  /**
   * @param {CanvasRenderingContext2D} ctx
   * @param {View} view
   * @param {Projection} projection
   * @param {Wardrobe | null} wardrobe null for dots alone
   * @returns {boolean} whether they have come to rest
   */
  draw(ctx, view, projection, wardrobe) {
    const [progress, pixel] = [this.#progress(), devicePixelRatio];
    this.#drawn = [];
    for (const { entity, from } of this.#all.values()) {
      const at = projection.toPixel(from.x + (entity.x - from.x) * progress, from.y + (entity.y - from.y) * progress);
      const [x, y] = [at.x * view.scale + view.x, at.y * view.scale + view.y];
      if (x >= 0 && y >= 0 && x <= ctx.canvas.width && y <= ctx.canvas.height) this.#drawn.push({ x, y, entity });
    }

    const pictured = wardrobe && this.#drawn.length <= MAX_ROUND;
    ctx.imageSmoothingEnabled = view.scale < 1;
    for (const { x, y, entity } of pictured ? this.#drawn.sort((a, b) => a.y - b.y) : []) {
      wardrobe?.dress(entity).paint(ctx, { scale: view.scale, x: Math.round(x), y: Math.round(y) }, AT_REST);
    }
    const radius = (pictured ? 2.5 : this.#drawn.length > MAX_NAMED ? 3.5 : 5) * pixel;
    Object.assign(ctx, { strokeStyle: INK, lineWidth: 1.5 * pixel, lineJoin: "round" });
    for (const { x, y, entity } of this.#drawn) {
      ctx.fillStyle = colorOf(entity);
      if (this.#drawn.length > MAX_ROUND) {
        ctx.fillRect(x - 1.5 * pixel, y - 1.5 * pixel, 3 * pixel, 3 * pixel);
        continue;
      }
      ctx.beginPath();
      ctx.arc(x, y, radius, 0, 2 * Math.PI);
      ctx.fill();
      ctx.stroke();
    }
    this.#label(ctx);
    return progress === 1;
  }

  /**
   * Names the selected entity, and such players as there is room for.
   * @param {CanvasRenderingContext2D} ctx
   */
  #label(ctx) {
    const pixel = devicePixelRatio;
    // Names would bury a small picture.
    const room = Math.min(MAX_NAMED, (ctx.canvas.width * ctx.canvas.height) / (pixel * NAME_SPACE) ** 2);
    const selected = this.#drawn.filter(({ entity }) => entity.id === this.selected);
    const players = this.#drawn.filter(({ entity }) => entity.kind === "player");
    for (const { x, y } of selected) {
      ctx.beginPath();
      ctx.arc(x, y, 10 * pixel, 0, 2 * Math.PI);
      Object.assign(ctx, { strokeStyle: INK, lineWidth: 5 * pixel }).stroke();
      Object.assign(ctx, { strokeStyle: "#ffffff", lineWidth: 2.5 * pixel }).stroke();
    }
    Object.assign(ctx, { font: `600 ${11 * pixel}px system-ui, sans-serif`, textAlign: "center", fillStyle: "#ffffff", strokeStyle: INK, lineWidth: 3 * pixel });
    /** @type {(Point & {width: number})[]} */
    const taken = [];
    for (const { x, y, entity } of players.length > room ? selected : [...selected, ...players]) {
      const text = titleOf(entity);
      const { width } = ctx.measureText(text);
      if (taken.some((other) => Math.abs(other.y - y) < 14 * pixel && Math.abs(other.x - x) < (other.width + width) / 2)) continue;
      taken.push({ x, y, width });
      const baseline = y - (entity.id === this.selected ? 16 : 10) * pixel;
      ctx.strokeText(text, x, baseline);
      ctx.fillText(text, x, baseline);
    }
  }
}
