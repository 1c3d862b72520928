/** @import { Entity, Point } from "../../sdk/everacre.js" */
/** @import { View } from "../../render/sprite.js" */
/** @import { Appearance } from "../../render/wardrobe.js" */
/** @import { Cast } from "../cast.js" */
/** @import { Game } from "../game.js" */
/** @import { Content } from "./html.js" */
/** @import { Scope } from "./scope.js" */
import { element, find, isTyping } from "../dom.js";
import { nodesOf, patch } from "./html.js";

/**
 * A click or a tap on the world, at a place among the tiles.
 * @typedef {object} Tap
 * @property {number} x
 * @property {number} y
 * @property {Entity | undefined} entity the one in front, other than the player
 * @property {() => void} preventDefault keeps the player from walking there
 */

/** @typedef {"top-left" | "top" | "top-right" | "left" | "center" | "right" | "bottom-left" | "bottom" | "bottom-right"} Side */

/** @typedef {{width: number, height: number, now: number}} Frame */

const SIDES = ["top-left", "top", "top-right", "left", "center", "right", "bottom-left", "bottom", "bottom-right"];
const PANEL_MS = 100;

/** What a game's module has added to the page, and what the page calls to run it. */
export class Additions {
  /** @type {Set<(ctx: CanvasRenderingContext2D, entity: Entity, frame: Frame) => void>} */
  overEntities = new Set();
  /** @type {Set<(ctx: CanvasRenderingContext2D, frame: Frame) => void>} */
  overAll = new Set();
  /** @type {Set<(tap: Tap) => void>} */
  taps = new Set();
  /** @type {Set<() => void>} */
  panels = new Set();
  /** When the panels are next shown afresh. */
  due = 0;

  /**
   * @param {CanvasRenderingContext2D} ctx
   * @param {Cast["shown"]} figures
   * @param {View} view
   * @param {number} now
   */
  paintOverEntities(ctx, figures, { scale, x, y }, now) {
    if (this.overEntities.size === 0) return;
    const ratio = devicePixelRatio;
    for (const figure of figures) {
      const { left, top, right, bottom } = figure.box;
      const frame = { width: ((right - left) * scale) / ratio, height: ((bottom - top) * scale) / ratio, now };
      const head = { x: Math.round(((left + right) / 2) * scale) + x, y: Math.round(top * scale) + y - (figure.label?.height ?? 0) };
      for (const draw of this.overEntities) {
        ctx.save();
        ctx.setTransform(ratio, 0, 0, ratio, head.x, head.y);
        draw(ctx, figure.entity, frame);
        ctx.restore();
      }
    }
    ctx.resetTransform(); // in case a save had no restore
  }

  /**
   * @param {CanvasRenderingContext2D} ctx
   * @param {number} now
   */
  paintOverAll(ctx, now) {
    const ratio = devicePixelRatio;
    for (const draw of this.overAll) {
      ctx.save();
      ctx.setTransform(ratio, 0, 0, ratio, 0, 0);
      draw(ctx, { width: ctx.canvas.width / ratio, height: ctx.canvas.height / ratio, now });
      ctx.restore();
    }
    ctx.resetTransform();
  }

  /** @param {number} now */
  refreshPanels(now) {
    if (now < this.due) return;
    this.due = now + PANEL_MS;
    for (const refresh of this.panels) refresh();
  }
}

/**
 * The `stage` of everacre/client. Its declarations describe each member.
 * @param {Game} game
 * @param {Additions} additions
 * @param {Scope} scope
 */
