import { element, find } from "./dom.js";

const KEPT_LINES = 100;
/** A log this many pixels from its end counts as at it. */
const END_SLACK = 8;

/** The lines above the chat's field. It follows the newest, unless the player is reading older ones. */
export class ChatLog {
  #lines = find("#chat-lines");

  clear() {
    this.#lines.replaceChildren();
  }

  /**
   * @param {"speech" | "sending" | "refusal" | "news"} className
   * @param {...string} parts
   */
  add(className, ...parts) {
    const lines = this.#lines;
    const scrolledBack = lines.scrollHeight - lines.scrollTop - lines.clientHeight > END_SLACK;
    const reading = scrolledBack && lines.matches(":hover, #chat:focus-within *");
    // A bdi keeps one player's right-to-left marks from turning the line round.
    const line = element("li", { className }, ...parts.map((part) => element("bdi", {}, part)));
    lines.append(line);
    if (lines.childElementCount > KEPT_LINES) lines.firstElementChild?.remove();
    if (!reading) this.showNewest();
    return line;
  }

  showNewest() {
    this.#lines.scrollTop = this.#lines.scrollHeight;
  }

  /** @param {number} pages below zero for older lines */
  scroll(pages) {
    this.#lines.scrollTop += pages * this.#lines.clientHeight;
  }
}
