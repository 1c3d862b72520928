/** @import { Layer } from "../sdk/content.js" */
/** @import { Box } from "./projection.js" */
/** @import { Scene } from "./scene.js" */
/** @import { Sprite, View } from "./sprite.js" */
import { newCanvas } from "./art.js";
import { overlap } from "./projection.js";

/** The side of a chunk's image, in pixels. */
const SIDE = 256;
/** Chunks are kept until they are this many more than one frame shows. */
const SPARE_CHUNKS = 64;

/** A square of some layers, painted once and then copied to the screen. */
class Chunk {
  /** @type {CanvasRenderingContext2D | null} */
  ctx = null;
  stale = false;
  /** When an animation next changes it. */
  #expires = Infinity;
  /** The part of the image that animations cover. */
  #moving = { x: 0, y: 0, width: 0, height: 0 };
  /** @type {Sprite[]} all that touch that part */
  #repainted = [];

  /**
   * @param {Box} box
   * @param {Sprite[]} sprites
   * @param {number} time
   */
  constructor(box, sprites, time) {
    const scale = SIDE / (box.right - box.left);
    this.box = box;
    this.view = { scale, x: -box.left * scale, y: -box.top * scale };
    if (sprites.length === 0) return;
    this.ctx = newCanvas(SIDE, SIDE);
    this.ctx.imageSmoothingEnabled = scale < 1;
    this.#paint(this.ctx, sprites, time);

    const animated = sprites.filter((sprite) => sprite.look.ends.length > 0);
    if (animated.length === 0) return;
    const moving = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
    for (const { left, top, right, bottom } of animated) {
      moving.left = Math.min(moving.left, Math.floor(left * scale) / scale);
      moving.top = Math.min(moving.top, Math.floor(top * scale) / scale);
      moving.right = Math.max(moving.right, Math.ceil(right * scale) / scale);
      moving.bottom = Math.max(moving.bottom, Math.ceil(bottom * scale) / scale);
    }
    this.#repainted = sprites.filter((sprite) => overlap(sprite, moving));
    this.#moving = {
      x: (moving.left - box.left) * scale,
      y: (moving.top - box.top) * scale,
      width: (moving.right - moving.left) * scale,
      height: (moving.bottom - moving.top) * scale,
    };
    const { x, y, width, height } = this.#moving;
    this.ctx.rect(x, y, width, height);
    this.ctx.clip(); // nothing else is ever painted again
  }

  /** @param {number} time */
  animate(time) {
    if (time < this.#expires || !this.ctx) return;
    const { x, y, width, height } = this.#moving;
    this.ctx.clearRect(x, y, width, height);
    this.#paint(this.ctx, this.#repainted, time);
  }

  /**
   * @param {CanvasRenderingContext2D} ctx
   * @param {Sprite[]} sprites
   * @param {number} time
   */
  #paint(ctx, sprites, time) {
    this.#expires = Infinity;
    for (const sprite of sprites) {
      sprite.paint(ctx, this.view, time);
      this.#expires = Math.min(this.#expires, sprite.nextChange(time));
    }
  }
}

/**
 * Draws layers that no character comes between, from cached squares. These are
 * squares of pixels and not of cells, so they serve every orientation, and a
 * tile that overhangs its zone is no special case.
 */
export class Chunks {
  /** @type {Map<string, Chunk>} from the least recently drawn */
  #chunks = new Map();
  #scene;

  /**
   * @param {Scene} scene
   * @param {Layer[]} layers
   */
  constructor(scene, layers) {
    this.#scene = scene;
    this.layers = layers;
  }

  /** @param {Box[]} boxes */
  invalidate(boxes) {
    for (const chunk of this.#chunks.values()) chunk.stale ||= boxes.some((box) => overlap(box, chunk.box));
  }

  /**
   * @param {CanvasRenderingContext2D} ctx
   * @param {View} view
   * @param {Box} visible
   * @param {number} time
   * @param {number} deadline after which no more chunks are painted
   * @returns {boolean} whether all that is visible was drawn, up to date
   */
  draw(ctx, { scale, x, y }, visible, time, deadline) {
    // From afar a chunk covers more, so their number hangs on the screen alone.
    const span = SIDE * 2 ** Math.max(0, Math.floor(-Math.log2(scale)));
    let complete = true;
    let shown = 0;
    for (let top = Math.floor(visible.top / span) * span; top < visible.bottom; top += span) {
      for (let left = Math.floor(visible.left / span) * span; left < visible.right; left += span) {
        const key = `${left},${top},${span}`;
        let chunk = this.#chunks.get(key);
        if (!chunk || chunk.stale) {
          if (performance.now() < deadline) {
            const box = { left, top, right: left + span, bottom: top + span };
            chunk = new Chunk(
              box,
              this.layers.flatMap((layer) => this.#scene.sprites(layer, box)),
              time,
            );
          } else {
            complete = false;
          }
        }
        if (!chunk) continue;
        shown++;
        this.#chunks.delete(key);
        this.#chunks.set(key, chunk);
        if (!chunk.ctx) continue;
        chunk.animate(time);
        const x0 = Math.round(left * scale);
        const y0 = Math.round(top * scale);
        const width = Math.round((left + span) * scale) - x0;
        const height = Math.round((top + span) * scale) - y0;
        ctx.drawImage(chunk.ctx.canvas, x0 + x, y0 + y, width, height);
      }
    }
    for (const key of this.#chunks.keys()) {
      if (this.#chunks.size <= shown + SPARE_CHUNKS) break;
      this.#chunks.delete(key);
    }
    return complete;
  }
}
