/** @import { MapRenderer } from "../render/map.js" */
/** @import { Layout, Point } from "../sdk/content.js" */
/** @import { Wanted } from "../sdk/gamemap.js" */
/** @import { Instance } from "../sdk/ops.js" */
/** @import { Admin, Figure } from "./admin.js" */
/** @import { Run } from "./highlight.js" */
import { find, setText } from "../client/dom.js";
import { readEdition } from "../client/edition.js";
import { viewOf } from "../render/map.js";
import { markCollision } from "../render/marks.js";
import { cellSide, projectionOf } from "../render/projection.js";
import { Stage } from "../render/stage.js";
import { Wardrobe } from "../render/wardrobe.js";
import { keyOf } from "../sdk/edits.js";
import { GameMap } from "../sdk/gamemap.js";
import { explain } from "./admin.js";
import { Edits } from "./edits.js";
import { Figures } from "./figures.js";
import { whole } from "./format.js";
import { boxOfRuns, markRuns, markZoneGrid } from "./highlight.js";
import { lifetime } from "./lifetime.js";
import { Poll } from "./poll.js";
import { Viewport } from "./viewport.js";

/** Of a map with more cells, the zones nearest the middle of the view are loaded. */
const MAX_CELLS = 512 * 512;
/** Milliseconds of each frame for painting parts of the map that are not yet cached. */
const BUDGET = 50;
/** Entities get their pictures once a cell is this many CSS pixels wide. */
const PICTURED_CELL = 16;
const LOOKS_MS = 2000;
/** The tiles shown around a revision's changes. */
const CHANGE_MARGIN = 10;

/** The picture of a map as played. The terrain has its own canvas, which moving entities leave alone. */
export class Picture {
  /** @type {GameMap | null} */
  #map = null;
  /** @type {{zones: Wanted[], revision: number} | null} null when it may be out of date */
  #manifest = null;
  #edition = 0;
  #partial = false;
  /** @type {Run[]} */
  #changes = [];
  #goToChanges = false;
  #terrainStale = true;
  #frame = 0;
  #stage = new Stage(find("#terrain", HTMLCanvasElement));
  #overlay = find("#figures", HTMLCanvasElement);
  #figures = new Figures();
  /** @type {Wardrobe | null} */
  #wardrobe = null;
  #looksDue = 0;
  #viewport;
  #edits;
  #poll;
  #admin;

