import { Problem } from "../sdk/everacre.js";
import { find } from "./dom.js";

/** The lobby's card: it shows one step at a time, and how an action went. */
export class Card {
  #root = find("#lobby");
  #steps = [...this.#root.querySelectorAll("fieldset")];
  #error = find("#lobby-error");
  #news = find("#lobby-news");
  #waiting = find("#waiting");
  #passwords = [...this.#root.querySelectorAll("input")].filter((input) => input.type === "password");

  constructor() {
    for (const box of this.#root.querySelectorAll("input")) {
      if (box.type === "checkbox") box.addEventListener("change", () => this.#reveal(box.checked));
    }
    for (const input of this.#passwords) Object.assign(input, { spellcheck: false, autocapitalize: "none" });
  }

  /** The id of the step that shows, or "" while the card is hidden. */
  get step() {
    return this.#root.hidden ? "" : (this.#steps.find((step) => !step.hidden)?.id ?? "");
  }

  /** @param {string} id a step's, or "" to hide the card */
  show(id) {
    if (id !== this.step) {
      // What was typed, a password above all, is not left for the next player.
      for (const form of this.#root.querySelectorAll("form")) form.reset();
      this.#reveal(false);
    }
    this.#root.hidden = id === "";
    for (const step of this.#steps) step.hidden = step.id !== id;
  }

  /**
   * Runs an action with the card locked. The page says that it waits, if that takes long.
   * @param {() => Promise<void>} action
   */
  async lockedFor(action) {
    this.#error.hidden = this.#news.hidden = true;
    this.#lock(true);
    try {
      await action();
    } finally {
      this.#lock(false);
      const controls = this.#root.querySelectorAll("fieldset:not([hidden]) :is(input, button):not([hidden])");
      const first = this.step === "welcome" ? find("#welcome .primary") : controls[0];
      if (first instanceof HTMLElement) first.focus();
    }
  }

  /** @param {string} text */
  announce(text) {
    Object.assign(this.#news, { textContent: text, hidden: false });
  }

  /** @param {unknown} error */
  report(error) {
    if (!(error instanceof Problem)) console.error(error);
    Object.assign(this.#error, { textContent: explain(error), hidden: false });
  }

  /** @param {boolean} locked */
  #lock(locked) {
    this.#waiting.hidden = !locked;
    for (const step of this.#steps) step.disabled = locked;
  }

  /** @param {boolean} shown */
  #reveal(shown) {
    for (const input of this.#passwords) input.type = shown ? "text" : "password";
  }
}

/**
 * A fetch that fails says no more than "Failed to fetch" or "signal timed out".
 * @param {unknown} error
 */
function explain(error) {
  if (error instanceof DOMException && error.name === "TimeoutError") return "The server does not answer.";
  return error instanceof Error && !(error instanceof TypeError) ? error.message : "The server cannot be reached.";
}
