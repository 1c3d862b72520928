/** @import { Admin, Player } from "./admin.js" */
import { element, setText } from "../client/dom.js";
import { explain } from "./admin.js";
import { linkTo, position } from "./format.js";
import { List } from "./list.js";
import { MODERATED, moderationButtons } from "./moderation.js";
import { Poll } from "./poll.js";

/** Listing players takes time from the tick, so a longer list is asked for less often. */
const refreshAfter = (/** @type {number} */ players) => 1000 + players / 2;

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
  const poll = new Poll(
    async () => {
      const { players } = await admin.get("/v1/admin/players");
      list.show(players);
      changed(players);
      return refreshAfter(players.length);
    },
    (error) => list.say(explain(error)),
  );
  document.addEventListener(MODERATED, poll.now);
  poll.now();
}
