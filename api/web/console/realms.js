/** @import { Admin } from "./admin.js" */
import { counted, element, find } from "../client/dom.js";
import { Poll } from "./poll.js";

const REFRESH_MS = 10_000;

/**
 * At a gateway alone, points to each realm's console.
 * @param {Admin} admin
 */
export function showRealms(admin) {
  find("#gateway").hidden = false;
  for (const part of document.querySelectorAll(".realm")) part.toggleAttribute("hidden", true);
  new Poll(async () => {
    /** @type {{realms: {name: string, url: string, players: number}[]}} */
    const { realms } = await admin.get("/v1/realms");
    const rows = realms.map(({ name, url, players }) => {
      // A realm chooses its own URL.
      const link = element("a", /^https?:\/\//.test(url) ? { href: `${url}/console` } : {}, name);
      return element("li", {}, link, element("span", { className: "hint" }, counted(players, "player")));
    });
    find("#realm-list").replaceChildren(...rows);
    return REFRESH_MS;
  }).now();
}
