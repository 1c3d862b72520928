/** @import { Admin } from "./admin.js" */
/** @import { Picture } from "./picture.js" */
import { counted, element, find } from "../client/dom.js";
import { explain } from "./admin.js";
import { confirmThen, toast } from "./dialog.js";
import { bytes, when } from "./format.js";
import { List } from "./list.js";
import { Poll } from "./poll.js";

/**
 * @typedef {object} Revision
 * @property {number} revision
 * @property {string} time
 * @property {number} [rollback_of]
 * @property {string} [renamed_from]
 * @property {number} zones
 * @property {number} tiles
 * @property {number} solids
 * @property {number} entities
 * @property {boolean} layout
 * @property {number} diff_bytes
 */

/** A rollback can begin or end with no new revision, and then no event tells of it. */
const REFRESH_MS = 3000;

/** @param {Revision} revision */
function describe({ revision, rollback_of: restored, renamed_from: oldName, zones, tiles, solids, entities, layout }) {
  if (revision === 1) return `First published, with ${counted(zones, "zone")}`;
  const counts = Object.entries({ tile: tiles, "collision cell": solids, object: entities }).filter(([, count]) => count > 0);
  const cells = counts.map(([noun, count]) => counted(count, noun)).join(", ");
  const parts = [
    oldName && `Renamed from ${oldName}`,
    restored && `Back to revision ${restored}`,
    zones && `${cells || "Changes"} in ${counted(zones, "zone")}`,
    layout && "Layout",
  ];
  return parts.filter(Boolean).join(" · ");
}

/** A map's revisions. The chosen one's changes are highlighted in the picture. */
export class History {
  #map = "";
  #newest = 0;
  #chosen = 0;
  #withdrawn = false;
  #admin;
  #picture;
  #poll;
  /** @type {List<Revision>} */
  #list = new List("#revisions", {
    name: "revision",
    empty: "",
    key: ({ revision, time }) => `${revision} ${time} ${this.#map}`,
    row: (revision) => this.#row(revision),
  });

  /**
   * @param {Admin} admin
   * @param {Picture} picture
   */
  constructor(admin, picture) {
    this.#admin = admin;
    this.#picture = picture;
    this.#poll = new Poll(
      () => this.#load(),
      (error) => this.#list.say(explain(error)),
    );
    this.refresh = this.#poll.now;
  }

  /** @param {string} map */
  open(map) {
    this.#map = map;
    this.#newest = this.#chosen = 0;
    find("#pinned").hidden = true;
    this.#list.say("Loading…");
    this.refresh();
  }

  clearChoice() {
    if (this.#chosen) this.#choose(0, false);
  }

  async #load() {
    const map = this.#map;
    if (!map || find("#page-maps").hidden) return;
    const [history] = (await this.#admin.get(`/v1/admin/history?${new URLSearchParams({ map })}`)).maps;
    if (map !== this.#map) return;
    const isNews = this.#newest > 0 && history.revision !== this.#newest;
    this.#newest = history.revision;
    this.#withdrawn = Boolean(history.withdrawn);
    find("#pinned").hidden = !history.pinned || this.#withdrawn;
    this.#list.show(history.revisions);
    if (isNews && !find("#history").hidden) this.#choose(this.#newest, false);
    return REFRESH_MS;
  }

  /**
   * @param {number} revision or 0 for none
   * @param {boolean} goThere
   */
  async #choose(revision, goThere) {
    const map = this.#map;
    this.#chosen = revision;
    if (this.#newest) this.#list.show();
    this.#picture.highlight([], false);
    if (!revision) return;
    try {
      const { cells } = await this.#admin.get(`/v1/admin/maps/${encodeURIComponent(map)}/revisions/${revision}`);
      if (map === this.#map && revision === this.#chosen) this.#picture.highlight(cells, goThere);
    } catch (error) {
      toast(explain(error));
    }
  }

  /** @param {Revision} summary */
  #row(summary) {
    const { revision } = summary;
    const choice = element(
      "button",
      { type: "button", className: "choice", onclick: () => this.#choose(revision === this.#chosen ? 0 : revision, true) },
      element("strong", {}, `Revision ${revision}`),
      element("small", {}, describe(summary)),
      element("small", {}, when(summary.time), revision > 1 ? ` · diff ${bytes(summary.diff_bytes)}` : ""),
    );
    const live = element("span", { className: "badge live" }, "live");
    const rollback = element("button", { type: "button", onclick: () => this.#askRollback(revision) }, "Roll back");
    return {
      node: element("li", {}, choice, live, rollback),
      update: () => {
        choice.ariaCurrent = String(revision === this.#chosen);
        live.hidden = this.#withdrawn || revision !== this.#newest;
        rollback.hidden = this.#withdrawn || revision === this.#newest;
      },
    };
  }

  /** @param {number} revision */
  #askRollback(revision) {
    const map = this.#map;
    const effect = "Players see it at once, as a new revision. The map's file is left alone, and is published again when it next changes.";
    confirmThen({ verb: "Roll back", subject: `${map} to revision ${revision}`, effect }, async () => {
      await this.#admin.text("POST", `/v1/admin/maps/${encodeURIComponent(map)}/rollback`, { revision });
      this.refresh();
      return `${map} is as it was in revision ${revision}.`;
    });
  }
}
