// Asks the server each second how it is, and for the figures of the plots.

/** @import { Admin } from "./admin.js" */
/** @import { Reading } from "./metrics.js" */
import { find } from "../client/dom.js";
import { hasStatus } from "./admin.js";
import { bytes, rounded, whole } from "./format.js";
import { ceiling, mean, parseMetrics, perSecond } from "./metrics.js";
import { Plot } from "./plot.js";
import { Poll } from "./poll.js";
import { signOut } from "./signin.js";
import { showAway, showStanding } from "./standing.js";

const REFRESH_MS = 1000;

const milliseconds = (/** @type {number} */ seconds) => `${rounded(seconds * 1000)} ms`;

/**
 * @param {Admin} admin
 * @param {boolean} isRealm
 */
export function takePulse(admin, isRealm) {
  const tick = new Plot("Tick time", ["mean", "slowest ≤"], milliseconds, 0.001);
  const bandwidth = new Plot("Bandwidth", ["out", "in"], (rate) => `${bytes(rate)}/s`, 1000);
  const checkpoint = new Plot("Checkpoint time", ["mean"], milliseconds, 0.001);
  const players = new Plot("Players", ["online"], whole, 2);
  find("#plots").append(tick.node, bandwidth.node, checkpoint.node, players.node);

  /** @type {Reading | undefined} */
  let last;
  let answered = Date.now();

  async function read() {
    const describe = async () => (await admin.ask("/v1/admin/realm")).json();
    const [metrics, health, realm] = await Promise.all([admin.metrics(), admin.health(), isRealm ? describe() : null]);
    const now = { values: parseMetrics(metrics), time: performance.now() };
    const before = last ?? now;
    last = now;
    answered = Date.now();
    showStanding(health, realm);

    tick.add(now.time, [mean, ceiling].map((measure) => measure(before, now, "everacre_tick_seconds")));
    bandwidth.add(now.time, ["sent", "received"].map((way) => perSecond(before, now, `everacre_${way}_bytes_total`)));
    checkpoint.add(now.time, [mean(before, now, "everacre_checkpoint_seconds")]);
    const online = now.values.get("everacre_players");
    players.add(now.time, [online ?? NaN]);
    Object.assign(find("#player-count"), { hidden: !online, textContent: whole(online ?? 0) });
    return REFRESH_MS;
  }

  // A 401 means that the token has changed.
  new Poll(read, (error) => (hasStatus(error, 401) ? signOut() : showAway(answered))).now();
}
