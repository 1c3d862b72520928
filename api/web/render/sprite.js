/** @import { Look } from "./art.js" */
import { Flip } from "../sdk/content.js";

/**
 * Says where a map's pixel (px, py) lands on a canvas: at px * scale + x and
 * py * scale + y. X and y are whole.
 * @typedef {{scale: number, x: number, y: number}} View
 */

/** A picture at a place, in a map's pixels. */
export class Sprite {
  /** Among characters, a sprite covers those whose feet are at a lower y. */
  depth = 0;
  alpha = 1;
  flip = 0;
  /** In radians, about the middle. */
  angle = 0;

  /**
   * @param {Look} look
   * @param {number} x
   * @param {number} y
   * @param {number} width
   * @param {number} height
   */
  constructor(look, x, y, width, height) {
    this.look = look;
    this.x = x;
    this.y = y;
    this.width = width;
    this.height = height;
    // All that it may cover, which is more than the above once it is turned.
    this.left = x;
    this.top = y;
    this.right = x + width;
    this.bottom = y + height;
  }

  /** @param {number} degrees clockwise, about the middle */
  turn(degrees) {
    this.angle = (degrees * Math.PI) / 180;
    const cos = Math.abs(Math.cos(this.angle));
    const sin = Math.abs(Math.sin(this.angle));
    const width = this.width * cos + this.height * sin;
    const height = this.width * sin + this.height * cos;
    this.left = this.x + (this.width - width) / 2;
    this.top = this.y + (this.height - height) / 2;
    this.right = this.left + width;
    this.bottom = this.top + height;
  }

  /**
   * @param {number} time in milliseconds
   * @returns {number} when it next shows another frame
   */
  nextChange(time) {
    const { ends } = this.look;
    if (ends.length === 0) return Infinity;
    return time - (time % ends[ends.length - 1]) + ends[this.frameAt(time)];
  }

  /** @param {number} time */
  frameAt(time) {
    const { ends } = this.look;
    if (ends.length === 0) return 0;
    const phase = time % ends[ends.length - 1];
    let frame = 0;
    while (frame < ends.length - 1 && ends[frame] <= phase) frame++;
    return frame;
  }

  /**
   * Each edge is rounded to a whole pixel of the canvas by itself. Neighbours
   * then share their edge exactly, and no scale leaves a seam between them.
   * @param {CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D} ctx
   * @param {View} view
   * @param {number} time
   */
  paint(ctx, { scale, x, y }, time) {
    const from = this.look.frames[this.frameAt(time)];
    const left = Math.round(this.x * scale) + x;
    const top = Math.round(this.y * scale) + y;
    const width = Math.round((this.x + this.width) * scale) + x - left;
    const height = Math.round((this.y + this.height) * scale) + y - top;
    if (this.alpha !== 1) ctx.globalAlpha = this.alpha;
    if (this.flip === 0 && this.angle === 0) {
      ctx.drawImage(from.image, from.x, from.y, from.width, from.height, left, top, width, height);
    } else {
      const across = this.flip & Flip.horizontal ? -1 : 1;
      const down = this.flip & Flip.vertical ? -1 : 1;
      ctx.translate(left + width / 2, top + height / 2);
      ctx.rotate(this.angle);
      ctx.scale(across, down);
      const transposed = this.flip & Flip.diagonal;
      if (transposed) ctx.transform(0, 1, 1, 0, 0, 0);
      const w = transposed ? height : width;
      const h = transposed ? width : height;
      ctx.drawImage(from.image, from.x, from.y, from.width, from.height, -w / 2, -h / 2, w, h);
      ctx.resetTransform();
    }
    if (this.alpha !== 1) ctx.globalAlpha = 1;
  }
}
