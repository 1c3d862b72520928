import { element, find, setText } from "../client/dom.js";
import { whole } from "./format.js";

const PAGE = 50;

/** Text as a search compares it. */
export const fold = (/** @type {string} */ text) => text.normalize("NFKC").toLowerCase();

/**
 * @template T
 * @typedef {object} ListOptions
 * @property {string} name finds #NAME-pages, and #NAME-search if there is `words`
 * @property {string} empty what to say of a list with nothing in it
 * @property {(item: T) => string | number} key
 * @property {(item: T) => string} [words] the text that a search looks in
 * @property {(item: T) => {node: HTMLElement, update?: (item: T) => void}} row
 */

/**
 * Shows a page of a list of any length. A row lasts as long as its key does, so
 * a refresh takes neither a click, nor the focus, nor selected text.
 * @template T
 */
export class List {
  /** @type {T[]} */
  #items = [];
  /** @type {Map<string | number, ReturnType<ListOptions<T>["row"]>>} */
  #rows = new Map();
  #page = 0;
  #list;
  #options;
  #search;
  #range = element("span", {}, "Loading…");
  #back = element("button", { type: "button", hidden: true, ariaLabel: "Previous page", onclick: () => this.#turn(-1) }, "‹");
  #next = element("button", { type: "button", hidden: true, ariaLabel: "Next page", onclick: () => this.#turn(1) }, "›");

  /**
   * @param {string} selector
   * @param {ListOptions<T>} options
   */
  constructor(selector, options) {
    this.#list = find(selector);
    this.#options = options;
    find(`#${options.name}-pages`).append(this.#back, this.#range, this.#next);
    this.#search = options.words && find(`#${options.name}-search`, HTMLInputElement);
    this.#search?.addEventListener("input", () => this.#turn(-this.#page));
  }

  /** @param {number} by */
  #turn(by) {
    if (this.#items.length === 0) return; // what was said in its place stays
    this.#page += by;
    this.show();
  }

  /**
   * Shows a sentence in place of the list.
   * @param {...(string | Node)} parts
   */
  say(...parts) {
    this.show([]);
    this.footnote(...parts);
  }

  /**
   * Shows a sentence under the list, until that next changes.
   * @param {...(string | Node)} parts
   */
  footnote(...parts) {
    this.#range.replaceChildren(...parts);
  }

  show(items = this.#items) {
    this.#items = items;
    const { key, words, row, empty } = this.#options;
    const sought = fold(this.#search?.value.trim() ?? "");
    const found = sought ? items.filter((item) => fold(words?.(item) ?? "").includes(sought)) : items;
    const lastPage = Math.max(0, Math.ceil(found.length / PAGE) - 1);
    this.#page = Math.min(this.#page, lastPage);
    const first = this.#page * PAGE;
    const shown = found.slice(first, first + PAGE);

    const before = this.#rows;
    this.#rows = new Map(shown.map((item) => [key(item), before.get(key(item)) ?? row(item)]));
    for (const [id, { node }] of before) if (!this.#rows.has(id)) node.remove();
    for (const item of shown) this.#rows.get(key(item))?.update?.(item);
    [...this.#rows.values()].forEach(({ node }, i) => {
      if (this.#list.children[i] !== node) this.#list.insertBefore(node, this.#list.children[i] ?? null);
    });

    const range = lastPage > 0 ? `${whole(first + 1)}–${whole(first + shown.length)} of ${whole(found.length)}` : "";
    setText(this.#range, found.length > 0 ? range : items.length > 0 ? "Nothing matches." : empty);
    Object.assign(this.#back, { hidden: lastPage === 0, disabled: this.#page === 0 });
    Object.assign(this.#next, { hidden: lastPage === 0, disabled: this.#page === lastPage });
  }
}
