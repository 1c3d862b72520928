/** @import { ZoneCache } from "./cache.js" */
/** @import { SessionOptions } from "./session.js" */
import { defaultCache } from "./cache.js";
import { Problem } from "./errors.js";
import { baseURL, call } from "./http.js";
import { nodesOf } from "./nodes.js";
import { Session } from "./session.js";

/** @typedef {{id: string, name: string, guest: boolean}} Account */
/** @typedef {{name: string, url: string, players: number}} Realm */
/** @typedef {{id: number, name: string, map: string, x: number, y: number}} Character */

/**
 * @typedef {object} ClientOptions
 * @property {string} [token] resumes the session that it came from
 * @property {string} [realm] the first that is listed, by default
 * @property {ZoneCache} [cache] IndexedDB by default, and memory where there is none
 * @property {any} [WebSocket] the class to use, for Node 20, which has none of its own
 */

/** How long a pass that could not be renewed is used before the gateway is asked again. */
const RENEW_AGAIN_MS = 5000;

/**
 * One player's login to a server. A call that is refused throws a {@link Problem}.
 * Once it has had a pass from a cluster, it goes on with another node when one does not answer.
 */
export class Client {
  /** @type {{token: string, realm: string, url: string, pass: string, renew: number, expires: number} | null} */
  #pass = null;

  /**
   * @param {string | URL} url a server's or a gateway's, such as "http://127.0.0.1:8080"
   * @param {ClientOptions} [options]
   */
  constructor(url, { token = "", realm = "", cache = defaultCache(), WebSocket = globalThis.WebSocket } = {}) {
    this.url = nodesOf(baseURL(url)).home;
    /** Keep it secret, and pass it to a new Client to come back as the same player: a guest has no other way. */
    this.token = token;
    /** The name of the realm to play in. */
    this.realm = realm;
    this.cache = cache;
    this.WebSocket = WebSocket;
  }

  /** Logs in as a new guest. */
  guest() {
    return this.#startSession("/v1/sessions", { guest: true });
  }

  /**
   * Makes an account and logs in to it. A guest becomes that account, and keeps its characters.
   * @param {string} name
   * @param {string} password
   */
  register(name, password) {
    return this.#startSession("/v1/accounts", { name, password }, this.token);
  }

  /**
   * @param {string} name
   * @param {string} password
   */
  logIn(name, password) {
    return this.#startSession("/v1/sessions", { name, password });
  }

  /** @param {unknown} credentials for the game's own login */
  logInWith(credentials) {
    return this.#startSession("/v1/sessions", { custom: credentials });
  }

