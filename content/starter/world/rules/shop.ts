// Poppy sells and buys, at the prices in data/items.csv.
import { message, refusal, type Entity, type Tx } from "everacre/server";
import { give, itemNamed, take } from "./bag";
import { did } from "./goals";
import { inReach } from "./reach";

function mustBeAtShop(tx: Tx, player: Entity) {
  if (!inReach(tx, player).some((other) => other.kind === "shopkeeper")) throw refusal("The shop is too far away.");
}

message<string>("buy").handle((tx, player, id) => {
  const item = itemNamed(id);
  if (item.price === undefined) throw refusal("That is not for sale.");
  mustBeAtShop(tx, player);
  take(player, "coin", item.price);
  give(player, item.id);
  did(player, `buy ${item.id}`);
});

message<string>("sell").handle((tx, player, id) => {
  const item = itemNamed(id);
  if (item.value === undefined) throw refusal("Poppy does not want that.");
  mustBeAtShop(tx, player);
  take(player, item.id);
  give(player, "coin", item.value);
  did(player, "sell");
});
