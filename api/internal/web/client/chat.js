/** @import { Session } from "../sdk/everacre.js" */
import { element, find } from "./dom.js";

const KEPT_LINES = 100;

/**
 * @param {Session} session
 * @param {(speaker: number, text: string) => void} onSpeech
 * @param {AbortSignal} signal ends the listening
 * @returns {() => void} puts the cursor in the chat's field
 */
export function startChat(session, onSpeech, signal) {
  const input = find("#chat-input", HTMLInputElement);
  const lines = find("#chat-lines");
  lines.replaceChildren();

  /** @type {(className: string, ...parts: string[]) => void} */
  const add = (className, ...parts) => {
    // A bdi keeps one player's right-to-left marks from turning the line round.
    lines.append(element("li", { className }, ...parts.map((part) => element("bdi", {}, part))));
    if (lines.childElementCount > KEPT_LINES) lines.firstElementChild?.remove();
  };
  session.on("message", (name, value, from) => {
    if (typeof value?.text !== "string") return;
    if (name === "error") add("refusal", value.text);
    if (name !== "chat") return;
    add("speech", String(value.name ?? ""), value.text);
    onSpeech(from, value.text);
  });

  /** @param {Event} event */
  const onSubmit = (event) => {
    event.preventDefault();
    if (session.state !== "connected") return; // the text stays, to be sent again
    if (input.value.trim() !== "") session.send("chat", { text: input.value });
    input.value = "";
    input.blur();
  };
  find("#chat form").addEventListener("submit", onSubmit, { signal });
  input.addEventListener("keydown", ({ key }) => key === "Escape" && input.blur(), { signal });
  return () => input.focus();
}