  /**
   * @param {string} path
   * @param {object} body
   * @param {string} [bearer]
   * @returns {Promise<Account>}
   */
  async #startSession(path, body, bearer) {
    const { token, ...account } = await call("POST", this.url + path, { bearer, body });
    this.token = token;
    return account;
  }

  /** @returns {Promise<Account>} the one that is logged in */
  account() {
    return call("GET", `${this.url}/v1/accounts/me`, { bearer: this.token });
  }

  async logOut() {
    await call("DELETE", `${this.url}/v1/sessions/current`, { bearer: this.token });
    this.token = "";
  }

  /**
   * Removes the account and its characters in every realm, for good.
   * @param {string} [password] if the account has one
   */
  async deleteAccount(password = "") {
    await call("DELETE", `${this.url}/v1/accounts/me`, { bearer: this.token, body: { password } });
    this.token = "";
  }

  /**
   * Also ends the account's other sessions.
   * @param {string} oldPassword
   * @param {string} password
   */
  async changePassword(oldPassword, password) {
    const body = { old_password: oldPassword, password };
    await call("PUT", `${this.url}/v1/accounts/me/password`, { bearer: this.token, body });
  }

  /** @returns {Promise<Realm[]>} those that are online */
  async realms() {
    return (await call("GET", `${this.url}/v1/realms`)).realms;
  }

  /**
   * The realm's URL, and a bearer token for its routes. Ask again for each
   * request: it is renewed as needed.
   * @param {{timeout?: number}} [options] how many milliseconds to wait for the gateway
   * @returns {Promise<{url: string, pass: string}>}
   */
  async pass({ timeout } = {}) {
    const { url, pass } = await this.homePass(timeout);
    return { url: nodesOf(url).url, pass };
  }

  /**
   * For the SDK's own use: `pass`, with a URL that stays the same whichever node is in use.
   * @param {number} [timeout]
   */
  async homePass(timeout) {
    const { token } = this;
    if (!token) throw new Problem({ status: 401, code: "logged_out", detail: "log in first" });
    this.realm ||= (await this.realms())[0]?.name ?? "";
    const { realm } = this;
    if (!realm) throw new Problem({ status: 503, code: "realm_offline", detail: "no realm is online" });

    let held = this.#pass?.token === token && this.#pass.realm === realm ? this.#pass : null;
    const now = Date.now();
    if (!held || now >= held.renew) {
      try {
        const route = `${this.url}/v1/realms/${encodeURIComponent(realm)}/pass`;
        const fresh = await call("POST", route, { bearer: token, timeout });
        const life = fresh.expires_in * 1000;
        nodesOf(this.url).learn(fresh.nodes);
        const url = fresh.nodes ? this.url : fresh.url;
        held = this.#pass = { token, realm, url, pass: fresh.pass, renew: now + life / 2, expires: now + life };
      } catch (error) {
        // While the gateway is down, the old pass serves for as long as it lasts.
        if (!held || Date.now() >= held.expires || (error instanceof Problem && error.status < 500)) throw error;
        held.renew = Math.min(Date.now() + RENEW_AGAIN_MS, held.expires);
      }
    }
    return { url: held.url, pass: held.pass };
  }

  /**
   * Calls a route of the realm with a valid pass, a game's own among them.
   * @param {string} method
   * @param {string} path
   * @param {unknown} [body] sent as JSON
   * @param {{timeout?: number}} [options] how many milliseconds to wait for each answer; a minute by default
   * @returns {Promise<any>}
   */
  async callRealm(method, path, body, { timeout } = {}) {
    for (let retried = false; ; retried = true) {
      const { url, pass } = await this.homePass(timeout);
      const nodes = nodesOf(url);
      try {
        return await call(method, url + path, { bearer: pass, body, timeout });
      } catch (error) {
        const stale = error instanceof Problem && error.code === "bad_pass";
        // The realm may have a new key or a new address: ask the gateway.
        if (this.#pass && (stale || !(error instanceof Problem || nodes.isCluster))) this.#pass.renew = 0;
        if (!stale || retried) throw error;
      }
    }
  }

  /** @returns {Promise<Character[]>} the account's, in the realm */
  async characters() {
    return (await this.callRealm("GET", "/v1/characters")).characters;
  }

  /**
   * @param {string} name
   * @param {unknown} [options] for the game, such as a class. If it refuses, the Problem has the code "refused" and its text.
   * @returns {Promise<Character>}
   */
  createCharacter(name, options) {
    return this.callRealm("POST", "/v1/characters", { name, options });
  }

  /** @param {number} id of a character to remove for good */
  async deleteCharacter(id) {
    await this.callRealm("DELETE", `/v1/characters/${id}`);
  }

  /**
   * Enters the character of a name, which it creates if need be, logging in as
   * a guest first if the Client is not logged in.
   * @param {string} [name] without one, the first character is taken, or a guest's is made
   * @param {SessionOptions} [options]
   */
  async play(name = "", options = {}) {
    if (!this.token) await this.guest();
    const known = (await this.characters()).find(
      (character) => !name || character.name.toLowerCase() === name.toLowerCase(),
    );
    return this.enter((known ?? (await this.createCharacter(name))).id, options);
  }

  /**
   * Puts a character into the world, taking over from wherever else it is played.
   * @param {number} id
   * @param {SessionOptions} [options]
   * @returns {Promise<Session>} once the zones around it are loaded
   */
  enter(id, options) {
    return new Promise((resolve, reject) => {
      const session = new Session(this, id, (error) => (error ? reject(error) : resolve(session)), options);
    });
  }
}
