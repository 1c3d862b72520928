// Reads /metrics each second, for the plots and to learn whether the server is there.

/** @import { Admin } from "./admin.js" */
/** @import { Reading } from "./metrics.js" */
import { find, setText } from "../client/dom.js";
import { hasStatus } from "./admin.js";
import { bytes, rounded, when, whole } from "./format.js";
import { ceiling, mean, parseMetrics, perSecond } from "./metrics.js";
import { Plot } from "./plot.js";
import { Poll } from "./poll.js";

const REFRESH_MS = 1000;

const milliseconds = (/** @type {number} */ seconds) => `${rounded(seconds * 1000)} ms`;

/** @param {number | null} since when the server last answered, or null if it does */
function showAway(since) {
  const away = since !== null;
  document.body.classList.toggle("away", away);
  find("#away").hidden = !away;
  setText(find("#state"), away ? "Away" : "Live");
  setText(find("#away"), away ? `The server is away: it last answered at ${when(since)}. Trying again…` : "");
}

/** @param {Admin} admin */
export function takePulse(admin) {
  const tick = new Plot("Tick time", ["mean", "slowest ≤"], milliseconds, 0.001);
  const bandwidth = new Plot("Bandwidth", ["out", "in"], (rate) => `${bytes(rate)}/s`, 1000);
  const checkpoint = new Plot("Checkpoint time", ["mean"], milliseconds, 0.001);
  const players = new Plot("Players", ["online"], whole, 2);
  find("#plots").append(tick.node, bandwidth.node, checkpoint.node, players.node);

  /** @type {Reading | undefined} */
  let last;
  let answered = Date.now();

  async function read() {
    const now = { values: parseMetrics(await admin.metrics()), time: performance.now() };
    const before = last ?? now;
    last = now;
    answered = Date.now();
    showAway(null);
    find("#cannot-save").hidden = !now.values.get("everacre_cannot_save");

    tick.add(now.time, [mean, ceiling].map((measure) => measure(before, now, "everacre_tick_seconds")));
    bandwidth.add(now.time, ["sent", "received"].map((way) => perSecond(before, now, `everacre_${way}_bytes_total`)));
    checkpoint.add(now.time, [mean(before, now, "everacre_checkpoint_seconds")]);
    const online = now.values.get("everacre_players");
    players.add(now.time, [online ?? NaN]);
    Object.assign(find("#player-count"), { hidden: !online, textContent: whole(online ?? 0) });
    return REFRESH_MS;
  }

  // Once the token has changed, a reload drops all that was shown and asks for the new one.
  new Poll(read, (error) => (hasStatus(error, 401) ? location.reload() : showAway(answered))).now();
}
