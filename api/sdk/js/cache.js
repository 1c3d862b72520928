/**
 * The canonical bytes of a zone or a layout.
 * @typedef {{version: number, hash: string, bytes: Uint8Array}} Held
 */

/**
 * Keeps zones and layouts between visits. Whatever it returns is checked against
 * its hash, and a cache that fails costs only a download.
 * @typedef {object} ZoneCache
 * @property {(keys: string[]) => Promise<(Held | undefined)[]>} get
 * @property {(entries: [string, Held][]) => Promise<void>} put
 */

// A new shape of Held needs a new version, whose upgrade empties the store.
const DATABASE = { name: "everacre", version: 1, store: "content" };

/** @returns {ZoneCache} one that lasts as long as the program */
export function memoryCache() {
  /** @type {Map<string, Held>} */
  const held = new Map();
  return {
    get: async (keys) => keys.map((key) => held.get(key)),
    put: async (entries) => entries.forEach(([key, value]) => held.set(key, value)),
  };
}

/** @returns {ZoneCache} one in IndexedDB; or in memory where that is absent or refused */
export function defaultCache() {
  /** @type {Promise<ZoneCache> | undefined} */
  let opened;
  const open = () => (opened ??= openDatabase().then(databaseCache, memoryCache));
  return {
    get: async (keys) => (await open()).get(keys),
    put: async (entries) => (await open()).put(entries),
  };
}

/** @returns {Promise<IDBDatabase>} */
function openDatabase() {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open(DATABASE.name, DATABASE.version);
    opening.onupgradeneeded = () => opening.result.createObjectStore(DATABASE.store);
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = opening.onblocked = reject;
  });
}

/**
 * @param {IDBDatabase} database
 * @returns {ZoneCache}
 */
function databaseCache(database) {
  database.onversionchange = () => database.close();
  /**
   * @param {IDBTransactionMode} mode
   * @param {(store: IDBObjectStore) => IDBRequest[]} work
   * @returns {Promise<any[]>}
   */
  const transact = (mode, work) =>
    new Promise((resolve, reject) => {
      const transaction = database.transaction(DATABASE.store, mode);
      const requests = work(transaction.objectStore(DATABASE.store));
      transaction.oncomplete = () => resolve(requests.map((request) => request.result));
      transaction.onabort = () => reject(transaction.error);
    });
  return {
    get: (keys) => transact("readonly", (store) => keys.map((key) => store.get(key))),
    put: async (entries) =>
      void (await transact("readwrite", (store) => entries.map(([key, held]) => store.put(held, key)))),
  };
}
