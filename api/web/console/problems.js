/** @import { Admin } from "./admin.js" */
import { counted, element, find, setText } from "../client/dom.js";
import { explain } from "./admin.js";
import { whole } from "./format.js";
import { List } from "./list.js";
import { Poll } from "./poll.js";

/** @typedef {{file: string, line: number, what: string, fix: string, warning?: boolean}} ContentProblem */

/** @type {(problem: ContentProblem) => string} */
const placeOf = ({ file, line }) => (line > 0 ? `${file}:${line}` : file);

const isInSettings = (/** @type {ContentProblem} */ { file }) => /^world\.ya?ml$/i.test(file);

/**
 * What errors mean for players.
 * @param {ContentProblem[]} errors
 */
function outcomeOf(errors) {
  const outcomes = [];
  if (errors.some(isInSettings)) outcomes.push("Maps are published with the last good settings, unless the server has had none since it started.");
  if (!errors.every(isInSettings)) outcomes.push("Players keep the last good version of a map, table or script that has an error. A hook that fails is undone.");
  return outcomes.join(" ") || "Nothing keeps a file from being published.";
}

/** @param {ContentProblem} problem */
function row(problem) {
  const severity = problem.warning ? "warning" : "error";
  const heading = element("p", {}, element("span", { className: `badge ${severity}` }, severity), element("code", {}, placeOf(problem)));
  return { node: element("li", { className: "panel" }, heading, element("p", {}, problem.what), element("p", { className: "hint" }, problem.fix)) };
}

/**
 * Shows the content's problems: all on their page, and the first error on every page.
 * @param {Admin} admin
 * @returns {() => void} refreshes them
 */
export function showProblems(admin) {
  /** @type {List<ContentProblem>} */
  const list = new List("#problem-list", { name: "problem", empty: "", key: (problem) => JSON.stringify(problem), row });
  const summary = find("#problem-summary");

  async function load() {
    /** @type {ContentProblem[]} */
    const problems = (await admin.get("/v1/admin/problems")).problems ?? [];
    const errors = problems.filter(({ warning }) => !warning);
    const warnings = problems.filter(({ warning }) => warning);
    list.show([...errors, ...warnings]);

    setText(summary, `${counted(errors.length, "error")} and ${counted(warnings.length, "warning")}. ${outcomeOf(errors)}`);
    Object.assign(find("#problem-count"), {
      hidden: problems.length === 0,
      className: `badge ${errors.length > 0 ? "error" : "warning"}`,
      textContent: whole(errors.length || warnings.length),
    });
    const banner = find("#latest-problem");
    banner.hidden = errors.length === 0;
    setText(banner, errors.length > 0 ? `Error in ${placeOf(errors[0])}: ${errors[0].what}` : "");
  }

  return new Poll(load, (error) => setText(summary, explain(error))).now;
}
