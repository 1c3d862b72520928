/** @import { Layer } from "../sdk/content.js" */
/** @import { Box } from "./projection.js" */
/** @import { Scene } from "./scene.js" */
/** @import { Sprite, View } from "./sprite.js" */
/** @import { Stain } from "./stains.js" */
import { overlap } from "./projection.js";
import { touches } from "./stains.js";

/** The side of a chunk's image, in pixels. */
const SIDE = 256;
/** Chunks are kept until they are this many more than one frame shows. */
const SPARE_CHUNKS = 64;
/** The most states of its animations that a chunk keeps as images. */
const KEPT_STATES = 12;

/** @type {OffscreenCanvasRenderingContext2D | undefined} */
let easel;

/** A square of some layers, painted once and then copied to the screen. */
class Chunk {
  stale = false;
  /** @type {ImageBitmap | null} null when it holds nothing */
  #image = null;
  /** When an animation next changes it. */
  #expires = -Infinity;
  /** @type {Map<string, ImageBitmap>} by the frames that its animations show */
  #states = new Map();
  /** The part that animations cover, in the map's pixels. */
  #moving = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  #sprites;
  /** One sprite of each animation. */
  #animated;
  #view;

  /**
   * @param {Box} box
   * @param {Sprite[]} sprites
   */
  constructor(box, sprites) {
    const scale = SIDE / (box.right - box.left);
    const animated = sprites.filter((sprite) => sprite.look.ends.length > 0);
    this.box = box;
    this.#view = { scale, x: -box.left * scale, y: -box.top * scale };
    this.#sprites = sprites;
    this.#animated = [...new Map(animated.map((sprite) => [sprite.look, sprite])).values()];
    const moving = this.#moving;
    for (const { left, top, right, bottom } of animated) {
      moving.left = Math.min(moving.left, Math.floor(left * scale) / scale);
      moving.top = Math.min(moving.top, Math.floor(top * scale) / scale);
      moving.right = Math.max(moving.right, Math.ceil(right * scale) / scale);
      moving.bottom = Math.max(moving.bottom, Math.ceil(bottom * scale) / scale);
    }
  }

  /** @param {number} time */
  imageAt(time) {
    if (time < this.#expires || this.#sprites.length === 0) return this.#image;
    this.#expires = Math.min(...this.#animated.map((sprite) => sprite.nextChange(time)));
    const state = this.#animated.map((sprite) => sprite.frameAt(time)).join();
    this.#image = this.#states.get(state) ?? this.#paint(time);
    this.#states.set(state, this.#image);
    if (this.#states.size > KEPT_STATES) {
      const [[oldest, image]] = this.#states;
      this.#states.delete(oldest);
      image.close();
    }
    return this.#image;
  }

  /** The garbage collector does not know how large an image is. */
  free() {
    for (const image of this.#states.values()) image.close();
  }

  /**
   * Paints all of it the first time, and after that only what animations cover.
   * @param {number} time
   */
  #paint(time) {
    const ctx = (easel ??= /** @type {OffscreenCanvasRenderingContext2D} */ (
      new OffscreenCanvas(SIDE, SIDE).getContext("2d")
    ));
    const { scale, x, y } = this.#view;
    ctx.save();
    ctx.imageSmoothingEnabled = scale < 1;
    if (this.#image) {
      const { left, top, right, bottom } = this.#moving;
      ctx.drawImage(this.#image, 0, 0);
      ctx.beginPath();
      ctx.rect(left * scale + x, top * scale + y, (right - left) * scale, (bottom - top) * scale);
      ctx.clip();
      ctx.clearRect(0, 0, SIDE, SIDE);
    }
    for (const sprite of this.#sprites) sprite.paint(ctx, this.#view, time);
    ctx.restore();
    if (!this.#image) this.#sprites = this.#sprites.filter((sprite) => overlap(sprite, this.#moving));
    return ctx.canvas.transferToImageBitmap();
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

  /** @param {Stain[]} stains */
  invalidate(stains) {
    const boxes = stains.filter((stain) => touches(stain, this.layers));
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
            chunk?.free();
            chunk = new Chunk(
              box,
              this.layers.flatMap((layer) => this.#scene.sprites(layer, box)),
            );
          } else {
            complete = false;
          }
        }
        if (!chunk) continue;
        shown++;
        this.#chunks.delete(key);
        this.#chunks.set(key, chunk);
        const image = chunk.imageAt(time);
        if (!image) continue;
        const x0 = Math.round(left * scale);
        const y0 = Math.round(top * scale);
        const width = Math.round((left + span) * scale) - x0;
        const height = Math.round((top + span) * scale) - y0;
        ctx.drawImage(image, x0 + x, y0 + y, width, height);
      }
    }
    for (const [key, chunk] of this.#chunks) {
      if (this.#chunks.size <= shown + SPARE_CHUNKS) break;
      this.#chunks.delete(key);
      chunk.free();
    }
    return complete;
  }
}
