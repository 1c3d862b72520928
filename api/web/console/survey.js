/** @import { Point, Rect } from "../sdk/content.js" */
/** @import { EditedZone, TilesetRefs } from "../sdk/edits.js" */
/** @import { Admin } from "./admin.js" */
/** @import { Run } from "./highlight.js" */
import { changesIn, keyOf, LIVE_SIZE } from "../sdk/edits.js";

/** @typedef {"edited" | "hiding" | "dormant"} Mark */

/** @typedef {Point & {data: string} & Record<Mark, number[]>} SurveyedZone */

/** The side of the square of tiles that is surveyed, of a map with more edits than one answer holds. */
const WINDOW = 448;

/** @type {(place: string, rect?: Rect) => string} */
export const editsRoute = (place, rect) =>
  `/v1/admin/maps/${encodeURIComponent(place)}/edits?${new URLSearchParams(Object.entries(rect ?? {}).map(([name, n]) => [name, String(n)]))}`;

/** The edits of a map or an instance, as the server last described them. */
export class Survey {
  /** @type {Map<string, EditedZone & {data: string}>} */
  zones = new Map();
  /** @type {TilesetRefs} */
  tilesets = [];
  /** @type {Record<Mark, Run[]>} */
  marks = { edited: [], hiding: [], dormant: [] };
  /** Whether it holds only the edits near the middle of the view. */
  partial = false;
  #answer = "";

  /** @param {string} place */
  constructor(place) {
    this.place = place;
  }

  /**
   * @param {Admin} admin
   * @param {Point} middle of the view, in tiles
   * @returns {Promise<boolean>} whether anything changed
   */
  async load(admin, middle) {
    const [x, y] = [middle.x, middle.y].map((at) => Math.round(at - WINDOW / 2));
    const answer = await admin.text("GET", editsRoute(this.place, this.partial ? { x, y, width: WINDOW, height: WINDOW } : undefined));
    if (answer === this.#answer) return false;
    /** @type {{zones: SurveyedZone[], tilesets: TilesetRefs, more: boolean}} */
    const { zones, tilesets, more } = JSON.parse(answer);
    if (more && !this.partial) {
      this.partial = true;
      return this.load(admin, middle);
    }
    this.#answer = answer;
    this.tilesets = tilesets;
    this.zones = new Map(zones.map((zone) => [keyOf(zone), this.#decoded(zone)]));
    this.marks = { edited: runsOf(zones, "edited"), hiding: runsOf(zones, "hiding"), dormant: runsOf(zones, "dormant") };
    return true;
  }

  /** @param {SurveyedZone} zone */
  #decoded({ x, y, data }) {
    const known = this.zones.get(keyOf({ x, y }));
    return known?.data === data ? known : { x, y, data, edits: changesIn(data) };
  }

  /**
   * The builders' zones that have an edit over them.
   * @param {number} size of those
   * @returns {Point[]} some more than once
   */
  zonesUnder(size) {
    return this.marks.edited.flatMap(({ x, y, count }) => {
      const [first, last] = [Math.floor(x / size), Math.floor((x + count - 1) / size)];
      return Array.from({ length: last - first + 1 }, (_, i) => ({ x: first + i, y: Math.floor(y / size) }));
    });
  }
}

/**
 * @param {SurveyedZone[]} zones
 * @param {Mark} mark
 */
function runsOf(zones, mark) {
  /** @type {Run[]} */
  const runs = [];
  for (const zone of zones) {
    for (const cell of zone[mark]) {
      const [x, y] = [zone.x * LIVE_SIZE + (cell % LIVE_SIZE), zone.y * LIVE_SIZE + Math.floor(cell / LIVE_SIZE)];
      const last = runs.at(-1);
      if (last?.y === y && last.x + last.count === x) last.count++;
      else runs.push({ x, y, count: 1 });
    }
  }
  return runs;
}
