/** @import { Admin, Player } from "./admin.js" */
import { element, find } from "../client/dom.js";
import { explain } from "./admin.js";
import { linkTo, position, whole } from "./format.js";
import { List } from "./list.js";
import { moderationButtons } from "./moderation.js";
import { Poll } from "./poll.js";

/** A search looks at every entity, so it waits for a pause in the typing. */
const PAUSE_MS = 300;

/**
 * Shows the offline characters whose names hold what is typed in the search for players.
 * @param {Admin} admin
 * @returns {() => void} searches again
 */
export function findOffline(admin) {
  const search = find("#player-search", HTMLInputElement);
  /** @type {List<Player>} */
  const list = new List("#offline-list", {
    name: "offline",
    empty: "No offline character has that in its name.",
    key: (character) => JSON.stringify(character),
    row(character) {
      const link = element("a", { href: linkTo(character.map, character.id) }, character.name);
      const place = element("span", { className: "hint" }, `${character.map} · ${position(character)}`);
      return { node: element("li", {}, link, place, element("div", { className: "actions" }, moderationButtons(admin, character).ban)) };
    },
  });

  let sought = "";
  async function load() {
    const name = sought;
    if (!name) return;
    const { characters, total } = await admin.get(`/v1/admin/characters?${new URLSearchParams({ name, online: "false" })}`);
    if (name !== sought) return;
    list.show(characters);
    if (total > characters.length) list.footnote(`The first ${characters.length} of ${whole(total)}. Type more of the name.`);
  }

  const poll = new Poll(load, (error) => list.say(explain(error)));
  let pause = 0;
  search.addEventListener("input", () => {
    sought = search.value.trim();
    find("#offline").hidden = !sought;
    list.say("Searching…");
    clearTimeout(pause);
    pause = setTimeout(poll.now, PAUSE_MS);
  });
  return poll.now;
}
