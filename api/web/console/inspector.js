/** @import { Admin } from "./admin.js" */
import { element, find, setText } from "../client/dom.js";
import { explain, hasStatus } from "./admin.js";
import { linkTo, position, rounded, titleOf } from "./format.js";
import { moderationButtons } from "./moderation.js";
import { Poll } from "./poll.js";

const REFRESH_MS = 1000;

/**
 * A reviver that keeps a 64-bit number's digits, where the browser can.
 * @type {(key: string, value: unknown, context?: {source: string}) => unknown}
 */
function exactly(_, value, context) {
  const tooLong = Number.isInteger(value) && !Number.isSafeInteger(value);
  return tooLong && context ? /** @type {any} */ (JSON).rawJSON(context.source) : value;
}

/**
 * Fills a description list, and leaves alone the text that is the same.
 * @param {HTMLElement} list
 * @param {string[][]} pairs
 */
function describe(list, pairs) {
  const texts = pairs.flat();
  while (list.children.length > texts.length) list.lastChild?.remove();
  while (list.children.length < texts.length) list.append(element("dt", {}), element("dd", {}));
  texts.forEach((text, i) => setText(/** @type {HTMLElement} */ (list.children[i]), text));
}

/** Shows one entity with all of its components, as they change. */
export class Inspector {
  id = 0;
  #admin;
  #poll;
  #title = element("h2", {});
  #fault = element("p", { className: "error", hidden: true });
  #facts = element("dl", { className: "facts" });
  #components = element("dl", { className: "components" });
  #actions = element("div", { className: "actions" });
  #link = element("a", { hidden: true }, "Go to its map");
  /** @type {ReturnType<typeof moderationButtons> | null} */
  #buttons = null;

  /**
   * @param {Admin} admin
   * @param {() => void} close
   */
  constructor(admin, close) {
    this.#admin = admin;
    this.#poll = new Poll(() => this.#load());
    const header = element("header", {}, this.#title, element("button", { type: "button", ariaLabel: "Close", onclick: close }, "×"));
    find("#inspector").append(header, this.#fault, this.#facts, this.#link, this.#components, this.#actions);
  }

  /** @param {number} id or 0 for none */
  open(id) {
    this.id = id;
    find("#inspector").hidden = !id;
    setText(this.#title, `Entity ${id}`);
    this.#fault.hidden = this.#link.hidden = true;
    this.#buttons = null;
    for (const part of [this.#facts, this.#components, this.#actions]) part.replaceChildren();
    this.#poll.now();
  }

  async #load() {
    const { id } = this;
    if (!id) return;
    try {
      const text = await this.#admin.text("GET", `/v1/admin/entities/${id}`);
      if (id === this.id) this.#show(JSON.parse(text, exactly));
    } catch (error) {
      if (id === this.id) Object.assign(this.#fault, { textContent: explain(error), hidden: false });
      if (hasStatus(error, 404)) return;
    }
    return REFRESH_MS;
  }

  /** @param {any} entity as the route gives it */
  #show(entity) {
    this.#fault.hidden = true;
    setText(this.#title, titleOf(entity));
    const facts = {
      Id: String(entity.id),
      Kind: entity.account ? `${entity.kind}, ${entity.online ? "online" : "offline"}` : entity.kind,
      Account: entity.account,
      Map: entity.map || "nowhere",
      Position: entity.map && position(entity) + (entity.z ? `, height ${rounded(entity.z)}` : ""),
      Speed: `up to ${rounded(entity.speed)} tiles/s`,
    };
    describe(this.#facts, Object.entries(facts).filter(([, text]) => text));
    describe(this.#components, Object.entries(entity.components).map(([name, value]) => [name, JSON.stringify(value, null, 2)]));
    const elsewhere = entity.map && entity.map !== find("#map-title strong").textContent;
    Object.assign(this.#link, { href: linkTo(entity.map, entity.id), hidden: !elsewhere });
    if (entity.account && !this.#buttons) {
      this.#buttons = moderationButtons(this.#admin, entity);
      this.#actions.append(this.#buttons.kick, this.#buttons.ban);
    }
    if (this.#buttons) this.#buttons.kick.hidden = !entity.online;
  }
}
