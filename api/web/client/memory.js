// What the page remembers of players. Each tab has a player of its own, so that two
// tabs can meet. For the next visit the browser keeps the last account, and every
// guest, since a guest's token is its only key. Each has a storage key of its own,
// so that two tabs which write at once cannot undo each other.

/**
 * @typedef {object} Player
 * @property {string} token
 * @property {string} [name] an account's, or that of a guest's character
 * @property {boolean} [guest]
 * @property {string} [realm]
 * @property {number} [character] the one last played
 * @property {number} [seen] when it was last used
 * @property {boolean} [playing] whether it was in the world then
 * @property {boolean} [refused] the server did not know it, which may pass: it may have been running another world
 */

/** A tab's key. In the browser's storage, the first release kept its one player there. */
const KEY = "everacre.player";
/** Servers may share an origin, under different paths. */
const PREFIX = `${KEY} ${new URL(".", location.href).pathname} `;

/** A tab in the world says so this often. One that crashed falls silent, and a hidden one may take a minute. */
const HEARTBEAT_MS = 20_000;
const SILENT_MS = 90_000;

/**
 * A browser may refuse its storage. The player is then forgotten when the page closes.
 * @template T
 * @param {() => T} use
 */
function ifAllowed(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/** @type {(storage: "sessionStorage" | "localStorage", key: string) => Player | undefined} */
function read(storage, key) {
  const player = ifAllowed(() => JSON.parse(window[storage].getItem(key) ?? "null"));
  return typeof player?.token === "string" && player.token !== "" ? player : undefined;
}

export const tabMemory = {
  read: () => read("sessionStorage", KEY),
  /** @param {Player} player with a character only while that is in the world */
  write: (player) => ifAllowed(() => sessionStorage.setItem(KEY, JSON.stringify(player))),
  clear: () => ifAllowed(() => sessionStorage.removeItem(KEY)),
};

export const browserMemory = {
  /** @returns {Player[]} the one to continue with first */
  all() {
    const keys = ifAllowed(() => Object.keys(localStorage).filter((key) => key.startsWith(PREFIX))) ?? [];
    const players = [KEY, ...keys].flatMap((key) => read("localStorage", key) ?? []);
    return [...new Map(players.map((player) => [player.token, player])).values()].sort(
      (a, b) => Number(a.refused ?? false) - Number(b.refused ?? false) || (b.seen ?? 0) - (a.seen ?? 0),
    );
  },

  /** @param {string} token */
  find: (token) => browserMemory.all().find((player) => player.token === token),

  /** @param {Player} player whose absent fields stay as they were */
  keep(player) {
    const kept = { ...browserMemory.find(player.token), ...player, seen: Date.now() };
    ifAllowed(() => localStorage.setItem(PREFIX + player.token, JSON.stringify(kept)));
  },

  /** @param {string} token */
  forget(token) {
    ifAllowed(() => localStorage.removeItem(PREFIX + token));
    if (read("localStorage", KEY)?.token === token) localStorage.removeItem(KEY);
  },
};

/** @type {(player: Player) => boolean} */
export const isInAnotherTab = ({ playing = false, seen = 0 }) => playing && Date.now() - seen < SILENT_MS;

/**
 * Lets other tabs know that a player is in the world in this one.
 * @param {string} token
 * @returns {() => void} call it when the player has left
 */
export function markPlaying(token) {
  /** @param {boolean} playing */
  const mark = (playing) => browserMemory.find(token) && browserMemory.keep({ token, playing });
  const timer = setInterval(() => mark(true), HEARTBEAT_MS);
  const onHide = () => mark(false);
  addEventListener("pagehide", onHide);
  mark(true);
  return () => {
    clearInterval(timer);
    removeEventListener("pagehide", onHide);
    mark(false);
  };
}
