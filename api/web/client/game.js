/** @import { Point, Session } from "../sdk/everacre.js" */
/** @import { MapRenderer } from "../render/map.js" */
/** @import { View } from "../render/sprite.js" */
/** @import { Stage } from "../render/stage.js" */
/** @import { Wardrobe } from "../render/wardrobe.js" */
import { viewOf, visibleBox } from "../render/map.js";
import { trace } from "../render/marks.js";
import { boxOf, contains, cornersOf, tileDirection } from "../render/projection.js";
import { cameraOn } from "./camera.js";
import { Cast } from "./cast.js";
import { startChat } from "./chat.js";
import { listenToControls } from "./controls.js";
import { find } from "./dom.js";
import { followEdition } from "./edition.js";
import { Errand } from "./errand.js";
import { ModuleHost } from "./module/host.js";
import { Overlay } from "./overlay.js";
import { showArtStatus, showStatus } from "./status.js";
import { Walker } from "./walker.js";

const ZOOM = { least: 0.2, most: 4 };
const FADE_MS = 250;
/** Milliseconds that a frame may spend on parts of the map that it has not cached. */
const CACHING_BUDGET = 20;
/** The tiles at the edge of sure sight that are not shown, so that characters appear beyond it. */
const SIGHT_MARGIN = 2;
/** How far from an entity a tap may land, in CSS pixels. */
const TAP_MARGIN = 8;
const NIGHT = "#16211d";

/** Plays one session: takes the player's input, and draws the world. */
export class Game {
  zoom = 1;
  /** @type {{renderer: MapRenderer, view: View} | null} how the last frame was drawn */
  drawn = null;
  #arrivedAt = 0;
  #walker;
  #showArt;
  #module;
  /** Whether the looks have had their chance to load. Until then, entities would be shown as what they are not. */
  #dressed = false;
  #overlay;

