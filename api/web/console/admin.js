import { request } from "../sdk/http.js";
import { Problem } from "../sdk/errors.js";

/** @typedef {import("../render/wardrobe.js").Subject & {name?: string, x: number, y: number}} Figure an entity on a map */
/** @typedef {{id: number, name: string, account: string, map: string, x: number, y: number}} Player */

/** How long the server may be silent before it counts as away. */
const HEARTBEAT_TIMEOUT_MS = 5000;

/** The server's admin routes. */
export class Admin {
  /** The server's URL, which has a path behind some proxies. */
  url = new URL(".", location.href).href.slice(0, -1);
  #headers;

  /** @param {string} token */
  constructor(token) {
    // A header holds bytes, and fetch refuses any character past 255.
    const bytes = Array.from(new TextEncoder().encode(token), (byte) => String.fromCharCode(byte)).join("");
    this.#headers = { Authorization: `Bearer ${bytes}`, "Content-Type": "application/json" };
  }

  /**
   * @param {string} method
   * @param {string} path
   * @param {unknown} [body]
   */
  async text(method, path, body) {
    return (await request(this.url + path, { method, headers: this.#headers, body: JSON.stringify(body), cache: "no-store" })).text();
  }

  /** @type {(path: string) => Promise<any>} */
  get = async (path) => JSON.parse(await this.text("GET", path));

  /**
   * Reads a route that a server answers at once, unless it is away.
   * @param {string} path
   */
  ask(path) {
    return request(this.url + path, { headers: this.#headers, signal: AbortSignal.timeout(HEARTBEAT_TIMEOUT_MS) });
  }

  async metrics() {
    return (await this.ask("/metrics")).text();
  }

  /** An ailing server's 503 is an answer too. */
  async health() {
    const response = await fetch(`${this.url}/healthz`, { signal: AbortSignal.timeout(HEARTBEAT_TIMEOUT_MS) });
    return response.json();
  }
}

/** @type {(error: unknown, status: number) => boolean} */
export const hasStatus = (error, status) => error instanceof Problem && error.status === status;

/** @type {(error: unknown, code: string) => boolean} */
export const hasCode = (error, code) => error instanceof Problem && error.code === code;

/** @param {unknown} error */
export function explain(error) {
  const silent = error instanceof TypeError || (error instanceof DOMException && error.name === "TimeoutError");
  const text = silent ? "the server does not answer" : error instanceof Error ? error.message : String(error);
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
}
