import { element, setText } from "../client/dom.js";

const SPAN_MS = 120_000;
/** Points further apart than this are not joined: nothing is known between them. */
const GAP_MS = 5000;
const COLORS = ["#ffd95a", "#7cc7f2"];
const MARGIN = { left: 68, right: 6, top: 10, bottom: 22 };

/** The least of 1, 2, 4, 6, 8, 10, 20 and so on that is no smaller than a value. */
function roundUp(/** @type {number} */ value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 4, 6, 8].find((step) => step * power >= value) ?? 10);
}

/** One or two lines over time. */
export class Plot {
  /** @type {{time: number, value: number}[][]} */
  #lines;
  #latest;
  #format;
  #least;
  #canvas = element("canvas", { ariaHidden: "true" });

  /**
   * @param {string} title
   * @param {string[]} names of the lines
   * @param {(value: number) => string} format
   * @param {number} least the scale reaches at least this
   */
  constructor(title, names, format, least) {
    this.#lines = names.map(() => []);
    this.#latest = names.map(() => element("strong", {}, "–"));
    this.#format = format;
    this.#least = least;
    const legend = names.map((name, i) => {
      this.#latest[i].style.color = COLORS[i];
      return element("span", { className: "hint" }, `${name} `, this.#latest[i]);
    });
    this.node = element("figure", { className: "panel" }, element("figcaption", {}, element("h2", {}, title), ...legend), this.#canvas);
    new ResizeObserver(() => this.#draw()).observe(this.#canvas);
  }

  /**
   * @param {number} time as from performance.now
   * @param {number[]} values NaN where nothing was measured
   */
  add(time, values) {
    this.#lines = this.#lines.map((line, i) => {
      const kept = [...line, { time, value: values[i] }].filter((point) => Number.isFinite(point.value) && point.time > time - SPAN_MS);
      setText(this.#latest[i], kept.length > 0 ? this.#format(kept[kept.length - 1].value) : "–");
      return kept;
    });
    this.#draw();
  }

  #draw() {
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    const ctx = width > 0 && this.#canvas.getContext("2d");
    if (!ctx) return;
    Object.assign(this.#canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    ctx.scale(devicePixelRatio, devicePixelRatio);
    const most = roundUp(Math.max(this.#least, ...this.#lines.flat().map(({ value }) => value)));
    const [now, right, bottom] = [performance.now(), width - MARGIN.right, height - MARGIN.bottom];
    const xOf = (/** @type {number} */ time) => Math.max(MARGIN.left, right - ((now - time) / SPAN_MS) * (right - MARGIN.left));
    const yOf = (/** @type {number} */ value) => bottom - (value / most) * (bottom - MARGIN.top);

    Object.assign(ctx, { font: "11px system-ui, sans-serif", textAlign: "right", textBaseline: "middle", lineJoin: "round", lineCap: "round" });
    for (const value of [0, most / 2, most]) {
      Object.assign(ctx, { fillStyle: "#ffffff20" }).fillRect(MARGIN.left, Math.round(yOf(value)), right - MARGIN.left, 1);
      Object.assign(ctx, { fillStyle: "#b4c2b4" }).fillText(this.#format(value), MARGIN.left - 8, yOf(value));
    }
    ctx.fillText("now", right, height - 7);
    Object.assign(ctx, { textAlign: "center" }).fillText("1 min ago", xOf(now - SPAN_MS / 2), height - 7);

    for (const [i, line] of [...this.#lines.entries()].reverse()) {
      ctx.beginPath();
      line.forEach(({ time, value }, at) => {
        if (at === 0 || time - line[at - 1].time > GAP_MS) ctx.moveTo(xOf(time) - 0.5, yOf(value));
        ctx.lineTo(xOf(time), yOf(value));
      });
      Object.assign(ctx, { strokeStyle: COLORS[i], lineWidth: 2 }).stroke();
    }
  }
}
