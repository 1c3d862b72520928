/** @import { Admin } from "./admin.js" */
import { element } from "../client/dom.js";
import { hasCode } from "./admin.js";
import { confirmThen } from "./dialog.js";
import { titleOf } from "./format.js";

/** @typedef {{id: number, name?: string}} Character */

const HOUR = 3600;
const TERMS = { "An hour": HOUR, "A day": 24 * HOUR, "A week": 7 * 24 * HOUR, "30 days": 30 * 24 * HOUR, "For ever": 0 };

const REASON = "Reason, which the player is shown";
const BAN_EFFECT =
  "The account is shut out, with all of its characters. The person is not: they can come straight back as a new guest, " +
  "or register again, unless accounts are closed with --no-guests and --no-registration.";

/** Fired at the document once a player has been kicked or banned. */
export const MODERATED = "moderated";

/** @type {(text: string, control: Node) => HTMLElement} */
function labelled(text, control) {
  const label = document.createElement("label");
  label.append(text, control);
  return label;
}

/**
 * @param {Admin} admin
 * @param {Character} character
 */
function askKick(admin, character) {
  const [subject, reason] = [titleOf(character), document.createElement("input")];
  const question = { verb: "Kick", subject, effect: "The player is disconnected, and may come back.", fields: [labelled(REASON, reason)] };
  confirmThen(question, async () => {
    try {
      await admin.text("POST", `/v1/admin/players/${character.id}/kick`, { reason: reason.value, if_online: true });
    } catch (error) {
      if (hasCode(error, "offline")) return `${subject} had already left.`;
      throw error;
    }
    document.dispatchEvent(new Event(MODERATED));
    return `Kicked ${subject}.`;
  });
}

/**
 * @param {Admin} admin
 * @param {Character} character
 */
function askBan(admin, character) {
  const [subject, reason, term] = [titleOf(character), document.createElement("input"), document.createElement("select")];
  for (const [text, seconds] of Object.entries(TERMS)) term.add(new Option(text, String(seconds)));
  const replace = Object.assign(document.createElement("input"), { type: "checkbox" });
  const offer = Object.assign(labelled("Replace it with this shorter ban", replace), { className: "tick", hidden: true });
  const fields = [labelled(REASON, reason), labelled("For how long", term)];
  confirmThen({ verb: "Ban", subject, effect: BAN_EFFECT, fields, remedy: offer }, async () => {
    const order = { reason: reason.value, seconds: Number(term.value), replace: replace.checked };
    try {
      await admin.text("POST", `/v1/admin/players/${character.id}/ban`, order);
    } catch (error) {
      if (hasCode(error, "already_banned")) offer.hidden = false;
      throw error;
    }
    document.dispatchEvent(new Event(MODERATED));
    return `Banned ${subject}.`;
  });
}

/**
 * A character's Kick and Ban buttons.
 * @param {Admin} admin
 * @param {Character} character
 */
export function moderationButtons(admin, character) {
  return {
    kick: element("button", { type: "button", onclick: () => askKick(admin, character) }, "Kick"),
    ban: element("button", { type: "button", className: "danger", onclick: () => askBan(admin, character) }, "Ban"),
  };
}
