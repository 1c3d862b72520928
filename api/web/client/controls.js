/** @import { Point } from "../sdk/content.js" */
import { find, isTyping } from "./dom.js";

/**
 * What a player can ask for. Directions and places are the screen's.
 * @typedef {object} Commands
 * @property {(direction: Point) => void} steer of length 1 at most; zero stops
 * @property {(place: Point) => void} tap in CSS pixels
 * @property {(factor: number) => void} zoom
 * @property {() => void} toggleOverlay
 * @property {() => void} chat
 */

/** @type {Record<string, [number, number]>} by the key's place, whatever the keyboard's letters */
const DIRECTIONS = {
  KeyW: [0, -1],
  KeyA: [-1, 0],
  KeyS: [0, 1],
  KeyD: [1, 0],
  ArrowUp: [0, -1],
  ArrowLeft: [-1, 0],
  ArrowDown: [0, 1],
  ArrowRight: [1, 0],
};
const ZOOM_STEP = 1.25;
/** A finger that moves less than this is tapping. */
const TAP_PIXELS = 12;
const STICK_PIXELS = 40;
/** A stick snaps to this many directions, so that a trembling thumb sends nothing. */
const STICK_DIRECTIONS = 32;

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Commands} commands
 * @param {AbortSignal} signal ends the listening
 */
export function listenToControls(canvas, commands, signal) {
  listenToKeys(commands, signal);
  listenToPointers(canvas, commands, signal);
  const onWheel = (/** @type {WheelEvent} */ event) => {
    event.preventDefault();
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : event.deltaY * 40;
    commands.zoom(ZOOM_STEP ** (-pixels / 120));
  };
  canvas.addEventListener("wheel", onWheel, { signal, passive: false });
}

/**
 * @param {Commands} commands
 * @param {AbortSignal} signal
 */
function listenToKeys(commands, signal) {
  /** @type {Set<string>} */
  const held = new Set();
  const steer = () => {
    const [x, y] = [0, 1].map((axis) => Math.sign([...held].reduce((sum, code) => sum + DIRECTIONS[code][axis], 0)));
    const length = Math.hypot(x, y) || 1;
    commands.steer({ x: x / length, y: y / length });
  };
  const releaseAll = () => {
    if (held.size === 0) return;
    held.clear();
    steer();
  };
  /** @type {Record<string, () => void>} */
  const actions = {
    enter: commands.chat,
    o: commands.toggleOverlay,
    f3: commands.toggleOverlay,
    "+": () => commands.zoom(ZOOM_STEP),
    "=": () => commands.zoom(ZOOM_STEP),
    "-": () => commands.zoom(1 / ZOOM_STEP),
  };

  /** @param {KeyboardEvent} event */
  const onKeyDown = (event) => {
    // macOS sends no keyup for a key that is released under Command.
    if (event.ctrlKey || event.metaKey || event.altKey) return releaseAll();
    if (isTyping(event) || (event.target instanceof HTMLButtonElement && event.key === "Enter")) return;
    const action = actions[event.key.toLowerCase()];
    if (!(event.code in DIRECTIONS) && !action) return;
    event.preventDefault();
    if (!(event.code in DIRECTIONS)) {
      if (!event.repeat) action();
    } else if (!held.has(event.code)) {
      held.add(event.code);
      steer();
    }
  };
  addEventListener("keydown", onKeyDown, { signal });
  addEventListener("keyup", (event) => held.delete(event.code) && steer(), { signal });
  addEventListener("blur", releaseAll, { signal });
  addEventListener("focusin", releaseAll, { signal });
}

/**
 * A click is a tap. A drag is a stick, and two fingers zoom.
 * @param {HTMLCanvasElement} canvas
 * @param {Commands} commands
 * @param {AbortSignal} signal
 */
function listenToPointers(canvas, commands, signal) {
  const stick = find("#stick");
  const knob = find("#stick div");
  /** @type {Map<number, Point>} */
  const pointers = new Map();
  let origin = { x: 0, y: 0 };
  /** @type {"tap" | "stick" | "pinch"} */
  let gesture = "tap";
  const spread = () => {
    const [a, b] = pointers.values();
    return Math.hypot(a.x - b.x, a.y - b.y) || 1;
  };
  const releaseStick = () => {
    if (!stick.hidden) commands.steer({ x: 0, y: 0 });
    stick.hidden = true;
  };

  /** @param {PointerEvent} event */
  const onDown = ({ button, pointerId, x, y }) => {
    if (button !== 0) return;
    canvas.setPointerCapture(pointerId);
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    pointers.set(pointerId, (origin = { x, y }));
    gesture = pointers.size === 1 ? "tap" : "pinch";
    releaseStick();
  };
  /** @param {PointerEvent} event */
  const onMove = ({ pointerId, x, y }) => {
    if (!pointers.has(pointerId)) return;
    const before = pointers.size > 1 ? spread() : 0;
    pointers.set(pointerId, { x, y });
    if (before) commands.zoom(spread() / before);

    const pull = Math.hypot(x - origin.x, y - origin.y);
    if (gesture === "tap" && pull > TAP_PIXELS) gesture = "stick";
    if (gesture !== "stick") return;
    const notch = (2 * Math.PI) / STICK_DIRECTIONS;
    const angle = Math.round(Math.atan2(y - origin.y, x - origin.x) / notch) * notch;
    const strength = pull <= TAP_PIXELS ? 0 : pull < STICK_PIXELS ? 0.5 : 1;
    const direction = { x: Math.cos(angle) * strength, y: Math.sin(angle) * strength };
    commands.steer(direction);
    stick.hidden = false;
    Object.assign(stick.style, { left: `${origin.x}px`, top: `${origin.y}px` });
    knob.style.translate = `${direction.x * STICK_PIXELS}px ${direction.y * STICK_PIXELS}px`;
  };
  /** @param {PointerEvent} event */
  const onUp = ({ type, pointerId }) => {
    if (!pointers.delete(pointerId)) return;
    if (gesture === "tap" && type === "pointerup") commands.tap(origin);
    releaseStick();
  };
  canvas.addEventListener("pointerdown", onDown, { signal });
  canvas.addEventListener("pointermove", onMove, { signal });
  canvas.addEventListener("pointerup", onUp, { signal });
  canvas.addEventListener("pointercancel", onUp, { signal });
  signal.addEventListener("abort", () => (stick.hidden = true));
}
