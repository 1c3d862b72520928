import { newCanvas } from "./art.js";

// characters.png holds LOOKS people. Each has a row for down, left, right and
// up, and in it FRAMES steps of a walk, the first of which is standing.
const WIDTH = 16;
const HEIGHT = 24;
const FRAMES = 4;
export const LOOKS = 12;
const LOOKS_ACROSS = 6;
/** The row of a frame that is at the character's position. */
const FOOT = 20;
/** The height of a character's head above its position, in the sheet's pixels. */
export const STATURE = 19;

/** @type {[color: string, left: number, top: number, width: number, height: number][]} */
const TOKEN = [
  ["#6b4413", -3, -8, 6, 10],
  ["#6b4413", -4, -7, 8, 8],
  ["#f2b93b", -3, -7, 6, 8],
  ["#fff0a8", -2, -6, 2, 4],
];

/**
 * The row that shows a character who looks along a direction on the screen.
 * @param {number} x
 * @param {number} y
 */
export function rowFacing(x, y) {
  // A diagonal shows the side, and must not flicker with rounding.
  if (Math.abs(x) > 0.8 * Math.abs(y)) return x < 0 ? 1 : 2;
  return y < 0 ? 3 : 0;
}

/** The built-in people, for games that have no sprites of their own yet. */
export class CharacterSheet {
  #image;

  static async load() {
    const plain = await createImageBitmap(await (await fetch(new URL("characters.png", import.meta.url))).blob());
    // With its shadow baked in, a character takes one call to draw.
    const ctx = newCanvas(plain.width, plain.height);
    ctx.fillStyle = "#1c2a3a48";
    for (let y = 0; y < plain.height; y += HEIGHT) {
      for (let x = 0; x < plain.width; x += WIDTH) {
        ctx.rect(x + 2, y + FOOT + 1, WIDTH - 4, 2);
        ctx.rect(x + 4, y + FOOT, WIDTH - 8, 4);
      }
    }
    ctx.fill();
    ctx.drawImage(plain, 0, 0);
    return new CharacterSheet(await createImageBitmap(ctx.canvas));
  }

  /** @param {ImageBitmap} image */
  constructor(image) {
    this.#image = image;
  }

  /**
   * @param {CanvasRenderingContext2D} ctx
   * @param {number} id picks the person
   * @param {number} row from rowFacing
   * @param {number} step counts steps of the walk; 0 stands
   * @param {number} x the feet, in the canvas's pixels
   * @param {number} y
   * @param {number} scale the canvas's pixels for each of the sheet's
   */
  paint(ctx, id, row, step, x, y, scale) {
    const look = id % LOOKS;
    const fromX = ((look % LOOKS_ACROSS) * FRAMES + (step % FRAMES)) * WIDTH;
    const fromY = (Math.floor(look / LOOKS_ACROSS) * 4 + row) * HEIGHT;
    const left = Math.round(x - (WIDTH / 2) * scale);
    const top = Math.round(y - FOOT * scale);
    ctx.drawImage(
      this.#image,
      fromX,
      fromY,
      WIDTH,
      HEIGHT,
      left,
      top,
      Math.round(WIDTH * scale),
      Math.round(HEIGHT * scale),
    );
  }

  /**
   * Draws a thing that is no person, as a gold token.
   * @param {CanvasRenderingContext2D} ctx
   * @param {number} x
   * @param {number} y
   * @param {number} scale
   */
  paintToken(ctx, x, y, scale) {
    for (const [color, left, top, width, height] of TOKEN) {
      ctx.fillStyle = color;
      ctx.fillRect(
        Math.round(x + left * scale),
        Math.round(y + top * scale),
        Math.round(width * scale),
        Math.round(height * scale),
      );
    }
  }
}
