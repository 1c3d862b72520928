/** @import { Components, Entity, Facing, Sample } from "../sdk/everacre.js" */
/** @import { Costume, Pose } from "./costume.js" */
/** @import { MapRenderer } from "./map.js" */
/** @import { Box } from "./projection.js" */
/** @import { View } from "./sprite.js" */
/** @import { Wardrobe } from "./wardrobe.js" */
import { angleOf } from "../sdk/everacre.js";
import { AT_REST } from "./costume.js";
import { cellSide, screenDirection } from "./projection.js";

/** @typedef {{components: Components, edition: number, animation: string, carried: boolean}} Dressed what a costume was chosen by */

/** Entities' animations begin this far apart, so that a crowd does not move in step. */
const STAGGER_MS = 137;
/** One who faces up or down leans this far to the side that it last faced, for a sheet that has only sides. */
const LEAN = 0.01;

/** One entity, as it is drawn: an actor for MapRenderer.draw. */
export class Figure {
  // Its position in the map's pixels, lifted by its height, and where it stands among the others.
  x = 0;
  y = 0;
  depth = 0;
  /** @type {Costume} */
  #costume;
  /** @type {Pose} */
  #pose = { ...AT_REST };
  /** @type {Dressed} */
  #dressed;
  /** @type {Facing | null} that which the pose shows */
  #facing = null;
  /** When the pose's animation began. One that is first seen has long been playing. */
  #began;
  #flourish = { animation: "", until: 0 };
  #wardrobe;

  /**
   * @param {Entity} entity
   * @param {Wardrobe} wardrobe
   */
  constructor(entity, wardrobe) {
    this.entity = entity;
    this.#wardrobe = wardrobe;
    this.#began = -1e9 - (entity.id % 1000) * STAGGER_MS;
    [this.#costume, this.#dressed] = this.#dress();
    this.#pose.animation = this.#dressed.animation;
  }

  /** @returns {[Costume, Dressed]} */
  #dress() {
    const { id, kind, components } = this.entity;
    const look = components.get("everacre.look");
    const animation = look?.animation?.toLowerCase() ?? "";
    const carried = kind === "player" && components.has("everacre.carried");
    const costume = this.#wardrobe.dress({ id, kind, look, tile: components.get("everacre.tile") });
    return [costume, { components, edition: this.#wardrobe.edition, animation, carried }];
  }

  /** @returns {Box} what it covers, in the map's pixels */
  get box() {
    const { left, top, right, bottom } = this.#costume.box;
    return { left: this.x + left, top: this.y + top, right: this.x + right, bottom: this.y + bottom };
  }

  /**
   * Plays one of its look's animations through once, if it has that one.
   * @param {string} name
   * @param {number} [now]
   */
  play(name, now = performance.now()) {
    const animation = name.toLowerCase();
    const steps = this.#costume.animations?.[animation];
    if (!steps) return;
    this.#flourish = { animation, until: now + steps.frames.length * steps.ms };
    this.#pose.animation = animation;
    this.#began = now;
  }

  /**
   * Call it in each frame, after Wardrobe.setMap.
   * @param {Sample} sample
   * @param {Pick<MapRenderer, "layout" | "projection">} renderer
   * @param {number} now
   */
  update({ position, velocity, facing, animation: number }, { layout, projection }, now) {
    if (this.#dressed.components !== this.entity.components || this.#dressed.edition !== this.#wardrobe.edition) {
      [this.#costume, this.#dressed] = this.#dress();
    }
    const { x, y } = projection.toPixel(position.x, position.y);
    this.x = x;
    this.y = position.z === 0 ? y : y - position.z * cellSide(layout);
    this.depth = y + this.#costume.depth;

    const pose = this.#pose;
    if (facing !== this.#facing) {
      const way = screenDirection(layout, Math.cos(angleOf(facing)), Math.sin(angleOf(facing)));
      pose.direction = Math.abs(way.x) > 5 * LEAN ? way : { x: LEAN * Math.sign(pose.direction.x), y: way.y };
      this.#facing = facing;
    }
    pose.moving = (velocity.x !== 0 || velocity.y !== 0) && !this.#dressed.carried;
    const lasting = this.#dressed.animation || (number > 0 ? String(number) : "");
    const animation = now < this.#flourish.until ? this.#flourish.animation : lasting;
    if (animation !== pose.animation) this.#began = now;
    pose.animation = animation;
    pose.elapsed = Math.max(now - this.#began, 0);
  }

  /**
   * @param {CanvasRenderingContext2D} ctx
   * @param {View} view
   */
  paint(ctx, { scale, x, y }) {
    this.#costume.paint(ctx, { scale, x: Math.round(this.x * scale) + x, y: Math.round(this.y * scale) + y }, this.#pose);
  }
}