export function stageFor(game, additions, scope) {
  const { canvas, ctx } = game.stage;
  const { signal } = scope;
  const html = element("div", { id: "hud" }, ...SIDES.map((side) => element("div", { className: side })));
  find("#status").before(html);
  scope.keep(() => html.remove());
  html.addEventListener("click", () => (additions.due = 0));
  // A pressed button would take the focus, and with it the keys that are held and Enter.
  html.addEventListener("mousedown", (event) => event.target instanceof Element && event.target.closest("button") && event.preventDefault());

  /** @type {<T>(set: Set<T>, item: T) => () => void} */
  const add = (set, item) => (set.add(item), scope.keep(() => set.delete(item)));
  /**
   * One that fails is not called again, since it may leave the context in any state.
   * @type {<Args extends any[]>(set: Set<(...args: Args) => void>, draw: (...args: Args) => void) => () => void}
   */
  const addDrawing = (set, draw) => {
    /** @type {() => void} */
    const remove = add(set, scope.guard(draw, () => (remove(), ctx.reset())));
    return remove;
  };

  return {
    canvas,
    /** @type {HTMLElement} */
    html,

    /** @param {(ctx: CanvasRenderingContext2D, entity: Entity, frame: Frame) => void} draw */
    overEntities: (draw) => addDrawing(additions.overEntities, draw),

    /** @param {(ctx: CanvasRenderingContext2D, frame: Frame) => void} draw */
    overAll: (draw) => addDrawing(additions.overAll, draw),

    /** @param {(tap: Tap) => unknown} handle */
    onTap: (handle) => add(additions.taps, scope.guard(handle)),

    /**
     * @param {string} key
     * @param {() => unknown} handle
     */
    onKey(key, handle) {
      /** @param {KeyboardEvent} event */
      const listener = (event) => {
        if (event.key?.toLowerCase() !== key.toLowerCase() || event.ctrlKey || event.metaKey || event.altKey || isTyping(event)) return;
        event.preventDefault();
        event.stopPropagation();
        if (!event.repeat) scope.guard(handle)();
        additions.due = 0;
      };
      addEventListener("keydown", listener, { capture: true });
      return scope.keep(() => removeEventListener("keydown", listener, { capture: true }));
    },

    /**
     * @param {Side} side
     * @param {() => Content} show
     */
    panel(side, show) {
      if (!SIDES.includes(side)) throw new RangeError(`a panel's side is one of ${SIDES.join(", ")}, and not ${side}`);
      const panel = element("div", { className: "panel", hidden: true });
      html.children[SIDES.indexOf(side)].append(panel);
      const refresh = scope.guard(() => {
        const nodes = nodesOf(show());
        patch(panel, nodes);
        if (panel.hidden !== (nodes.length === 0)) panel.hidden = nodes.length === 0;
      });
      const remove = add(additions.panels, refresh);
      additions.due = 0;
      return () => (remove(), panel.remove());
    },

    /**
     * @param {Entity | string | Appearance} of
     * @param {number} [size]
     */
    picture(of, size = 32) {
      const subject =
        typeof of === "string"
          ? { id: 0, look: { name: of } }
          : "components" in of
            ? { id: of.id, kind: of.kind, look: of.components.get("everacre.look"), tile: of.components.get("everacre.tile") }
            : { id: 0, look: of };
      const picture = game.wardrobe.picture(subject);
      picture.className = "picture";
      picture.style.width = picture.style.height = `${size}px`;
      return picture;
    },

    /**
     * @param {Entity} entity
     * @param {string} animation
     */
    play: (entity, animation) => game.cast.figure(entity).play(animation),

    /**
     * @param {Entity | Point} goal
     * @param {number} [reach]
     * @returns {Promise<boolean>}
     */
    walkTo: (goal, reach = 0.75) =>
      new Promise((resolve) => signal.aborted || game.errand.start(goal, reach, (arrived) => signal.aborted || resolve(arrived))),

    /**
     * @param {Point} place
     * @returns {Point}
     */
    toScreen({ x, y }) {
      if (!game.drawn) return { x: NaN, y: NaN };
      const { renderer, view } = game.drawn;
      const at = renderer.projection.toPixel(x, y);
      return { x: (at.x * view.scale + view.x) / devicePixelRatio, y: (at.y * view.scale + view.y) / devicePixelRatio };
    },
  };
}
