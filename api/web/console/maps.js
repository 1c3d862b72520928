/** @import { Admin, Figure, Player } from "./admin.js" */
import { counted, element, find, setText } from "../client/dom.js";
import { explain } from "./admin.js";
import { toast } from "./dialog.js";
import { linkTo, position, titleOf, whole } from "./format.js";
import { History } from "./history.js";
import { Inspector } from "./inspector.js";
import { List } from "./list.js";
import { Picture } from "./picture.js";
import { Poll } from "./poll.js";

/** @typedef {{name: string, title?: string, revision?: number}} Entry a map, or an instance, which has no revision */

/** @typedef {{map: string, width?: number, height?: number}} Copy what an instance copies, and any size of its own */

/** No map's name starts so. */
const isInstance = (/** @type {string} */ name) => name.startsWith("_");

/**
 * Listing entities takes time from the tick, so a long or slow list is asked for less often.
 * @type {(entities: number, tookMs: number) => number}
 */
const refreshAfter = (entities, tookMs) => Math.min(10_000, Math.max(500 + entities / 4, 20 * tookMs));

/** The list of maps, and one of them with its history and its entities. */
export class MapsPage {
  #name = "";
  /** The builders' map that is shown. For an instance, it is "" until the server has named it. */
  #source = "";
  /** @type {Entry[] | null} */
  #published = null;
  /** @type {Map<string, number> | null} how many players each map has */
  #players = null;
  #picture;
  #history;
  #inspector;
  #mapPoll;
  #entityPoll;

