// What the page remembers of a player. Each tab has a player of its own, so that
// two tabs can meet; the browser keeps the last one for the next visit.

/** @typedef {{token?: string, name?: string, guest?: boolean, realm?: string, character?: number}} Memory */

const KEY = "everacre.player";

/** @param {"sessionStorage" | "localStorage"} storage which a browser may refuse */
function memoryIn(storage) {
  return {
    /** @returns {Memory} */
    read() {
      try {
        return JSON.parse(window[storage].getItem(KEY) ?? "{}") ?? {};
      } catch {
        return {};
      }
    },
    /** @param {Memory} memory */
    write(memory) {
      try {
        window[storage].setItem(KEY, JSON.stringify(memory));
      } catch {
        // The player is then forgotten when the page closes.
      }
    },
  };
}

export const tabMemory = memoryIn("sessionStorage");
export const browserMemory = memoryIn("localStorage");
