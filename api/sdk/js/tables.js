/** @import { ByteReader } from "./bytes.js" */
/** @import { ZoneCache } from "./cache.js" */
import { hashOf, parseJSON, toHex, utf8 } from "./bytes.js";
import { DamagedError, Problem } from "./errors.js";
import { call } from "./http.js";

/**
 * Takes a table to another version. Its parts apply in this order.
 * @typedef {object} Diff
 * @property {string[]} [remove]
 * @property {{at: number, keys: string[], rows: object[]}[]} [insert]
 * @property {Record<string, Record<string, unknown>>} [set] cells by their row's new position and column; null empties one
 */

/** @typedef {{version: string, rows: ReadonlyMap<string, any>}} Held one version of a table, in the order of its file */
/** @typedef {{table: string, version: string, from: string, diff: string}} Published */

/** @type {Held} */
const NO_ROWS = { version: "", rows: new Map() };
const RETRY_MS = 2000;

/** @type {(reader: ByteReader) => Published} */
export const readPublished = (reader) => ({
  table: reader.text(),
  version: toHex(reader.counted()),
  from: toHex(reader.counted()),
  diff: reader.text(),
});

/**
 * Rows are shared between versions and with the cache, so nobody may change one.
 * @template T
 * @param {T} value
 */
function frozen(value) {
  if (typeof value === "object" && value !== null) Object.values(Object.freeze(value)).forEach(frozen);
  return value;
}

/**
 * @param {Held["rows"]} old
 * @param {Diff} diff
 */
export function applyDiff(old, { remove = [], set = {}, insert = [] }) {
  const kept = new Map(old);
  for (const key of remove) kept.delete(key);
  const rest = kept.entries();
  const rows = new Map();
  for (const run of insert) {
    while (rows.size < run.at) {
      const { value } = rest.next();
      if (!value) throw new DamagedError();
      rows.set(...value);
    }
    run.keys.forEach((key, i) => rows.set(key, frozen(run.rows[i])));
  }
  for (const [key, row] of rest) rows.set(key, row);
  const keys = [...rows.keys()];
  for (const [position, cells] of Object.entries(set)) {
    const key = keys[Number(position)];
    if (key === undefined) throw new DamagedError();
    const merged = Object.entries({ ...rows.get(key), ...cells });
    rows.set(key, frozen(Object.fromEntries(merged.filter(([, value]) => value !== null))));
  }
  return rows;
}

/**
 * A table that the game shares, which its session keeps current. It is empty while the game does not share it.
 * @template [Row=any]
 */
export class Table {
  #source;

  /**
   * @param {string} name
   * @param {{held: Held}} source
   */
  constructor(name, source) {
    this.name = name;
    this.#source = source;
  }

  /** Differs between any two versions that do. */
  get version() {
    return this.#source.held.version;
  }

  /**
   * @param {string | number} key
   * @returns {Readonly<Row> | undefined}
   */
  get(key) {
    return this.#source.held.rows.get(String(key));
  }

  /** @returns {string[]} in the order of the file */
  keys() {
    return [...this.#source.held.rows.keys()];
  }

  /** @returns {Readonly<Row>[]} in the order of the file */
  rows() {
    return [...this.#source.held.rows.values()];
  }
}

/** @typedef {{held: Held, table: Table, work: Promise<unknown>, retry?: ReturnType<typeof setTimeout>}} Followed */

/** The tables that a session has been asked for. What happens to each happens in turn. */
export class Tables {
  /** @type {Map<string, Followed>} */
  #followed = new Map();
  #cache;
  #changed;
  #realmURL = "";
  #stopped = false;

  /**
   * @param {ZoneCache} cache
   * @param {(table: Table) => void} changed
   */
  constructor(cache, changed) {
    this.#cache = cache;
    this.#changed = changed;
  }

  /** @param {string} name */
  async open(name) {
    const followed = this.#followed.get(name) ?? this.#follow(name);
    await this.#inTurn(followed, async () => {
      if (followed.held !== NO_ROWS) return;
      this.#keep(followed, await this.#fetch(name, await this.#cached(name)));
    });
    return followed.table;
  }

  /** @param {string} realmURL of a new connection, which has missed the news */
  connect(realmURL) {
    this.#realmURL = realmURL;
    for (const followed of this.#followed.values()) this.#update(followed);
  }

  /** @param {Published} news */
  hear(news) {
    const followed = this.#followed.get(news.table);
    if (followed) this.#update(followed, news);
  }

  stop() {
    this.#stopped = true;
    for (const { retry } of this.#followed.values()) clearTimeout(retry);
  }

  /** @param {string} name */
  #follow(name) {
    const followed = /** @type {Followed} */ ({ held: NO_ROWS, work: /** @type {Promise<unknown>} */ (Promise.resolve()) });
    followed.table = new Table(name, followed);
    this.#followed.set(name, followed);
    return followed;
  }

  /**
   * @param {Followed} followed
   * @param {() => Promise<void>} step
   */
  #inTurn(followed, step) {
    const done = followed.work.then(step);
    followed.work = done.catch(() => {});
    return done;
  }

  /**
   * @param {Followed} followed
   * @param {Published} [news]
   */
  #update(followed, news) {
    clearTimeout(followed.retry);
    const step = async () => {
      const { held, table } = followed;
      const next = await this.#after(table.name, held, news);
      if (next.version === held.version || this.#stopped) return;
      this.#keep(followed, next);
      this.#changed(table);
    };
    this.#inTurn(followed, step).catch(() => {
      clearTimeout(followed.retry);
      if (!this.#stopped) followed.retry = setTimeout(() => this.#update(followed), RETRY_MS);
    });
  }

  /**
   * @param {string} name
   * @param {Held} held
   * @param {Published} [news]
   * @returns {Promise<Held>}
   */
  async #after(name, held, news) {
    if (news?.version === held.version) return held;
    if (news?.diff && held.version.startsWith(news.from))
      return { version: news.version, rows: applyDiff(held.rows, JSON.parse(news.diff)) };
    try {
      return await this.#fetch(name, held);
    } catch (error) {
      if (error instanceof Problem && error.code === "no_table") return NO_ROWS;
      throw error;
    }
  }

  /**
   * @param {string} name
   * @param {Held} held
   * @returns {Promise<Held>}
   */
  async #fetch(name, held) {
    const update = await call("GET", `${this.#realmURL}/v1/tables/${encodeURIComponent(name)}?have=${held.version}`);
    return { version: update.version, rows: applyDiff(update.from ? held.rows : NO_ROWS.rows, update) };
  }

  /** @param {string} name */
  #keyOf(name) {
    return `table ${this.#realmURL} ${name}`;
  }

  /**
   * @param {string} name
   * @returns {Promise<Held>}
   */
  async #cached(name) {
    const [found] = await this.#cache.get([this.#keyOf(name)]).catch(() => []);
    if (!(found?.bytes instanceof Uint8Array) || hashOf(found.bytes) !== found.hash) return NO_ROWS;
    const { version, rows } = parseJSON(found.bytes);
    return { version, rows: new Map(frozen(rows)) };
  }

  /**
   * @param {Followed} followed
   * @param {Held} held
   */
  #keep(followed, held) {
    followed.held = held;
    const bytes = utf8(JSON.stringify({ version: held.version, rows: [...held.rows] }));
    this.#cache.put([[this.#keyOf(followed.table.name), { version: 0, hash: hashOf(bytes), bytes }]]).catch(() => {});
  }
}
