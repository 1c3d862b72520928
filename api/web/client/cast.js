/** @import { Entity, Point, Rect, Session } from "../sdk/everacre.js" */
/** @import { Picture } from "../render/art.js" */
/** @import { MapRenderer } from "../render/map.js" */
/** @import { Box } from "../render/projection.js" */
/** @import { View } from "../render/sprite.js" */
/** @import { Wardrobe } from "../render/wardrobe.js" */
import { Figure } from "../render/figure.js";
import { cellSide, grow, overlap } from "../render/projection.js";
import { nameLabel, speechBubble, stack } from "./labels.js";

const SPEECH_MS = 6000;
/** How many cells past the screen a figure may be, and its name or speech still show. */
const OVERHANG = 2;

/** In a crowd only the nearest are named: more would hide the people and each other. */
const MOST_NAMES = 80;
/** The newest bubbles make room for each other. In a crowd, more would tower off the screen. */
const STACKED_BUBBLES = 8;

const NAME_COLORS = { self: "#ffd95a", player: "#ffffff", other: "#b9f0c8" };

/** A figure with its name and speech. */
class Speaker extends Figure {
  /** From the player, squared. */
  distance = 0;
  /** @type {Picture | null} */
  label = null;
  /** @type {{bubble: Picture, until: number} | null} */
  speech = null;
}

/** The entities of a session, as figures with names and speech. */
export class Cast {
  /** @type {Speaker[]} those on the screen */
  shown = [];
  /** @type {WeakMap<Entity, Speaker>} */
  #figures = new WeakMap();
  #pixelRatio = devicePixelRatio;
  #session;
  #wardrobe;

  /**
   * @param {Session} session
   * @param {Wardrobe} wardrobe
   */
  constructor(session, wardrobe) {
    this.#session = session;
    this.#wardrobe = wardrobe;
  }

  /**
   * @param {number} id
   * @param {string} text
   */
  say(id, text) {
    const entity = this.#session.entities.get(id);
    if (entity) this.figure(entity).speech = { bubble: speechBubble(text), until: performance.now() + SPEECH_MS };
  }

  /**
   * Poses the figures that are on the screen.
   * @param {number} now
   * @param {MapRenderer} renderer
   * @param {Box} visible in the map's pixels
   */
  update(now, renderer, visible) {
    if (this.#pixelRatio !== devicePixelRatio) this.#figures = new WeakMap(); // their labels would blur
    this.#pixelRatio = devicePixelRatio;
    this.#wardrobe.setMap(this.#session.map.name, renderer);
    const near = grow(visible, OVERHANG * cellSide(renderer.layout));

    const me = this.#session.me(now).position;
    this.shown.length = 0;
    for (const entity of this.#session.entities.values()) {
      const sample = this.#session.sample(entity, now);
      const figure = this.figure(entity);
      figure.update(sample, renderer, now);
      if (!overlap(figure.box, near)) continue;
      figure.distance = (sample.position.x - me.x) ** 2 + (sample.position.y - me.y) ** 2;
      this.shown.push(figure);
    }
  }

  /**
   * The entity in front at a point, or else the nearest within a margin. It is never the player.
   * @param {Point} point in the map's pixels
   * @param {number} margin
   */
  entityAt({ x, y }, margin) {
    const hits = this.shown.flatMap(({ entity, box, depth }) => {
      const gap = Math.hypot(Math.max(box.left - x, 0, x - box.right), Math.max(box.top - y, 0, y - box.bottom));
      return gap <= margin && entity.id !== this.#session.id ? [{ entity, gap, depth }] : [];
    });
    return hits.sort((a, b) => a.gap - b.gap || b.depth - a.depth).at(0)?.entity;
  }

  /**
   * Draws names and speech, which no roof hides.
   * @param {CanvasRenderingContext2D} ctx
   * @param {View} view
   * @param {number} now
   */
  paintLabels(ctx, view, now) {
    /** @type {(figure: Figure, label: Picture, above: number) => Rect} */
    const boxOver = ({ box }, { width, height }, above) => {
      const x = (box.left + box.right) / 2;
      const head = box.top * view.scale + view.y;
      return { x: Math.round(x * view.scale + view.x - width / 2), y: Math.round(head - above - height), width, height };
    };
    const named = this.shown.length > MOST_NAMES ? this.#namingDistance() : Infinity;
    for (const figure of this.shown) {
      const { id, kind, name } = figure.entity;
      if (figure.speech && now > figure.speech.until) figure.speech = null;
      if (name === "" || (figure.distance > named && !figure.speech)) continue;
      figure.label ??= nameLabel(
        name,
        NAME_COLORS[id === this.#session.id ? "self" : kind === "player" ? "player" : "other"],
      );
      const { x, y } = boxOver(figure, figure.label, 0);
      ctx.drawImage(figure.label.image, x, y);
    }

    const bubbles = [];
    for (const figure of this.shown) {
      if (!figure.speech) continue;
      const { bubble, until } = figure.speech;
      const box = boxOver(figure, bubble, figure.label?.height ?? 0);
      box.x = Math.max(Math.min(box.x, ctx.canvas.width - box.width), 0);
      bubbles.push({ ...box, image: bubble.image, until });
    }
    bubbles.sort((a, b) => a.until - b.until);
    stack(bubbles.slice(-STACKED_BUBBLES));
    for (const { image, x, y } of bubbles) ctx.drawImage(image, x, y);
  }

  #namingDistance() {
    const distances = new Float64Array(this.shown.length);
    this.shown.forEach((figure, i) => (distances[i] = figure.distance));
    return distances.sort()[MOST_NAMES - 1];
  }

  /** @param {Entity} entity */
  figure(entity) {
    let figure = this.#figures.get(entity);
    if (!figure) this.#figures.set(entity, (figure = new Speaker(entity, this.#wardrobe)));
    return figure;
  }
}