  /**
   * @param {Session} session
   * @param {Stage} stage
   * @param {Wardrobe} wardrobe
   */
  constructor(session, stage, wardrobe) {
    this.session = session;
    this.stage = stage;
    this.wardrobe = wardrobe;
    this.cast = new Cast(session, wardrobe);
    this.#overlay = new Overlay(session);
    this.#walker = new Walker(session);
    this.errand = new Errand(session, this.#walker);
    this.#showArt = showArtStatus(stage);

    const closed = new AbortController();
    const { signal } = closed;
    const toggleOverlay = () => this.#overlay.toggle();
    listenToControls(
      stage.canvas,
      {
        steer: (direction) => this.#steer(direction),
        tap: (place) => this.#tap(place),
        zoom: (factor) => (this.zoom = Math.min(Math.max(this.zoom * factor, ZOOM.least), ZOOM.most)),
        chat: startChat(session, (speaker, text) => this.cast.say(speaker, text), signal),
        toggleOverlay,
      },
      signal,
    );
    find("#toggle-overlay").addEventListener("click", toggleOverlay, { signal });
    // A clicked button would keep the focus, and with it the Enter key.
    const dropFocus = (/** @type {MouseEvent} */ { detail, target }) =>
      detail > 0 && target instanceof HTMLElement && target.blur();
    find("#game nav").addEventListener("click", dropFocus, { signal });
    find("#leave").addEventListener("click", () => session.close(), { signal });
    showStatus(session);
    session.on("map", () => (this.drawn = null));
    session.on("state", (state) => state === "closed" && closed.abort());

    this.#module = new ModuleHost(this, signal);
    const dressed = () => (this.#dressed = true);
    followEdition(session, (url, { looks, client }) =>
      wardrobe
        .setLooks(url, looks)
        .finally(dressed)
        .finally(() => this.#module.setVersion(session.realmURL, client)),
    ).then(dressed);
  }

  /** @param {Point} direction on the screen */
  #steer(direction) {
    const { layout } = this.session.map;
    this.errand.end(false);
    this.#walker.steer(layout ? tileDirection(layout, direction.x, direction.y) : direction);
  }

  /** @param {Point} place in CSS pixels */
  #tap(place) {
    if (!this.drawn) return;
    const { renderer, view } = this.drawn;
    const pixel = { x: (place.x * devicePixelRatio - view.x) / view.scale, y: (place.y * devicePixelRatio - view.y) / view.scale };
    const aim = renderer.projection.toTile(pixel.x, pixel.y);
    const entity = this.cast.entityAt(pixel, (TAP_MARGIN * devicePixelRatio) / view.scale);
    const errands = this.errand.started;
    let walks = true;
    for (const handle of [...this.#module.additions.taps]) handle({ ...aim, entity, preventDefault: () => void (walks = false) });
    if (!walks || this.errand.started !== errands) return;
    this.errand.end(false);
    this.#walker.walkTo(aim);
  }

  frame() {
    const now = performance.now();
    this.session.advance(now);
    const { ctx, canvas } = this.stage;
    const prepared = this.stage.prepare(this.session.map);
    const renderer = this.#dressed ? prepared : null;
    this.#showArt(renderer, now);
    this.#walker.update(now);
    this.errand.update(now);
    this.#module.additions.refreshPanels(now);
    if (!renderer) return darken(ctx, 0.2); // frame by frame, until the next map has loaded
    if (!this.drawn) this.#arrivedAt = now;

    const { position } = this.session.me(now);
    const camera = cameraOn(canvas, renderer, renderer.projection.toPixel(position.x, position.y), this.zoom);
    const view = viewOf(canvas, camera);
    this.drawn = { renderer, view };
    this.cast.update(now, renderer, visibleBox(canvas, view));
    renderer.draw(ctx, camera, { time: now, actors: this.cast.shown, budget: CACHING_BUDGET });
    this.#markGoal(ctx, view, renderer);
    this.#overlay.paint(ctx, view, renderer.projection);
    this.cast.paintLabels(ctx, view, now);
    this.#module.additions.paintOverEntities(ctx, this.cast.shown, view, now);
    this.#hideBeyondSight(ctx, view, renderer, position);
    this.#module.additions.paintOverAll(ctx, now);
    this.#overlay.paintListenedArea(ctx, view, renderer.projection);
    darken(ctx, 1 - (now - this.#arrivedAt) / FADE_MS);
    this.#overlay.countFrame(now);
  }

  /**
   * @param {CanvasRenderingContext2D} ctx
   * @param {View} view
   * @param {MapRenderer} renderer
   */
  #markGoal(ctx, view, { projection }) {
    const { goal } = this.#walker;
    if (!goal) return;
    ctx.beginPath();
    trace(ctx, view, projection.outline(Math.floor(goal.x), Math.floor(goal.y)));
    Object.assign(ctx, { lineWidth: 2 * devicePixelRatio, lineCap: "square", strokeStyle: "#ffffffb0" }).stroke();
  }

  /**
   * Covers what the server has not promised to tell of, as when the player zooms
   * far out or a crowd narrows the view. So nobody appears out of thin air.
   * @param {CanvasRenderingContext2D} ctx
   * @param {View} view
   * @param {MapRenderer} renderer
   * @param {Point} position
   */
  #hideBeyondSight(ctx, view, { layout, projection }, position) {
    const { distance, tiles } = this.session.view;
    if (contains(boxOf(tiles), boxOf(layout.bounds))) return;
    const reach = Math.max(distance - SIGHT_MARGIN, SIGHT_MARGIN);
    const { left, top, right, bottom } = visibleBox(ctx.canvas, view);
    const corners = [left, right].flatMap((x) => [top, bottom].map((y) => projection.toTile(x, y)));
    if (corners.every(({ x, y }) => Math.abs(x - position.x) <= reach && Math.abs(y - position.y) <= reach)) return;
    ctx.beginPath();
    ctx.rect(0, 0, ctx.canvas.width, ctx.canvas.height);
    trace(
      ctx,
      view,
      cornersOf(projection, { x: position.x - reach, y: position.y - reach, width: 2 * reach, height: 2 * reach }),
    );
    ctx.fillStyle = NIGHT;
    ctx.fill("evenodd");
  }
}

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {number} amount up to 1
 */
function darken(ctx, amount) {
  if (amount <= 0) return;
  Object.assign(ctx, { globalAlpha: amount, fillStyle: NIGHT }).fillRect(0, 0, ctx.canvas.width, ctx.canvas.height);
  ctx.globalAlpha = 1;
}
