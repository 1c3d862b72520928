/** @import { EditSource } from "./editsource.js" */
/** @import { GameMap, Wanted } from "./gamemap.js" */
/** @import { Mirror } from "./mirror.js" */
import { RETRIED_TIMEOUT_MS, TIMEOUT_MS } from "./http.js";

const RETRY_MS = 1000;

/** Keeps a GameMap holding the zones that the server says a player should hold. */
export class Loader {
  /** @type {(() => Promise<void>) | null} the newest wish, which replaces any that still waits */
  #next = null;
  #running = false;
  /** Long for the first load, whose failure is final. After that it is short, and doubles for a slow link. */
  #timeout = TIMEOUT_MS;

  /**
   * @param {GameMap} map
   * @param {Mirror} mirror
   * @param {EditSource} edits
   * @param {boolean} trusted whether the map's revision came from the same server as the mirror's
   * @param {(changed: boolean) => void} onLoaded
   * @param {(error: unknown) => void} onFailed after which it tries again, unless cancelled
   */
  want(map, mirror, edits, trusted, onLoaded, onFailed) {
    const { x: left, y: top, width, height } = mirror.view.zones;
    /** @type {Wanted[]} */
    const zones = [];
    for (let y = top; y < top + height; y++) {
      for (let x = left; x < left + width; x++) zones.push(mirror.zones.get(`${x},${y}`) ?? { x, y, version: 0 });
    }
    const revision = trusted ? mirror.revision : undefined;
    const load = async () => {
      try {
        // The edits come first, so that the builders' zones are never seen without them.
        await edits.supply(this.#timeout);
        onLoaded(await map.sync(zones, revision, { timeout: this.#timeout }));
        this.#timeout = RETRIED_TIMEOUT_MS;
      } catch (error) {
        const timedOut = error instanceof Error && error.name === "TimeoutError";
        if (timedOut) this.#timeout = Math.min(2 * this.#timeout, TIMEOUT_MS);
        this.#next ??= load;
        onFailed(error);
        if (this.#next === load) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    };
    this.#next = load;
    this.#run();
  }

  cancel() {
    this.#next = null;
  }

  async #run() {
    if (this.#running) return;
    this.#running = true;
    for (let load; (load = this.#next); await load()) this.#next = null;
    this.#running = false;
  }
}
