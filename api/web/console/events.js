import { lifetime } from "./lifetime.js";

const RETRY_MS = 2000;

/**
 * Follows the server's event stream while the page is in view: a browser has
 * only six connections to a host, for all of its tabs. Nothing is replayed, so
 * both listeners are also called whenever the stream opens.
 * @param {string} url the server's
 * @param {{revision(map?: string): void, problems(): void}} on
 */
export function followEvents(url, on) {
  /** @type {EventSource | undefined} */
  let stream;
  let retry = 0;
  function reopen() {
    clearTimeout(retry);
    stream?.close();
    if (document.hidden || lifetime.signal.aborted) return;
    stream = new EventSource(`${url}/v1/events`);
    stream.addEventListener("open", () => {
      on.revision();
      on.problems();
    });
    stream.addEventListener("revision", (event) => on.revision(JSON.parse(event.data).map));
    stream.addEventListener("problems", () => on.problems());
    // By itself it would give up for good at a proxy's error page.
    stream.addEventListener("error", () => {
      stream?.close();
      retry = setTimeout(reopen, RETRY_MS);
    });
  }
  document.addEventListener("visibilitychange", reopen);
  lifetime.signal.addEventListener("abort", reopen);
  reopen();
}
