/** @import { Admin } from "./admin.js" */
import { counted, element, find } from "../client/dom.js";
import { explain } from "./admin.js";
import { when } from "./format.js";
import { List } from "./list.js";
import { Poll } from "./poll.js";

/** @typedef {{number: number, time: string, file: string, line: number, text: string, dropped?: number}} Line */

const REFRESH_MS = 1000;

/** @param {Line} line */
function row({ time, file, line, text, dropped }) {
  const loss = dropped ? element("small", {}, `${counted(dropped, "later line")} came too fast to keep`) : "";
  return { node: element("li", {}, element("small", {}, `${when(time)} · ${file}:${line}`), element("code", {}, text), loss) };
}

/**
 * Shows what the script has written to its console, newest first, while the page is open.
 * @param {Admin} admin
 * @returns {() => void} refreshes it
 */
export function showScriptLog(admin) {
  /** @type {List<Line>} */
  const list = new List("#line-list", {
    name: "line",
    empty: "The script has written nothing with console.log since the server started.",
    key: ({ number, time, dropped }) => `${number} ${time} ${dropped}`,
    words: ({ file, line, text }) => `${file}:${line}\n${text}`,
    row,
  });

  async function load() {
    if (find("#page-game").hidden) return;
    list.show((await admin.get("/v1/admin/script/log")).lines.reverse());
    return REFRESH_MS;
  }

  return new Poll(load, (error) => list.say(explain(error))).now;
}
