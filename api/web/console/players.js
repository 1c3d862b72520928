/** @import { Admin, Player } from "./admin.js" */
import { element, find, setText } from "../client/dom.js";
import { explain } from "./admin.js";
import { linkTo, position } from "./format.js";
import { fold, List } from "./list.js";
import { MODERATED, moderationButtons } from "./moderation.js";
import { findOffline } from "./offline.js";
import { Poll } from "./poll.js";

const MAX_FOLLOWED = 10;

/** Listing players takes time from the tick, so a longer list is asked for less often. */
const refreshAfter = (/** @type {number} */ players) => 1000 + players / 2;

/**
 * The ids of those whose names hold what is sought. When they change, so do the offline ones.
 * A search that matches a crowd is not followed, since it would be repeated without end.
 * @param {Player[]} players
 */
function matching(players) {
  const sought = fold(find("#player-search", HTMLInputElement).value.trim());
  if (!sought || find("#page-players").hidden) return "";
  const found = players.filter(({ name }) => fold(name).includes(sought));
  return found.length > MAX_FOLLOWED ? "" : String(found.map(({ id }) => id));
}

/**
 * Keeps the list of who is online.
 * @param {Admin} admin
 * @param {(players: Player[]) => void} changed
 */
export function watchPlayers(admin, changed) {
  /** @type {List<Player>} */
  const list = new List("#player-list", {
    name: "player",
    empty: "Nobody is online.",
    key: ({ id }) => id,
    words: ({ id, name, map, account }) => `${name}\n${map}\n${id}\n${account}`,
    row(player) {
      const link = element("a", {}, player.name);
      const place = element("span", { className: "hint" });
      const { kick, ban } = moderationButtons(admin, player);
      return {
        node: element("li", {}, link, place, element("div", { className: "actions" }, kick, ban)),
        update(now) {
          link.href = linkTo(now.map, now.id);
          setText(place, `${now.map} · ${position(now)}`);
        },
      };
    },
  });
  const refreshOffline = findOffline(admin);
  /** @type {Player[]} */
  let before = [];
  const poll = new Poll(
    async () => {
      const { players } = await admin.get("/v1/admin/players");
      list.show(players);
      changed(players);
      if (matching(players) !== matching(before)) refreshOffline();
      before = players;
      return refreshAfter(players.length);
    },
    (error) => list.say(explain(error)),
  );
  document.addEventListener(MODERATED, poll.now);
  poll.now();
}
