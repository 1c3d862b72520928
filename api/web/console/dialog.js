import { element, find } from "../client/dom.js";
import { explain } from "./admin.js";
import { lifetime } from "./lifetime.js";

const TOAST_MS = 5000;
let toastTimer = 0;

/** @param {string} text */
export function toast(text) {
  if (lifetime.signal.aborted) return;
  const note = Object.assign(find("#toast"), { textContent: text, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (note.hidden = true), TOAST_MS);
}

/**
 * Asks before an action. If that fails, the dialog stays, with what was typed.
 * @param {object} question
 * @param {string} question.verb
 * @param {string} question.subject
 * @param {string} question.effect
 * @param {HTMLElement[]} [question.fields]
 * @param {HTMLElement} [question.remedy] goes under the error
 * @param {() => Promise<string>} act gives what to report
 */
export function confirmThen({ verb, subject, effect, fields = [], remedy }, act) {
  const error = element("p", { className: "error", role: "alert", hidden: true });
  const submit = element("button", { className: "primary" }, verb);
  /** @type {HTMLButtonElement} */
  const cancel = element("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const form = document.createElement("form");
  form.append(
    element("h2", { id: "question" }, `${verb} `, element("bdi", {}, subject), "?"),
    element("p", { className: "hint" }, effect),
    ...fields,
    error,
    remedy ?? "",
    element("div", { className: "row" }, cancel, submit),
  );
  const dialog = element("dialog", { className: "panel card", onclose: () => dialog.remove() }, form);
  dialog.setAttribute("aria-labelledby", "question");
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    submit.disabled = true;
    try {
      toast(await act());
      dialog.close();
    } catch (failure) {
      Object.assign(error, { textContent: explain(failure), hidden: false });
      if (!dialog.open) toast(explain(failure));
      submit.disabled = false;
    }
  });
  document.body.append(dialog);
  dialog.showModal();
}
