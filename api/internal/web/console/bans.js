/** @import { Admin } from "./admin.js" */
import { element } from "../client/dom.js";
import { explain, hasStatus } from "./admin.js";
import { confirmThen } from "./dialog.js";
import { when } from "./format.js";
import { List } from "./list.js";
import { MODERATED } from "./moderation.js";
import { Poll } from "./poll.js";

/** @typedef {{id: string, name?: string, ban: {reason?: string, until?: string}}} Banned */

/**
 * Shows the banned accounts.
 * @param {Admin} admin
 * @returns {() => void} refreshes them; finding them reads every account, so no timer does
 */
export function showBans(admin) {
  /** @type {List<Banned>} */
  const list = new List("#ban-list", {
    name: "ban",
    empty: "Nobody is banned.",
    key: (account) => JSON.stringify(account),
    words: ({ id, name = "", ban }) => `${name}\n${id}\n${ban.reason ?? ""}`,
    row({ id, name, ban }) {
      const subject = name || `guest account ${id}`;
      const lift = () =>
        confirmThen({ verb: "Let in", subject, effect: "The account may play again at once." }, async () => {
          await admin.text("DELETE", `/v1/admin/accounts/${encodeURIComponent(id)}/ban`);
          poll.now();
          return `Lifted the ban on ${subject}.`;
        });
      const term = ban.until ? `Until ${when(ban.until)}` : "For ever";
      return {
        node: element(
          "li",
          {},
          element("strong", {}, subject),
          element("span", { className: "hint" }, ban.reason ? `${term} · ${ban.reason}` : term),
          element("div", { className: "actions" }, element("button", { type: "button", onclick: lift }, "Lift ban")),
        ),
      };
    },
  });

  async function load() {
    const banned = [];
    let after = "";
    do {
      const page = await admin.get(`/v1/admin/accounts?${new URLSearchParams({ banned: "true", after })}`);
      banned.push(...page.accounts);
      after = page.next;
    } while (after);
    list.show(banned);
  }

  /** @param {unknown} error */
  function unlessElsewhere(error) {
    if (!hasStatus(error, 404)) throw error;
    list.say("This realm's gateway keeps the bans. See and lift them in the gateway's console.");
  }

  const poll = new Poll(
    () => load().catch(unlessElsewhere),
    (error) => list.say(explain(error)),
  );
  document.addEventListener(MODERATED, poll.now);
  return poll.now;
}
