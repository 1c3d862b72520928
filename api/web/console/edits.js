/** @import { Point, Rect } from "../sdk/content.js" */
/** @import { Projection } from "../render/projection.js" */
/** @import { View } from "../render/sprite.js" */
/** @import { Admin } from "./admin.js" */
/** @import { Mark } from "./survey.js" */
import { counted, find, setText } from "../client/dom.js";
import { trace } from "../render/marks.js";
import { cornersOf } from "../render/projection.js";
import { explain } from "./admin.js";
import { confirmThen } from "./dialog.js";
import { tintRuns } from "./highlight.js";
import { Poll } from "./poll.js";
import { editsRoute, Survey } from "./survey.js";

/** @type {[Mark, string][]} each is painted over those before it */
const COLORS = [
  ["edited", "#4de3ff"],
  ["hiding", "#ff7a1a"],
  ["dormant", "#d9a6ff"],
];
const SIDES = /** @type {const} */ (["x", "y", "width", "height"]);

/** @type {(side: string) => HTMLInputElement} */
const fieldOf = (side) => find(`#clear-${side}`, HTMLInputElement);

/**
 * A survey takes time from the tick, so a slow one is asked for less often.
 * @type {(tookMs: number) => number}
 */
const refreshAfter = (tookMs) => Math.min(30_000, Math.max(1000, 30 * tookMs));

/** The edits of the map that is shown: their marks, their panel, and the clearing of a rectangle. */
export class Edits {
  survey = new Survey("");
  /** @type {Point | null} the first corner of a rectangle that is being chosen */
  #corner = null;
  #poll;
  #picture;

  /**
   * @param {Admin} admin
   * @param {object} picture
   * @param {() => Point | undefined} picture.middle of the view, in tiles
   * @param {() => void} picture.reload
   * @param {() => void} picture.redraw
   */
  constructor(admin, picture) {
    this.#picture = picture;
    this.#poll = new Poll(
      () => this.#load(admin),
      (error) => setText(find("#edits-note"), explain(error)),
    );
    const form = find("#clear-form");
    form.addEventListener("input", () => {
      this.#corner = null;
      picture.redraw();
    });
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#clear(admin);
    });
  }

  /** While its panel is open, taps on the picture choose a rectangle. */
  get choosing() {
    return !find("#edits").hidden;
  }

  /** @param {string} place a map or an instance */
  open(place) {
    this.survey = new Survey(place);
    this.#corner = null;
    find("#clear-form", HTMLFormElement).reset();
    this.#count();
    this.refresh();
  }

  refresh() {
    this.#poll.now();
  }

  /** @param {Point} at among the tiles */
  choose(at) {
    const to = { x: Math.floor(at.x), y: Math.floor(at.y) };
    const from = this.#corner ?? to;
    this.#corner = this.#corner ? null : to;
    const rect = {
      x: Math.min(from.x, to.x),
      y: Math.min(from.y, to.y),
      width: Math.abs(from.x - to.x) + 1,
      height: Math.abs(from.y - to.y) + 1,
    };
    for (const side of SIDES) fieldOf(side).value = String(rect[side]);
    this.#picture.redraw();
  }

  /**
   * @param {CanvasRenderingContext2D} ctx
   * @param {View} view
   * @param {Projection} projection
   */
  paint(ctx, view, projection) {
    if (find("#show-marks").ariaPressed === "true") {
      for (const [mark, color] of COLORS) tintRuns(ctx, view, projection, this.survey.marks[mark], color, mark === "edited" ? 0.3 : 0.8);
    }
    const rect = this.choosing && chosenRect();
    if (!rect) return;
    ctx.beginPath();
    trace(ctx, view, cornersOf(projection, rect));
    Object.assign(ctx, { strokeStyle: "#ffd95a", lineWidth: 2 * devicePixelRatio }).stroke();
  }

  /** @param {Admin} admin */
  async #load(admin) {
    const { survey } = this;
    if (!survey.place || find("#page-maps").hidden) return;
    const began = performance.now();
    const changed = await survey.load(admin, this.#picture.middle() ?? { x: 0, y: 0 });
    if (survey !== this.survey) return; // the poll runs again
    this.#count();
    if (changed) this.#picture.reload();
    return refreshAfter(performance.now() - began);
  }

  #count() {
    const { marks, partial } = this.survey;
    for (const [mark] of COLORS) {
      const cells = marks[mark].reduce((sum, { count }) => sum + count, 0);
      setText(find(`#cells-${mark}`), counted(cells, "cell"));
    }
    setText(find("#edits-note"), partial ? "Only the edits near the middle of the view are shown. Drag to see others." : "");
  }

  /** @param {Admin} admin */
  #clear(admin) {
    const [rect, { place }] = [chosenRect(), this.survey];
    if (!rect || !place) return;
    this.#corner = null;
    const subject = `${rect.width} × ${rect.height} tiles from ${rect.x}, ${rect.y} of ${place}`;
    const effect = "They return to the builders' map, on every layer. What players built or dug there is lost, and cannot be brought back.";
    confirmThen({ verb: "Clear", subject, effect }, async () => {
      const { cleared } = JSON.parse(await admin.text("DELETE", editsRoute(place, rect)));
      this.refresh();
      return `Cleared ${counted(cleared, "cell")}.`;
    });
  }
}

/** @returns {Rect | null} */
function chosenRect() {
  if (!SIDES.every((side) => fieldOf(side).validity.valid)) return null;
  const [x, y, width, height] = SIDES.map((side) => fieldOf(side).valueAsNumber);
  return { x, y, width, height };
}
