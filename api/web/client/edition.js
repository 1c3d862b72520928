/** @import { Session } from "../sdk/everacre.js" */
import { call, RETRIED_TIMEOUT_MS } from "../sdk/http.js";

const RETRY_MS = 2000;

/** @typedef {{client?: string, looks?: string}} Edition the versions of a game's client module and looks */

/** @type {(url: string) => Promise<Edition>} */
export const readEdition = (url) => call("GET", `${url}/v1/game`, { timeout: RETRIED_TIMEOUT_MS });

/**
 * Hands over the game's edition at once, and again whenever it may have changed. Calls
 * never overlap, and one that fails is made again.
 * @param {Session} session
 * @param {(url: string, edition: Edition) => Promise<unknown>} take
 * @returns {Promise<void>} resolves after the first try
 */
export function followEdition(session, take) {
  let queue = Promise.resolve();
  let queued = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let retry;
  const read = async () => {
    queued = false;
    clearTimeout(retry);
    if (session.state !== "connected") return;
    try {
      await take(session.homeURL, await readEdition(session.homeURL));
    } catch (error) {
      console.warn("The game's looks or its client module could not be loaded, and will be tried again.", error);
      retry = setTimeout(refresh, RETRY_MS);
    }
  };
  const refresh = () => {
    if (!queued) queue = queue.then(read);
    queued = true;
  };
  session.on("state", refresh);
  session.on("game", refresh);
  refresh();
  return queue;
}
