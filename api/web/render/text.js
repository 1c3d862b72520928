import { newCanvas, whole } from "./art.js";

/** The longest side of a text object's picture, in pixels. */
const MAX_SIDE = 4096;

const RIGHT_TO_LEFT =
  /[\p{sc=Hebrew}\p{scx=Arabic}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Samaritan}\p{sc=Mandaic}\p{sc=Adlam}\p{sc=Hanifi_Rohingya}\u200f]/u;

const segmenter = new Intl.Segmenter();

/**
 * What a reader takes for single characters: a joined emoji or a letter with its accents is one.
 * @param {string} text
 */
const graphemes = (text) => Array.from(segmenter.segment(text), ({ segment }) => segment);

/**
 * The way that a text runs, by its first letter or direction mark. A canvas has no dir="auto".
 * @param {string} text
 * @returns {CanvasDirection}
 */
export const directionOf = (text) => (RIGHT_TO_LEFT.test(text.match(/[\p{L}\u200e\u200f]/u)?.[0] ?? "") ? "rtl" : "ltr");

/**
 * Cuts text that is wider than a width, and ends it with an ellipsis.
 * @param {CanvasRenderingContext2D} ctx with its font set
 * @param {string} text
 * @param {number} width
 */
export function shorten(ctx, text, width) {
  if (ctx.measureText(text).width <= width) return text;
  let kept = "";
  for (const grapheme of graphemes(text)) {
    if (ctx.measureText(`${kept}${grapheme}…`).width > width) break;
    kept += grapheme;
  }
  return `${kept.trimEnd()}…`;
}

/**
 * Breaks text into lines no wider than a width, between words where it can.
 * @param {CanvasRenderingContext2D} ctx with its font set
 * @param {string} text
 * @param {number} width
 */
export function wrap(ctx, text, width) {
  /** @param {string} line */
  const fits = (line) => ctx.measureText(line.trimEnd()).width <= width;
  return text.split("\n").flatMap((paragraph) => {
    const lines = [""];
    for (const piece of paragraph.split(/(?<= )/).flatMap((word) => (fits(word) ? [word] : graphemes(word)))) {
      const last = lines.length - 1;
      if (lines[last] === "" || fits(lines[last] + piece)) lines[last] += piece;
      else lines.push(piece);
    }
    return lines.map((line) => line.trimEnd());
  });
}

/**
 * Draws one of Tiled's text objects.
 * @param {Record<string, any>} look its words and style
 * @param {number} width
 * @param {number} height
 */
export function textPicture(look, width, height) {
  const { text = "", size = 16, font: family, color = "#000", halign, valign } = look;
  const ctx = newCanvas(Math.min(width, MAX_SIDE), Math.min(height, MAX_SIDE));
  const families = family ? `${JSON.stringify(family)}, sans-serif` : "sans-serif";
  ctx.font = `${look.italic ? "italic" : ""} ${look.bold ? "bold" : ""} ${size}px ${families}`;
  Object.assign(ctx, { fillStyle: color, direction: directionOf(String(text)), textAlign: "left" });
  const lines = wrap(ctx, String(text), look.wrap ? width : Infinity);
  const { fontBoundingBoxAscent: ascent, fontBoundingBoxDescent: descent } = ctx.measureText("");
  /** @type {(alignment: string, room: number) => number} */
  const align = (alignment, room) =>
    alignment === "center" ? room / 2 : alignment === "right" || alignment === "bottom" ? room : 0;

  let baseline = align(valign, height - lines.length * (ascent + descent)) + ascent;
  for (const line of lines) {
    const length = ctx.measureText(line).width;
    const left = align(halign, width - length);
    ctx.fillText(line, left, baseline);
    if (look.underline) ctx.fillRect(left, baseline + size / 10, length, size / 16);
    if (look.strikeout) ctx.fillRect(left, baseline - size / 3, length, size / 16);
    baseline += ascent + descent;
  }
  return whole(ctx.canvas);
}
