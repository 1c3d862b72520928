/** @import { Session } from "../sdk/everacre.js" */
/** @import { Projection } from "../render/projection.js" */
/** @import { View } from "../render/sprite.js" */
import { markCollision, markZones, trace } from "../render/marks.js";
import { cornersOf } from "../render/projection.js";
import { element, find } from "./dom.js";

const REFRESH_MS = 1000;

/** Shows what lies under the picture: zones, collision, the listened area and the traffic. */
export class Overlay {
  #figures = find("#figures");
  #button = find("#toggle-overlay");
  #session;
  #since;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    this.#since = { ...session.stats, time: performance.now(), frames: 0, work: 0 };
  }

  toggle() {
    this.#figures.hidden = !this.#figures.hidden;
    this.#button.ariaPressed = String(!this.#figures.hidden);
    this.#refresh();
  }

  /**
   * @param {CanvasRenderingContext2D} ctx
   * @param {View} view
   * @param {Projection} projection
   */
  paint(ctx, view, projection) {
    if (this.#figures.hidden) return;
    const { zones } = this.#session.map;
    markCollision(ctx, view, projection, zones.values(), this.#session.entityBlocks());
    markZones(ctx, view, projection, zones.values());
  }

  /**
   * Its edge lies beyond sure sight, so it is drawn after that is covered.
   * @param {CanvasRenderingContext2D} ctx
   * @param {View} view
   * @param {Projection} projection
   */
  paintListenedArea(ctx, view, projection) {
    if (this.#figures.hidden) return;
    ctx.save();
    ctx.beginPath();
    trace(ctx, view, cornersOf(projection, this.#session.view.tiles));
    ctx.setLineDash([10 * devicePixelRatio, 8 * devicePixelRatio]);
    Object.assign(ctx, { lineWidth: 4 * devicePixelRatio, strokeStyle: "#4de3ff" }).stroke();
    ctx.restore();
  }

  /** @param {number} began when this frame's script began */
  countFrame(began) {
    const now = performance.now();
    this.#since.frames++;
    this.#since.work += now - began;
    if (now - this.#since.time < REFRESH_MS) return;
    this.#refresh();
    this.#since = { ...this.#session.stats, time: now, frames: 0, work: 0 };
  }

  #refresh() {
    if (this.#figures.hidden) return;
    const { stats, view, map, entities } = this.#session;
    const { position } = this.#session.me();
    const since = this.#since;
    const seconds = Math.max(performance.now() - since.time, 1) / 1000;
    const rows = {
      Position: `${position.x.toFixed(1)}, ${position.y.toFixed(1)}`,
      Revision: map.revision,
      "Zones downloaded": `${map.downloaded.fetched} whole, ${map.downloaded.patched} as diffs`,
      "Listened area": `${view.tiles.width} × ${view.tiles.height} tiles`,
      "Entities in it": entities.size,
      Received: `${Math.round((stats.received - since.received) / seconds)} B/s`,
      Sent: `${Math.round((stats.sent - since.sent) / seconds)} B/s`,
      "Round trip": `${stats.roundTrip} ms`,
      "Playback delay": `${Math.round(stats.playbackDelay)} ms`,
      Frames: `${Math.round(since.frames / seconds)}/s, ${(since.work / (since.frames || 1)).toFixed(1)} ms each`,
    };
    this.#figures.replaceChildren(
      ...Object.entries(rows).flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, String(value))]),
    );
  }
}
