/** @import { Point } from "../sdk/content.js" */
/** @import { Box } from "../render/projection.js" */

const MIN_SCALE = 1 / 4096;
const MAX_SCALE = 8;
/** A press that travels fewer CSS pixels than this is a tap. */
const TAP_SLACK = 6;
const KEY_STEP = 60;
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
/** @type {Record<string, number>} */
const ZOOM_KEYS = { "+": 1.5, "=": 1.5, "-": 1 / 1.5 };

/** A camera that is moved by dragging, pinching, the wheel and the keyboard. */
export class Viewport {
  /** Its scale is in CSS pixels. */
  camera = { x: 0, y: 0, scale: 1 };
  /** Until it is moved, it shows the whole map. */
  moved = false;
  /** @type {Map<number, Point>} */
  #pointers = new Map();
  #travel = 0;
  #surface;
  #changed;

  /**
   * @param {HTMLElement} surface
   * @param {() => void} changed
   * @param {(at: Point) => void} tapped in CSS pixels from the surface's corner
   */
  constructor(surface, changed, tapped) {
    this.#surface = surface;
    this.#changed = changed;
    surface.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      surface.setPointerCapture(event.pointerId);
      this.#travel = this.#pointers.size > 0 ? Infinity : 0;
      this.#pointers.set(event.pointerId, { x: event.offsetX, y: event.offsetY });
    });
    surface.addEventListener("pointermove", (event) => this.#drag(event));
    surface.addEventListener("pointercancel", (event) => this.#pointers.delete(event.pointerId));
    surface.addEventListener("pointerup", (event) => {
      if (this.#pointers.delete(event.pointerId) && this.#travel < TAP_SLACK) tapped({ x: event.offsetX, y: event.offsetY });
    });
    surface.addEventListener("wheel", (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
      this.zoom(2 ** (-pixels / 300), { x: event.offsetX, y: event.offsetY });
    });
    surface.addEventListener("keydown", (event) => {
      const [arrow, factor] = [ARROWS[event.key], ZOOM_KEYS[event.key]];
      if (event.ctrlKey || event.metaKey || event.altKey || !(arrow || factor)) return;
      event.preventDefault();
      if (arrow) this.#pan(arrow[0] * KEY_STEP, arrow[1] * KEY_STEP);
      else this.zoom(factor);
    });
  }

  /** @param {PointerEvent} event */
  #drag({ pointerId, offsetX: x, offsetY: y }) {
    const from = this.#pointers.get(pointerId);
    if (!from) return;
    this.#pointers.set(pointerId, { x, y });
    this.#travel += Math.hypot(x - from.x, y - from.y);
    const other = [...this.#pointers].find(([id]) => id !== pointerId)?.[1];
    if (other) this.zoom((Math.hypot(x - other.x, y - other.y) || 1) / (Math.hypot(from.x - other.x, from.y - other.y) || 1), other);
    else if (this.#travel >= TAP_SLACK) this.#pan(x - from.x, y - from.y);
  }

  /**
   * @param {number} x in CSS pixels
   * @param {number} y
   */
  #pan(x, y) {
    this.camera.x -= x / this.camera.scale;
    this.camera.y -= y / this.camera.scale;
    this.moved = true;
    this.#changed();
  }

  /**
   * @param {number} factor
   * @param {Point} [around] stays where it is
   */
  zoom(factor, around) {
    const before = this.camera.scale;
    this.camera.scale = Math.min(MAX_SCALE, Math.max(MIN_SCALE, before * factor));
    const shift = 1 - this.camera.scale / before;
    const { clientWidth: width, clientHeight: height } = this.#surface;
    this.#pan(around ? (around.x - width / 2) * shift : 0, around ? (around.y - height / 2) * shift : 0);
  }

  /** @param {Box} box in the map's pixels */
  frame({ left, top, right, bottom }) {
    const { clientWidth: width, clientHeight: height } = this.#surface;
    const scale = 0.96 * Math.min(width / (right - left || 1), height / (bottom - top || 1));
    this.camera = { x: (left + right) / 2, y: (top + bottom) / 2, scale: Math.min(MAX_SCALE, Math.max(MIN_SCALE, scale)) };
  }
}
