// The bag along the bottom. Picking an item holds it, or eats it.
import { el, stage } from "everacre/client";
import type { Item } from "../types";
import { ask, bag, items, ui } from "./state";

const HINTS: Record<string, string> = {
  fence: "Tap the grass to build a fence.",
  furnish: "Tap the floor of your house.",
  plant: "Tap the grass to plant it.",
};

function pick(item: Item) {
  if (item.use === "eat") return ask("eat", item.id);
  ui.holding = ui.holding === item.id ? "" : item.id;
  ui.window = "";
}

function slot(item: Item) {
  return el(
    "button",
    { className: "slot", title: item.name, ariaLabel: item.name, ariaPressed: String(ui.holding === item.id), disabled: !item.use, onclick: () => pick(item) },
    stage.picture(item.id),
    el("b", {}, bag()[item.id]),
  );
}

stage.panel("bottom", () => {
  const owned = items.rows().filter((item) => item.id !== "coin" && bag()[item.id]);
  const held = owned.find((item) => item.id === ui.holding);
  if (!held) ui.holding = "";
  return owned.length > 0 && [
    el("p", { className: "hint", hidden: !held }, held && `${held.name}: ${HINTS[held.use!]} Pick it again to stop.`),
    el("div", { className: "bag" }, owned.map(slot)),
  ];
});
