/** @import { Entity, Facing, Rect, Session } from "../sdk/everacre.js" */
/** @import { Picture } from "../render/art.js" */
/** @import { CharacterSheet } from "../render/characters.js" */
/** @import { MapRenderer } from "../render/map.js" */
/** @import { Box } from "../render/projection.js" */
/** @import { View } from "../render/sprite.js" */
import { rowFacing, STATURE } from "../render/characters.js";
import { grow, screenDirection } from "../render/projection.js";
import { angleOf } from "../sdk/everacre.js";
import { cellSide } from "./camera.js";
import { nameLabel, speechBubble, stack } from "./labels.js";

/** The side of the cells for which the people were drawn, in pixels. */
const ART_CELL = 16;
const STEP_MS = 130;
/** In tiles a second. What goes faster, as an arrow does, is not taken for a person. */
const FASTEST_WALK = 10.5;
const SPEECH_MS = 6000;
/** How far past the screen a person may stand and still show, in the art's pixels. */
const OVERHANG = 48;

/** In a crowd only the nearest are named: more would hide the people and each other. */
const MOST_NAMES = 80;
/** The newest bubbles make room for each other. In a crowd, more would tower off the screen. */
const STACKED_BUBBLES = 8;

const NAME_COLORS = { self: "#ffd95a", player: "#ffffff", other: "#b9f0c8" };

/** One entity, as it is drawn. */
class Figure {
  // Its feet, in the map's pixels, and how far its height lifts it from there.
  x = 0;
  depth = 0;
  lift = 0;
  /** @type {Facing | null} that which `row` shows */
  facing = null;
  row = 0;
  step = 0;
  /** From the player, squared. */
  distance = 0;
  /** The map's pixels for each of the art's. */
  size = 1;
  /** @type {Picture | null} */
  label = null;
  /** @type {{bubble: Picture, until: number} | null} */
  speech = null;
  #sheet;

  /**
   * @param {Entity} entity
   * @param {CharacterSheet} sheet
   */
  constructor(entity, sheet) {
    this.entity = entity;
    /** What a game's own kinds look like is unknown: they are tokens until they walk. */
    this.person = entity.kind === "player" || entity.kind === "npc";
    this.#sheet = sheet;
  }

  /**
   * @param {CanvasRenderingContext2D} ctx
   * @param {View} view
   */
  paint(ctx, view) {
    const x = this.x * view.scale + view.x;
    const y = (this.depth - this.lift) * view.scale + view.y;
    const scale = this.size * view.scale;
    if (this.person) this.#sheet.paint(ctx, this.entity.id, this.row, this.step, x, y, scale);
    else this.#sheet.paintToken(ctx, x, y, scale);
  }
}

/** The entities of a session, as figures with names and speech. */
export class Cast {
  /** @type {Figure[]} those on the screen */
  shown = [];
  /** @type {WeakMap<Entity, Figure>} */
  #figures = new WeakMap();
  #pixelRatio = devicePixelRatio;
  #session;
  #sheet;

  /**
   * @param {Session} session
   * @param {CharacterSheet} sheet
   */
  constructor(session, sheet) {
    this.#session = session;
    this.#sheet = sheet;
  }

  /**
   * @param {number} id
   * @param {string} text
   */
  say(id, text) {
    const entity = this.#session.entities.get(id);
    if (entity) this.#figure(entity).speech = { bubble: speechBubble(text), until: performance.now() + SPEECH_MS };
  }

  /**
   * Poses the figures that are on the screen.
   * @param {number} now
   * @param {MapRenderer} renderer
   * @param {Box} visible in the map's pixels
   */
  update(now, { layout, projection }, visible) {
    if (this.#pixelRatio !== devicePixelRatio) this.#figures = new WeakMap(); // their labels would blur
    this.#pixelRatio = devicePixelRatio;
    const side = cellSide(layout);
    const size = side < ART_CELL ? Math.max(side / ART_CELL, 0.75) : Math.round(side / ART_CELL);
    const { left, top, right, bottom } = grow(visible, OVERHANG * size);

    const me = this.#session.me(now).position;
    this.shown.length = 0;
    for (const entity of this.#session.entities.values()) {
      const { position, velocity, facing } = this.#session.sample(entity, now);
      const { x, y } = projection.toPixel(position.x, position.y);
      const lift = position.z * side;
      if (x < left || x > right || y - lift < top || y - lift > bottom) continue;

      const figure = this.#figure(entity);
      const speed = Math.hypot(velocity.x, velocity.y);
      const moving = speed > 0 && !(entity.kind === "player" && entity.components.has("everacre.carried"));
      if (facing !== figure.facing) {
        const looks = screenDirection(layout, Math.cos(angleOf(facing)), Math.sin(angleOf(facing)));
        figure.row = rowFacing(looks.x, looks.y);
        figure.facing = facing;
      }
      figure.x = x;
      figure.depth = y;
      figure.lift = lift;
      figure.distance = (position.x - me.x) ** 2 + (position.y - me.y) ** 2;
      figure.size = size;
      figure.step = moving ? Math.floor(now / STEP_MS) + entity.id : 0;
      figure.person ||= moving && speed <= FASTEST_WALK;
      this.shown.push(figure);
    }
  }

  /**
   * Draws names and speech, which no roof hides.
   * @param {CanvasRenderingContext2D} ctx
   * @param {View} view
   * @param {number} now
   */
  paintLabels(ctx, view, now) {
    /** @type {(figure: Figure, label: Picture, above: number) => Rect} */
    const boxOver = ({ x, depth, lift, size, person }, { width, height }, above) => {
      const head = (depth - lift - (person ? STATURE : STATURE / 2) * size) * view.scale + view.y;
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
  #figure(entity) {
    let figure = this.#figures.get(entity);
    if (!figure) this.#figures.set(entity, (figure = new Figure(entity, this.#sheet)));
    return figure;
  }
}
