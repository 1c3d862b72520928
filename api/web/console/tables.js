/** @import { Admin } from "./admin.js" */
import { counted, element, find } from "../client/dom.js";
import { explain } from "./admin.js";
import { confirmThen } from "./dialog.js";
import { when } from "./format.js";
import { List } from "./list.js";
import { Poll } from "./poll.js";

/** @typedef {{revision: number, time: string, rollback_of?: number, rows: number, added: number, changed: number, removed: number}} Revision */
/** @typedef {{name: string, revision: number, shared?: boolean, withdrawn?: boolean, pinned?: boolean, revisions: Revision[]}} Table */

const REFRESH_MS = 2000;

/** @param {Revision} revision */
function describe({ revision, rollback_of: restored, rows, added, changed, removed }) {
  if (revision === 1) return `First published, with ${counted(rows, "row")}`;
  const counts = Object.entries({ changed, added, removed }).filter(([, count]) => count > 0);
  const changes = counts.map(([verb, count]) => `${counted(count, "row")} ${verb}`).join(", ") || "Rows in another order";
  return restored ? `Back to revision ${restored} · ${changes}` : changes;
}

/** @param {Table} table */
function standingOf({ shared, withdrawn, pinned, revisions }) {
  if (withdrawn) return "Withdrawn";
  const parts = [counted(revisions[0].rows, "row"), shared ? "shared with players" : "the server's own"];
  return [...parts, ...(pinned ? ["rolled back until its file changes"] : [])].join(" · ");
}

/**
 * Shows the tables and their revisions, while their page is open.
 * @param {Admin} admin
 * @returns {() => void} refreshes them
 */
export function showTables(admin) {
  /** @type {Set<string>} */
  const opened = new Set();

  /** @type {(name: string, revision: number) => void} */
  function askRollback(name, revision) {
    const effect = "The game has it at once, as a new revision. The table's file is left alone, and is published again when it next changes.";
    confirmThen({ verb: "Roll back", subject: `${name} to revision ${revision}`, effect }, async () => {
      await admin.text("POST", `/v1/admin/tables/${encodeURIComponent(name)}/rollback`, { revision });
      poll.now();
      return `${name} is as it was in revision ${revision}.`;
    });
  }

  /** @type {(table: Table, summary: Revision) => HTMLElement} */
  function revisionRow(table, summary) {
    const { revision, time } = summary;
    const action =
      revision === table.revision
        ? element("span", { className: "badge live" }, "live")
        : element("button", { type: "button", onclick: () => askRollback(table.name, revision) }, "Roll back");
    return element(
      "li",
      {},
      element("div", { className: "who" }, element("strong", {}, `Revision ${revision}`), element("small", {}, when(time))),
      element("span", { className: "hint" }, describe(summary)),
      element("div", { className: "actions" }, table.withdrawn ? "" : action),
    );
  }

  /** @type {List<Table>} */
  const list = new List("#table-list", {
    name: "table",
    empty: "world.yaml lists no tables.",
    key: ({ revisions, ...table }) => JSON.stringify([table, revisions[0].time]),
    row(table) {
      const details = element(
        "details",
        { open: opened.has(table.name) },
        element("summary", {}, element("strong", {}, element("bdi", {}, table.name)), element("small", {}, standingOf(table))),
        element("ol", { className: "records" }, ...table.revisions.map((revision) => revisionRow(table, revision))),
      );
      details.addEventListener("toggle", () => (details.open ? opened.add(table.name) : opened.delete(table.name)));
      return { node: element("li", { className: "panel" }, details) };
    },
  });

  async function load() {
    if (find("#page-game").hidden) return;
    list.show((await admin.get("/v1/admin/tables")).tables);
    return REFRESH_MS;
  }

  const poll = new Poll(load, (error) => list.say(explain(error)));
  return poll.now;
}
