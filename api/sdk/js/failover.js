/** @import { Nodes } from "./nodes.js" */
import { toHex } from "./bytes.js";
import { AILING_MS, clusterFor, SILENT_MS } from "./nodes.js";

// A node that has not answered a request in DOUBT_MS has PROBE_MS to show that it lives.
const DOUBT_MS = 500;
const PROBE_MS = 1000;

/** The POSTs that do no harm if they are carried out twice, and those that do none with a key. */
const HARMLESS = /^\/v1\/(sync|edits|realms\/[^/]+\/pass|characters\/\d+\/enter)$/;
const KEYED = /^\/v1\/(sessions|accounts|characters)$/;

/**
 * Is fetch, but a request to a cluster goes to the node in use. One that gets no answer is sent to
 * the next, unless it may have been carried out and would do harm a second time.
 * @param {string} url
 * @param {RequestInit} init
 */
export async function fetchAnywhere(url, init) {
  const nodes = clusterFor(url);
  if (!nodes) return fetch(url, init);
  const path = url.slice(nodes.home.length);
  const { method = "GET" } = init;
  const headers = new Headers(init.headers);
  // The credentials for a game's own login may be good only once.
  const keyed = method === "POST" && KEYED.test(path) && !String(init.body).startsWith('{"custom":');
  if (keyed) headers.set("Idempotency-Key", toHex(crypto.getRandomValues(new Uint8Array(16))));
  const repeatable = keyed || method === "GET" || (method === "POST" && HARMLESS.test(path));

  for (const others = nodes.order(); ; ) {
    const node = /** @type {string} */ (others.shift());
    const mayGoOn = repeatable && others.length > 0;
    try {
      const response = await send(node, path, { ...init, headers }, mayGoOn ? others : []);
      if (!noteAnswer(nodes, node, response) && mayGoOn) response.body?.cancel().catch(() => {});
      else return response;
    } catch (error) {
      const isOver = init.signal?.aborted;
      // A node that has passed its probes lives, and may be waiting for one that does not.
      nodes.avoid(node, isOver && repeatable ? AILING_MS : SILENT_MS);
      if (isOver || !(mayGoOn || (others.length > 0 && neverLeft(error)))) throw error;
    }
  }
}

/**
 * @param {Nodes} nodes
 * @param {string} node
 * @param {Response} response
 * @returns {boolean} false if a proxy answered in the node's place
 */
function noteAnswer(nodes, node, { status, headers }) {
  const isOwn = status < 502 || status > 504 || Boolean(headers.get("Content-Type")?.startsWith("application/problem+json"));
  if (!isOwn || status === 503) nodes.avoid(node, isOwn ? AILING_MS : SILENT_MS);
  return isOwn;
}

/** @type {(error: any) => boolean} only Node says so */
const neverLeft = (error) => error?.cause?.code === "ECONNREFUSED";

/**
 * Gives a request up if its node is frozen, and one of the others is not.
 * @param {string} node
 * @param {string} path
 * @param {RequestInit} init
 * @param {string[]} others
 */
async function send(node, path, init, others) {
  if (others.length === 0) return fetch(node + path, init);
  const attempt = new AbortController();
  init.signal?.throwIfAborted();
  init.signal?.addEventListener("abort", () => attempt.abort(init.signal?.reason));
  let waiting = true;
  // Asking the others too tells a frozen node from a slow network.
  const doubt = async () => {
    const [lives, ...othersLive] = [node, ...others].map(probe);
    const frozen = !(await lives) && (await Promise.all(othersLive)).includes(true);
    if (waiting && frozen) attempt.abort(new Error(`${node} does not answer`));
    else if (waiting) timer = setTimeout(doubt, DOUBT_MS);
  };
  let timer = setTimeout(doubt, DOUBT_MS);
  try {
    return await fetch(node + path, { ...init, signal: attempt.signal });
  } finally {
    waiting = false;
    clearTimeout(timer);
  }
}

/** @param {string} node */
async function probe(node) {
  try {
    const response = await fetch(`${node}/healthz`, { cache: "no-store", signal: AbortSignal.timeout(PROBE_MS) });
    await response.arrayBuffer();
    return response.status !== 502 && response.status !== 504;
  } catch {
    return false;
  }
}
