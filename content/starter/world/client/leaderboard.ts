import { el, session, stage } from "everacre/client";
import type { Leaders } from "../types";
import { ask, fame, ui } from "./state";

let leaders: Leaders = { top: [], rank: 0 };

session.on("message", (name, value) => {
  if (name === "leaders") leaders = value;
});

export function toggleLeaders() {
  ui.window = ui.window === "leaders" ? "" : "leaders";
  ask("leaders");
}

const line = (rank: number, name: string, score: number, mine: boolean) =>
  el("p", { className: mine ? "line mine" : "line" }, el("b", {}, rank), el("bdi", {}, name), el("b", {}, score));

stage.panel("center", () => ui.window === "leaders" && [
  el("h3", {}, "Hall of fame", el("button", { ariaLabel: "Close", onclick: () => (ui.window = "") }, "×")),
  leaders.top.map(({ rank, name, score }) => line(rank, name, score, rank === leaders.rank)),
  leaders.rank > leaders.top.length && line(leaders.rank, "You", fame(), true),
  el("small", {}, "Goals, harvests and slimes bring fame."),
]);
