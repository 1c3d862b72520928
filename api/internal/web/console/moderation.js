/** @import { Admin } from "./admin.js" */
import { element } from "../client/dom.js";
import { confirmThen } from "./dialog.js";
import { titleOf } from "./format.js";

const HOUR = 3600;
const TERMS = { "An hour": HOUR, "A day": 24 * HOUR, "A week": 7 * 24 * HOUR, "30 days": 30 * 24 * HOUR, "For ever": 0 };

/** Fired at the document once a player has been kicked or banned. */
export const MODERATED = "moderated";

/** @type {(text: string, control: Node) => HTMLElement} */
function labelled(text, control) {
  const label = document.createElement("label");
  label.append(text, control);
  return label;
}

/**
 * A character's Kick and Ban buttons.
 * @param {Admin} admin
 * @param {{id: number, name?: string}} character
 */
export function moderationButtons(admin, character) {
  const subject = titleOf(character);

  /** @param {"Kick" | "Ban"} verb */
  function ask(verb) {
    const banning = verb === "Ban";
    const reason = document.createElement("input");
    const term = document.createElement("select");
    for (const [text, seconds] of Object.entries(TERMS)) term.add(new Option(text, String(seconds)));
    const fields = [labelled("Reason, which the player is shown", reason)];
    if (banning) fields.push(labelled("For how long", term));
    const effect = banning ? "The account is shut out, with all of its characters." : "The player is disconnected, and may come back.";
    confirmThen({ verb, subject, effect, fields }, async () => {
      const order = { reason: reason.value, seconds: banning ? Number(term.value) : undefined };
      await admin.text("POST", `/v1/admin/players/${character.id}/${verb.toLowerCase()}`, order);
      document.dispatchEvent(new Event(MODERATED));
      return `${banning ? "Banned" : "Kicked"} ${subject}.`;
    });
  }

  return {
    kick: element("button", { type: "button", onclick: () => ask("Kick") }, "Kick"),
    ban: element("button", { type: "button", className: "danger", onclick: () => ask("Ban") }, "Ban"),
  };
}
