/** @import { Zone } from "../sdk/content.js" */
/** @import { GameMap } from "../sdk/gamemap.js" */
import { MapRenderer } from "./map.js";

const RETRY_MS = 2000;

/** @type {(map: GameMap) => string} */
const placeOf = (map) => map.instance || map.name;

/**
 * Keeps a canvas at the screen's own resolution, and a renderer in step with a
 * GameMap. While new art loads, the last picture of the same map stays up.
 */
export class Stage {
  /** Whether some of the map's art could not be downloaded. It is tried again. */
  failing = false;
  /** @type {MapRenderer | null} */
  #renderer = null;
  /** @type {string | null} the name of the map or instance that the renderer shows */
  #shown = null;
  /** @type {Map<string, Zone> | null} */
  #zones = null;
  #loading = false;
  /** @type {GameMap["layout"]} the last one whose art all came */
  #loaded = null;

  /** @param {HTMLCanvasElement} canvas whose size on the page is set by CSS */
  constructor(canvas) {
    this.canvas = canvas;
    this.ctx = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    /** The canvas's size in CSS pixels. */
    this.size = { width: canvas.clientWidth, height: canvas.clientHeight };
    new ResizeObserver(([{ contentRect }]) => (this.size = contentRect)).observe(canvas);
  }

  /**
   * Call it before each frame.
   * @param {GameMap} map
   * @returns {MapRenderer | null} null until the map's art has loaded
   */
  prepare(map) {
    const width = Math.max(1, Math.round(this.size.width * devicePixelRatio));
    const height = Math.max(1, Math.round(this.size.height * devicePixelRatio));
    if (this.canvas.width !== width || this.canvas.height !== height) Object.assign(this.canvas, { width, height });

    if (map.layout && map.layout !== this.#loaded && !this.#loading) this.#load(map, map.layout);
    if (map.layout === this.#renderer?.layout && map.zones !== this.#zones) {
      this.#zones = map.zones;
      this.#renderer?.setZones(map.zones.values());
    }
    return this.#shown === placeOf(map) ? this.#renderer : null;
  }

  /**
   * @param {GameMap} map
   * @param {NonNullable<GameMap["layout"]>} layout
   */
  async #load(map, layout) {
    this.#loading = true;
    const older = this.#shown === placeOf(map) ? this.#renderer : null;
    try {
      const renderer = await MapRenderer.load(layout, (hash) => map.asset(hash), this.#renderer ?? undefined);
      const { failures } = renderer.art;
      // A picture with gaps is better than none, but not than a whole one that is out of date.
      if (failures.length === 0 || !older || older.art.failures.length > 0) {
        if (!older?.extend(renderer)) {
          if (older) renderer.succeed(older);
          this.#renderer = renderer;
        }
        this.#shown = placeOf(map);
        this.#zones = null;
        this.#loaded = failures.length === 0 ? layout : null;
      }
      if (failures.length > 0) throw failures[0];
      this.failing = false;
    } catch (error) {
      this.failing = true;
      console.warn(`The art of ${map.name} could not be loaded, and will be tried again.`, error);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
    this.#loading = false;
  }
}
