// Says which server this is, and what ails it.

import { find, setText } from "../client/dom.js";
import { when } from "./format.js";

/** @typedef {{name: string, gateway?: string, gateway_error?: string}} RealmInfo */
/** @typedef {{status: string, error?: string}} Health */

/** @type {Record<string, string>} the labels of /healthz's statuses */
const AILMENTS = { cannot_save: "Cannot save", stuck: "Stuck" };

/**
 * @param {Health} health
 * @param {RealmInfo | null} realm
 * @returns {{label: string, text: string}[]} the worst first
 */
function troublesOf({ status, error }, realm) {
  const troubles = [];
  if (status !== "ok") {
    const label = AILMENTS[status] ?? "Failing";
    troubles.push({ label, text: `${label}: ${error ?? status}. The server's log says more.` });
  }
  if (realm?.gateway_error) {
    const effect = "Players stay, but nobody can log in or be banned.";
    troubles.push({ label: "No gateway", text: `This realm is out of step with its gateway, ${realm.gateway}. ${effect} (${realm.gateway_error})` });
  }
  return troubles;
}

/** @param {{label: string, text: string}[]} troubles */
function showTroubles(troubles) {
  setText(find("#state"), troubles[0]?.label ?? "Live");
  find("#state").classList.toggle("troubled", troubles.length > 0);
  setText(find("#trouble"), troubles.map(({ text }) => text).join("\n"));
  find("#trouble").hidden = troubles.length === 0;
}

/**
 * @param {Health} health
 * @param {RealmInfo | null} realm null at a gateway alone
 */
export function showStanding(health, realm) {
  const name = realm?.name ?? "Gateway";
  setText(find("#server-name"), name);
  document.title = `${name} · Everacre console`;
  document.body.classList.remove("away");
  find("#away").hidden = true;
  showTroubles(troublesOf(health, realm));
}

/** @param {number} since when the server last answered */
export function showAway(since) {
  showTroubles([]);
  setText(find("#state"), "Away");
  document.body.classList.add("away");
  setText(find("#away"), `The server is away: it last answered at ${when(since)}. Trying again…`);
  find("#away").hidden = false;
}
