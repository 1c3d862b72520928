/** @import { Held } from "./cache.js" */
/** @import { Client } from "./client.js" */
/** @import { Lack, Place, Played } from "./played.js" */
import { hashOf, utf8 } from "./bytes.js";
import { applyChanges, bytesOf, changesIn, digestOf, editsOf, keyOf, NO_EDITS } from "./edits.js";
import { DamagedError } from "./errors.js";
import { nameOf } from "./played.js";

/** The most zones that the server takes in one request. */
const BATCH = 128;
/** How long live edits wait to be cached. A page that closes sooner costs its next visit a small diff. */
const SAVE_MS = 1000;
/** A cache cannot forget, and instances are made without end. So those of one map share this many places in it. */
const INSTANCE_SLOTS = 64;

/** @typedef {{lack: Lack, cached?: Held}} Search */

/** Finds the edits that one connection lacks, in the cache or else at the server, and caches those that it hears. */
export class EditSource {
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  /** @type {Promise<void>} */
  #saved = Promise.resolve();
  #client;
  #realmURL;
  #played;
  #onSupplied;

  /**
   * @param {Client} client
   * @param {string} realmURL
   * @param {Played} played
   * @param {() => void} onSupplied
   */
  constructor(client, realmURL, played, onSupplied) {
    this.#onSupplied = onSupplied;
    this.#client = client;
    this.#realmURL = realmURL;
    this.#played = played;
  }

  saveSoon() {
    if (this.#played.unsaved.size > 0) this.#timer ??= setTimeout(() => this.save(), SAVE_MS);
  }

  save() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const { unsaved } = this.#played;
    /** @type {[string, Held][]} */
    const entries = Array.from(unsaved.values(), ({ place, zone }) => {
      const bytes = bytesOf(zone.edits);
      return [this.#cacheKey(place, zone), { version: zone.version, hash: hashOf(bytes), bytes }];
    });
    unsaved.clear();
    if (entries.length > 0) this.#saved = this.#client.cache.put(entries).catch(() => {});
    return this.#saved;
  }

  /** @param {number} timeout how many milliseconds to wait for each answer */
  async supply(timeout) {
    const { place, lacks } = this.#played;
    if (lacks.length === 0) return;
    await this.save();
    const copies = await this.#client.cache.get(lacks.map((lack) => this.#cacheKey(place, lack))).catch(() => []);
    /** @type {Search[]} */
    const searches = [];
    lacks.forEach((lack, i) => {
      const copy = copies[i];
      const cached = copy?.bytes instanceof Uint8Array && hashOf(copy.bytes) === copy.hash ? copy : undefined;
      if (cached?.hash.startsWith(lack.digest)) this.#played.supply(lack, editsOf(cached.bytes));
      else searches.push({ lack, cached });
    });
    for (let at = 0; at < searches.length; at += BATCH) {
      const wrong = await this.#fetch(place, searches.slice(at, at + BATCH), timeout);
      if (wrong.length > 0 && (await this.#fetch(place, wrong, timeout)).length > 0)
        throw new DamagedError(`the edits of ${nameOf(place)} do not match their digest`);
    }
    this.save();
    this.#onSupplied();
  }

  /**
   * @param {Place} place
   * @param {Search[]} searches
   * @param {number} timeout
   * @returns {Promise<Search[]>} those whose result was wrong, without what was cached
   */
  async #fetch(place, searches, timeout) {
    const zones = searches.map(({ lack: { x, y }, cached }) => ({ x, y, version: cached?.version }));
    const reply = await this.#client.callRealm("POST", "/v1/edits", { map: nameOf(place), zones }, { timeout });
    /** @type {Search[]} */
    const wrong = [];
    searches.forEach(({ lack, cached }, i) => {
      const { kind, digest, data } = reply.zones[i];
      const edits = applyChanges(kind === "diff" && cached ? editsOf(cached.bytes) : NO_EDITS, changesIn(data));
      if (digestOf(edits) === digest) this.#played.supply(lack, edits);
      else wrong.push({ lack });
    });
    return wrong;
  }

  /**
   * @param {Place} place
   * @param {{x: number, y: number}} zone
   */
  #cacheKey({ map, instance }, zone) {
    const slot = instance ? parseInt(hashOf(utf8(instance)).slice(0, 2), 16) % INSTANCE_SLOTS : "";
    return `${this.#realmURL} edits${slot}:${keyOf(zone)} ${map}`;
  }
}