  /** @type {List<Entry>} */
  #maps = new List("#map-list", {
    name: "map",
    empty: "No map is published.",
    key: ({ name }) => name,
    words: ({ name, title = "" }) => `${name}\n${title}`,
    row: ({ name }) => {
      const [about, badge] = [element("small", {}), element("span", { className: "badge", title: "Players" })];
      const link = element("a", { href: linkTo(name), className: "choice" }, element("strong", {}, name), badge, about);
      return {
        node: element("li", {}, link),
        update: ({ title, revision }) => {
          const players = this.#players?.get(name) ?? 0;
          link.ariaCurrent = String(name === this.#name);
          badge.hidden = players === 0;
          setText(badge, whole(players));
          setText(about, [title, revision ? `revision ${revision}` : "instance"].filter(Boolean).join("\n"));
        },
      };
    },
  });

  /** @type {List<Figure>} */
  #entities = new List("#entity-list", {
    name: "entity",
    empty: "Nothing lives on this map.",
    key: ({ id }) => id,
    words: ({ id, kind = "", name = "" }) => `${name}\n${kind}\n${id}`,
    row: (entity) => {
      const about = element("small", {});
      const onclick = () => this.#inspect(entity.id);
      const button = element("button", { type: "button", className: "choice", onclick }, element("strong", {}, titleOf(entity)), about);
      return {
        node: element("li", {}, button),
        update: (now) => {
          button.ariaCurrent = String(now.id === this.#inspector.id);
          setText(about, `${now.kind || "entity"} ${now.id} · ${position(now)}`);
        },
      };
    },
  });

  /** @param {Admin} admin */
  constructor(admin) {
    this.#picture = new Picture(admin, (id) => this.#inspect(id));
    this.#history = new History(admin, this.#picture);
    this.#inspector = new Inspector(admin, () => this.#inspect(0));
    this.#mapPoll = new Poll(async () => {
      this.#published = (await admin.get("/v1/maps")).maps;
      this.#listMaps();
    });
    this.#entityPoll = new Poll(
      () => this.#loadEntities(admin),
      (error) => this.#entities.say(explain(error)),
    );
    this.#mapPoll.now();

    find("#show-history").addEventListener("click", () => this.#showPanel("history"));
    find("#show-entities").addEventListener("click", () => this.#showPanel("entities"));
    find("#show-edits").addEventListener("click", () => this.#showPanel("edits"));
    find("#entity-form").addEventListener("submit", (event) => {
      event.preventDefault();
      this.#lookUp(admin, find("#entity-search", HTMLInputElement).value.trim()).catch((error) => toast(explain(error)));
    });
  }

  /**
   * @param {string} [name] without one, the map stays
   * @param {number} [entity] to inspect
   */
  open(name, entity) {
    if (name && name !== this.#name) {
      this.#name = name;
      this.#source = "";
      if (!isInstance(name)) this.#show({ map: name });
      this.#entities.say("Loading…");
      setText(find("#map-title strong"), name);
      setText(find("#map-title span"), "");
      this.#inspect(0);
      this.#maps.show();
    }
    if (entity) {
      this.#inspect(entity);
      this.#picture.fit();
    }
    this.#picture.resume();
    this.#history.refresh();
    this.#entityPoll.now();
  }

  /** @param {Copy} copy */
  #show({ map, width = 0, height = 0 }) {
    this.#source = map;
    this.#picture.open(map, { name: isInstance(this.#name) ? this.#name : "", width, height });
    this.#history.open(map);
  }

  /** @param {string} [name] of the map that has changed; without one, any may have */
  revised(name) {
    this.#mapPoll.now();
    if (name !== undefined && name !== this.#source) return;
    this.#picture.refresh();
    this.#history.refresh();
  }

  /** @param {Player[]} players */
  count(players) {
    this.#players = new Map();
    for (const { map } of players) this.#players.set(map, (this.#players.get(map) ?? 0) + 1);
    this.#listMaps();
  }

  #listMaps() {
    const [published, players] = [this.#published, this.#players];
    if (!published || !players) return;
    const instances = [...players.keys()].filter(isInstance).sort();
    this.#maps.show([...published, ...instances.map((name) => ({ name }))]);
    if (this.#name || published.length === 0) return;
    const busiest = published.reduce((a, b) => ((players.get(b.name) ?? 0) > (players.get(a.name) ?? 0) ? b : a));
    this.open(busiest.name);
  }

  /** @param {Admin} admin */
  async #loadEntities(admin) {
    const map = this.#name;
    if (!map || find("#page-maps").hidden) return;
    const began = performance.now();
    /** @type {{entities: Figure[], total: number, instance?: Copy}} */
    const { entities, total, instance } = await admin.get(`/v1/admin/entities?${new URLSearchParams({ map })}`);
    if (map !== this.#name) return;
    if (instance && instance.map !== this.#source) this.#show(instance);
    const wait = refreshAfter(entities.length, performance.now() - began);
    this.#picture.setEntities(entities, wait);
    this.#entities.show(entities);
    const players = entities.filter(({ kind }) => kind === "player").length;
    const all = counted(players, "player") + (entities.length > players ? ` · ${counted(entities.length - players, "other")}` : "");
    setText(find("#map-title span"), total > entities.length ? `${whole(entities.length)} of ${whole(total)} entities` : all);
    return wait;
  }

  /**
   * Inspects an entity on any map, online or not.
   * @param {Admin} admin
   * @param {string} sought an id, or a character's name
   */
  async #lookUp(admin, sought) {
    if (!sought) return;
    const id = Number(sought);
    if (Number.isSafeInteger(id) && id > 0) return this.#inspect(id);
    const { characters } = await admin.get(`/v1/admin/characters?${new URLSearchParams({ name: sought })}`);
    if (characters.length > 0) this.#inspect(characters[0].id);
    else toast(`No character has "${sought}" in its name.`);
  }

  /** @param {number} id or 0 for none */
  #inspect(id) {
    this.#inspector.open(id);
    this.#picture.select(id);
    if (!id) return;
    this.#entities.show();
    this.#showPanel("entities");
    find("#details").scrollTop = 0;
  }

  /** @param {"history" | "entities" | "edits"} shown */
  #showPanel(shown) {
    if (shown !== "history") this.#history.clearChoice();
    for (const name of ["history", "entities", "edits"]) {
      find(`#${name}`).hidden = name !== shown;
      find(`#show-${name}`).ariaPressed = String(name === shown);
    }
    this.#picture.redraw();
  }
}
