// Which of a cluster's nodes takes the requests for a server's URL. This is kept for the whole
// program, so that whatever is given that URL, such as a GameMap, goes on when a node fails.

const MAX_NODES = 64;
const MAX_SERVERS = 256;

// A node that is silent is avoided for longer than one that says it cannot serve, so that
// while a role has no holder, a client turns only among those that live.
export const SILENT_MS = 30_000;
export const AILING_MS = 1000;

/** The servers that answer for one URL. */
export class Nodes {
  /** @type {string[]} none until it is known to be a cluster */
  #urls = [];
  /** @type {Map<string, number>} until when */
  #avoided = new Map();
  #current;

  /** @param {string} home the URL that they answer for */
  constructor(home) {
    this.home = this.#current = home;
  }

  get isCluster() {
    return this.#urls.length > 0;
  }

  /** That of the node in use. */
  get url() {
    return this.order()[0] ?? this.home;
  }

  /**
   * Leaves out those that would get in the clear what is sent to home by TLS.
   * @param {string[]} [named] by a pass or an entry
   */
  learn(named = []) {
    if (named.length === 0) return;
    const safe = this.home.startsWith("https:") ? /^https:\/\// : /^https?:\/\//;
    const urls = named.slice(0, MAX_NODES).filter((url) => safe.test(url));
    this.#urls = [...new Set([this.home, ...urls.map((url) => url.replace(/\/+$/, ""))])];
    for (const node of this.#avoided.keys()) if (!this.#urls.includes(node)) this.#avoided.delete(node);
  }

  /** Lists the nodes, best first, and keeps to the first from then on. */
  order() {
    const now = performance.now();
    const wait = (/** @type {string} */ node) => Math.max((this.#avoided.get(node) ?? 0) - now, 0);
    const at = Math.max(this.#urls.indexOf(this.#current), 0);
    const order = [...this.#urls.slice(at), ...this.#urls.slice(0, at)].sort((a, b) => wait(a) - wait(b));
    this.#current = order[0] ?? this.home;
    return order;
  }

  /**
   * @param {string} node
   * @param {number} millis
   */
  avoid(node, millis) {
    this.#avoided.set(node, Math.max(performance.now() + millis, this.#avoided.get(node) ?? 0));
  }

  /** @param {string} webSocket the URL of a session that has timed out */
  noteSilence(webSocket) {
    for (const node of this.#urls) if (webSocket.startsWith(`${node.replace("http", "ws")}/v1/`)) this.avoid(node, SILENT_MS);
  }
}

/** @type {Map<string, Nodes>} by their home, the least lately used first */
const known = new Map();

/**
 * Only the server at that URL may be believed about them.
 * @param {string} home
 */
export function nodesOf(home) {
  const nodes = known.get(home) ?? new Nodes(home);
  known.delete(home);
  known.set(home, nodes);
  if (known.size > MAX_SERVERS) known.delete([...known.keys()][0]);
  return nodes;
}

/**
 * The nodes that answer a request, if its server is a cluster.
 * @param {string} url
 */
export function clusterFor(url) {
  // A realm may lie under its gateway's path.
  const [home] = [...known.keys()].filter((home) => url.startsWith(`${home}/`)).sort((a, b) => b.length - a.length);
  const nodes = known.get(home);
  return nodes?.isCluster ? nodes : undefined;
}
