import { el, session, stage } from "everacre/client";
import type { Item } from "../types";
import { ask, bag, distanceTo, items, ui } from "./state";

function offer(item: Item, deal: "buy" | "sell", coins: number) {
  const have = bag()[item.id];
  const disabled = deal === "buy" && coins > (bag().coin ?? 0);
  return el(
    "button",
    { className: "offer", ariaLabel: `${deal} ${item.name} for ${coins}`, disabled, onclick: () => ask(deal, item.id) },
    stage.picture(item.id, 28),
    el("span", {}, item.name, have && el("small", {}, ` ×${have}`)),
    el("b", {}, coins),
    stage.picture("coin", 20),
  );
}

stage.panel("center", () => {
  if (ui.window !== "shop") return;
  const shop = [...session.entities.values()].find((entity) => entity.kind === "shopkeeper" && distanceTo(session.sample(entity).position) < 3);
  if (!shop) return void (ui.window = "");

  const forSale = items.rows().filter((item) => item.price !== undefined);
  const wanted = items.rows().filter((item) => item.value !== undefined && bag()[item.id]);
  return [
    el("h3", {}, shop.name, el("span", {}, stage.picture("coin", 20), bag().coin ?? 0), el("button", { ariaLabel: "Close", onclick: () => (ui.window = "") }, "×")),
    el("h4", {}, "Buy"),
    el("div", { className: "offers" }, forSale.map((item) => offer(item, "buy", item.price!))),
    el("h4", {}, "Sell"),
    el("div", { className: "offers" }, wanted.map((item) => offer(item, "sell", item.value!))),
    wanted.length === 0 && el("small", {}, "Bring me wood, crops and loot."),
  ];
});
