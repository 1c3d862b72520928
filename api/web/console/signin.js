import { element, find } from "../client/dom.js";
import { Admin, explain, hasStatus } from "./admin.js";
import { lifetime } from "./lifetime.js";
import { parseMetrics } from "./metrics.js";

/** Servers behind one proxy share an origin, and none may be sent another's token. */
const KEY = `everacre.admin-token ${location.pathname}`;

/**
 * The token lasts as long as the tab, or as the page where storage is refused.
 * @param {(storage: Storage) => string | null | void} use
 */
function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

/** Empties the page first, since the reload waits for the server. */
export function signOut() {
  withStorage((storage) => storage.removeItem(KEY));
  lifetime.abort();
  document.title = "Everacre console";
  document.body.replaceChildren(element("main", { id: "signed-out" }, element("h1", {}, "Signed out.")));
  location.reload();
}

/**
 * Asks for the admin token until the server accepts one.
 * @returns {Promise<{admin: Admin, isRealm: boolean}>} a gateway alone is no realm
 */
export function signIn() {
  const [page, input] = [find("#sign-in"), find("#token", HTMLInputElement)];
  return new Promise((resolve) => {
    /** @param {string} token */
    async function attempt(token) {
      try {
        const admin = new Admin(token);
        const isRealm = parseMetrics(await admin.metrics()).has("everacre_players");
        withStorage((storage) => storage.setItem(KEY, token));
        page.remove();
        resolve({ admin, isRealm });
      } catch (error) {
        const textContent = hasStatus(error, 401) ? "That is not this server's admin token." : explain(error);
        Object.assign(find("#sign-in-error"), { textContent, hidden: false });
        page.hidden = false;
        input.value = token;
        input.select();
      }
    }

    page.addEventListener("submit", (event) => {
      event.preventDefault();
      attempt(input.value.trim());
    });
    const remembered = withStorage((storage) => storage.getItem(KEY));
    page.hidden = Boolean(remembered);
    if (remembered) attempt(remembered);
    else input.focus();
  });
}
