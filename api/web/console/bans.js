/** @import { Admin } from "./admin.js" */
import { element, find } from "../client/dom.js";
import { explain, hasCode } from "./admin.js";
import { confirmThen } from "./dialog.js";
import { when } from "./format.js";
import { List } from "./list.js";
import { MODERATED } from "./moderation.js";
import { Poll } from "./poll.js";

/**
 * @typedef {object} Banned
 * @property {string} id
 * @property {string} [name]
 * @property {string[]} [characters] which only a server that is a realm too knows
 * @property {{reason?: string, until?: string, character?: string}} ban
 */

/** A longer list is asked for less often. */
const refreshAfter = (/** @type {number} */ bans) => 2000 + 5 * bans;

/** @type {(account: Banned) => string[]} the one who was banned first */
const charactersOf = ({ ban, characters = [] }) => [...new Set(ban.character ? [ban.character, ...characters] : characters)];

/** @type {(account: Banned) => string} */
const nameOf = ({ id, name }) => name || `guest account ${id}`;

/**
 * Shows the banned accounts, while their page is open.
 * @param {Admin} admin
 * @returns {() => void} refreshes them
 */
export function showBans(admin) {
  /** @type {List<Banned>} */
  const list = new List("#ban-list", {
    name: "ban",
    empty: "Nobody is banned.",
    key: (account) => JSON.stringify(account),
    words: (account) => [...charactersOf(account), nameOf(account), account.id, account.ban.reason].join("\n"),
    row(account) {
      const { id, ban } = account;
      const characters = charactersOf(account);
      const subject = characters[0] ?? nameOf(account);
      const lift = () =>
        confirmThen({ verb: "Let in", subject, effect: "The account may play again at once." }, async () => {
          await admin.text("DELETE", `/v1/admin/accounts/${encodeURIComponent(id)}/ban`);
          poll.now();
          return `Lifted the ban on ${subject}.`;
        });
      const names = (characters.length > 0 ? characters : [subject]).flatMap((name) => [", ", element("bdi", {}, name)]).slice(1);
      const owner = characters.length > 0 ? element("small", {}, account.name ? `account ${account.name}` : nameOf(account)) : "";
      const term = ban.until ? `Until ${when(ban.until)}` : "For ever";
      return {
        node: element(
          "li",
          {},
          element("div", { className: "who" }, element("strong", {}, ...names), owner),
          element("span", { className: "hint" }, ban.reason ? `${term} · ${ban.reason}` : term),
          element("div", { className: "actions" }, element("button", { type: "button", onclick: lift }, "Lift ban")),
        ),
      };
    },
  });

  async function load() {
    if (find("#page-players").hidden) return;
    const banned = [];
    let after = "";
    do {
      const page = await admin.get(`/v1/admin/accounts?${new URLSearchParams({ banned: "true", after })}`);
      banned.push(...page.accounts);
      after = page.next;
    } while (after);
    list.show(banned);
    return refreshAfter(banned.length);
  }

  /** @param {unknown} error */
  async function unlessElsewhere(error) {
    if (!hasCode(error, "not_gateway")) throw error;
    const { gateway } = await admin.get("/v1/admin/realm");
    const link = element("a", { href: `${gateway}/console` }, "the gateway's console");
    find("#ban-search").hidden = true;
    list.say("This realm's gateway keeps the bans. See and lift them in ", link, ".");
  }

  const poll = new Poll(
    () => load().catch(unlessElsewhere),
    (error) => list.say(explain(error)),
  );
  document.addEventListener(MODERATED, poll.now);
  return poll.now;
}
