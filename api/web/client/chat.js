/** @import { Session } from "../sdk/everacre.js" */
import { ChatLog } from "./chatlog.js";
import { counted, find } from "./dom.js";

/** A game may take a line and say nothing, as for a command. This is how long its answer is awaited. */
const ANSWER_MS = 1500;

/**
 * Sends a player's lines, and hands back those that did not get through. They go
 * one at a time, since a refusal does not say which line it is about.
 */
class Sender {
  /** @type {{text: string, shown: HTMLElement}[]} the first is on its way */
  #waiting = [];
  /** @type {ReturnType<typeof setInterval> | undefined} */
  #timer;
  #session;
  #log;
  #handBack;

  /**
   * @param {Session} session
   * @param {ChatLog} log
   * @param {(text: string) => void} handBack
   */
  constructor(session, log, handBack) {
    this.#session = session;
    this.#log = log;
    this.#handBack = handBack;
  }

  get busy() {
    return this.#waiting.length > 0;
  }

  /** @param {string} text */
  say(text) {
    this.#waiting.push({ text, shown: this.#log.add("sending", "Sending…", text) });
    if (this.#waiting.length === 1) this.#sendFirst();
  }

  delivered() {
    clearInterval(this.#timer);
    this.#waiting.shift()?.shown.remove();
    if (this.busy) this.#sendFirst();
  }

  /** @param {string} why */
  failed(why) {
    clearInterval(this.#timer);
    const lines = this.#waiting.splice(0);
    for (const { shown } of lines) shown.remove();
    if (lines.length > 0) this.#handBack(lines.map(({ text }) => text).join(" "));
    this.#log.add("refusal", why);
  }

  #sendFirst() {
    try {
      this.#session.send("chat", { text: this.#waiting[0].text });
    } catch {
      return this.failed(this.#session.state === "connected" ? "Not sent: it is too long." : "Not sent: there is no connection.");
    }
    let arrived = false;
    this.#timer = setInterval(() => {
      if (arrived) return this.delivered();
      arrived = this.#session.stats.unconfirmed === 0;
    }, ANSWER_MS);
  }
}

/**
 * @param {Session} session
 * @param {(speaker: number, text: string) => void} onSpeech
 * @param {AbortSignal} signal ends the listening
 * @returns {() => void} puts the cursor in the chat's field
 */
export function startChat(session, onSpeech, signal) {
  const input = find("#chat-input", HTMLInputElement);
  const log = new ChatLog();
  // What comes back goes before anything typed since, and leaves the cursor in that.
  const sender = new Sender(session, log, (text) => {
    if (input.value === "") input.value = text;
    else input.setRangeText(`${text} `, 0, 0, "preserve");
  });

  session.on("message", (name, value, from) => {
    if (name === "everacre.moved" && value?.reason === "withdrawn") {
      log.add("news", `The map “${value.from}” was withdrawn, so you were moved here.`);
    }
    if (name === "everacre.missed") {
      // The count takes in a game's other broadcasts too.
      log.add("news", `Your connection fell behind: up to ${counted(value.count, "line")} ${value.count === 1 ? "was" : "were"} missed.`);
    }
    if (typeof value?.text !== "string") return;
    if (name === "error" && value.message === "chat") sender.failed(`Not sent: ${value.text}`);
    else if (name === "error") log.add("refusal", value.text);
    if (name !== "chat") return;
    log.add("speech", String(value.name ?? ""), value.text);
    onSpeech(from, value.text);
    if (from === session.id) sender.delivered();
  });
  session.on("state", (state) => {
    if (state !== "connected" && sender.busy) sender.failed("The connection was lost, so that may not have been sent.");
    if (state !== "closed") return;
    // The tab's next player must find nothing of this one's.
    input.value = "";
    log.clear();
  });

  /** @param {Event} event */
  const onSubmit = (event) => {
    event.preventDefault();
    const text = input.value;
    input.value = "";
    input.blur();
    if (text.trim() !== "") sender.say(text);
    log.showNewest();
  };
  /** @param {KeyboardEvent} event */
  const onKeyDown = ({ key }) => {
    if (key === "Escape") input.blur();
    if (key === "PageUp") log.scroll(-1);
    if (key === "PageDown") log.scroll(1);
  };
  find("#chat form").addEventListener("submit", onSubmit, { signal });
  input.addEventListener("keydown", onKeyDown, { signal });
  return () => input.focus();
}