  /**
   * @param {Admin} admin
   * @param {(id: number) => void} picked takes 0 for a tap on no entity
   */
  constructor(admin, picked) {
    this.#admin = admin;
    this.#poll = new Poll(
      () => this.#load(),
      (error) => this.#note(explain(error)),
    );
    this.#viewport = new Viewport(this.#overlay, () => this.#moved(), (at) => this.#tapped(at, picked));
    this.#edits = new Edits(admin, {
      middle: () => (this.#map?.layout ? this.#middle(this.#map.layout) : undefined),
      reload: () => this.#poll.now(),
      redraw: () => this.redraw(),
    });
    new ResizeObserver(() => this.redraw()).observe(this.#overlay);
    find("#zoom-in").addEventListener("click", () => this.#viewport.zoom(1.5));
    find("#zoom-out").addEventListener("click", () => this.#viewport.zoom(1 / 1.5));
    find("#zoom-fit").addEventListener("click", () => this.fit());
    for (const toggle of [find("#show-zones"), find("#show-collision"), find("#show-marks")]) {
      toggle.addEventListener("click", () => {
        toggle.ariaPressed = String(toggle.ariaPressed !== "true");
        this.redraw();
      });
    }
  }

  /**
   * @param {string} name
   * @param {Instance} instance
   */
  open(name, instance) {
    this.#map = new GameMap(this.#admin.url, name, undefined, instance);
    this.#edits.open(instance.name || name);
    this.#viewport.moved = false;
    this.#figures.set([], 0);
    this.highlight([], false);
    this.#note("Loading…");
    this.refresh();
  }

  /** Shows the whole map. */
  fit() {
    this.#viewport.moved = false;
    this.#moved();
  }

  /**
   * @param {Point} at in CSS pixels
   * @param {(id: number) => void} picked
   */
  #tapped(at, picked) {
    if (!this.#edits.choosing) return picked(this.#figures.idAt(at));
    const renderer = this.#map && this.#stage.prepare(this.#map);
    if (!renderer) return; // until the map is drawn, the camera is not on it
    const { x, y, scale } = this.#viewport.camera;
    const { width, height } = this.#stage.size;
    this.#edits.choose(renderer.projection.toTile(x + (at.x - width / 2) / scale, y + (at.y - height / 2) / scale));
  }

  #moved() {
    this.redraw();
    if (this.#partial) this.#poll.now();
  }

  refresh() {
    this.#manifest = null;
    this.#edition++;
    this.#poll.now();
    this.#edits.refresh();
  }

  /** Call it when its page shows again. */
  resume() {
    this.redraw();
    this.#edits.refresh();
  }

  /**
   * @param {Run[]} cells
   * @param {boolean} goThere
   */
  highlight(cells, goThere) {
    this.#changes = cells;
    this.#goToChanges = goThere && cells.length > 0;
    this.redraw();
  }

  /**
   * @param {Figure[]} entities
   * @param {number} lasts milliseconds until the next list
   */
  setEntities(entities, lasts) {
    this.#figures.set(entities, lasts);
    this.#schedule();
    if (performance.now() >= this.#looksDue) this.#loadLooks().catch(() => {}); // dots will do until the next try
  }

  async #loadLooks() {
    this.#looksDue = performance.now() + LOOKS_MS;
    this.#wardrobe ??= await Wardrobe.load();
    await this.#wardrobe.setLooks(this.#admin.url, (await readEdition(this.#admin.url)).looks);
    this.#schedule();
  }

  /** @param {number} id */
  select(id) {
    this.#figures.selected = id;
    this.#schedule();
  }

  redraw() {
    this.#terrainStale = true;
    this.#schedule();
  }

  #schedule() {
    if (this.#frame) return;
    this.#frame = requestAnimationFrame(() => {
      this.#frame = 0;
      if (lifetime.signal.aborted) return;
      if (!find("#page-maps").hidden && !this.#draw()) this.#schedule();
    });
  }

  /** @param {string} text */
  #note(text) {
    setText(find("#map-note"), text);
    find("#map-note").hidden = !text;
  }

  async #load() {
    const [map, edition] = [this.#map, this.#edition];
    if (!map) return;
    const manifest = this.#manifest ?? (await this.#admin.get(`/v1/maps/${encodeURIComponent(map.name)}`));
    if (!map.layout) await map.sync([]);
    if (edition !== this.#edition) return; // the poll runs again
    this.#manifest = manifest;
    const layout = /** @type {Layout} */ (map.layout);
    const { survey } = this.#edits;
    // The manifest leaves out the zones that builders left empty.
    const underEdits = survey.zonesUnder(layout.zone_size).map((zone) => ({ ...zone, version: 0 }));
    const zones = [...new Map([...underEdits, ...manifest.zones].map((zone) => [keyOf(zone), zone])).values()];
    const wanted = this.#nearest(layout, zones);
    map.setEdits(survey.zones, survey.tilesets);
    await map.sync(wanted, manifest.revision);
    if (edition !== this.#edition) return;
    this.#partial = wanted.length < zones.length;
    this.#note(this.#partial ? `Showing ${whole(wanted.length)} of ${whole(zones.length)} zones. Drag to see others.` : "");
    this.redraw();
  }

  /** @param {Layout} layout */
  #middle(layout) {
    const { bounds } = layout;
    const { camera, moved } = this.#viewport;
    return moved ? projectionOf(layout).toTile(camera.x, camera.y) : { x: bounds.x + bounds.width / 2, y: bounds.y + bounds.height / 2 };
  }

  /**
   * @param {Layout} layout
   * @param {Wanted[]} zones
   */
  #nearest(layout, zones) {
    const size = layout.zone_size;
    const middle = this.#middle(layout);
    const distance = (/** @type {Wanted} */ { x, y }) => Math.max(Math.abs((x + 0.5) * size - middle.x), Math.abs((y + 0.5) * size - middle.y));
    return [...zones].sort((a, b) => distance(a) - distance(b)).slice(0, Math.floor(MAX_CELLS / size ** 2));
  }

  /** @param {MapRenderer} renderer */
  #aim({ projection, bounds }) {
    if (this.#goToChanges) {
      this.#goToChanges = false;
      this.#viewport.frame(boxOfRuns(projection, this.#changes, CHANGE_MARGIN));
      this.#viewport.moved = true;
      if (this.#partial) this.#poll.now();
    } else if (!this.#viewport.moved) {
      this.#viewport.frame(bounds);
    }
    return { ...this.#viewport.camera, scale: this.#viewport.camera.scale * devicePixelRatio };
  }

  /** @returns {boolean} false if another frame would show more */
  #draw() {
    const map = this.#map;
    const { canvas, ctx } = this.#stage;
    const renderer = map && this.#stage.prepare(map);
    const overlay = /** @type {CanvasRenderingContext2D} */ (this.#overlay.getContext("2d"));
    if (this.#overlay.width !== canvas.width || this.#overlay.height !== canvas.height) {
      Object.assign(this.#overlay, { width: canvas.width, height: canvas.height });
      this.#terrainStale = true;
    }
    overlay.clearRect(0, 0, canvas.width, canvas.height);
    if (!map || !renderer) {
      ctx.clearRect(0, 0, canvas.width, canvas.height);
      return !map?.layout;
    }

    const { projection } = renderer;
    const camera = this.#aim(renderer);
    const view = viewOf(canvas, camera);
    if (this.#terrainStale) {
      this.#terrainStale = !renderer.draw(ctx, camera, { budget: BUDGET }) || renderer.layout !== map.layout;
      if (find("#show-collision").ariaPressed === "true") markCollision(ctx, view, projection, map.zones.values());
      if (find("#show-zones").ariaPressed === "true") markZoneGrid(ctx, view, renderer, map.zones.values());
      if (this.#changes.length > 0) markRuns(ctx, view, projection, this.#changes);
      this.#edits.paint(ctx, view, projection);
    }
    this.#wardrobe?.setMap(map.name, renderer);
    const close = cellSide(renderer.layout) * view.scale >= PICTURED_CELL * devicePixelRatio;
    return this.#figures.draw(overlay, view, projection, close ? this.#wardrobe : null) && !this.#terrainStale;
  }
}
