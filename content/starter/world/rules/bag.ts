// What a player carries, coins too.
import { component, message, refusal, table, type Entity } from "everacre/server";
import type { Counts, Item } from "../types";

export const items = table<Item>("items").share(); // data/items.csv, which clients get too
export const bag = component<Counts>("bag", "owner"); // saved, and sent to its owner alone
const gained = message<{ item: string; count: number }>("gained");

/** The row for an item that a player has named. */
export function itemNamed(id: string): Item {
  const item = items.get(String(id));
  if (!item) throw refusal("There is no such thing.");
  return item;
}

export function give(player: Entity, item: string, count = 1) {
  const held = bag.get(player) ?? {};
  held[item] = (held[item] ?? 0) + count;
  bag.set(player, held);
  gained.send(player, { item, count });
}

/** A refusal undoes all that its hook has done, so nothing is ever half paid for. */
export function take(player: Entity, item: string, count = 1) {
  const held = bag.get(player) ?? {};
  if ((held[item] ?? 0) < count) throw refusal(`You need more: ${itemNamed(item).name}.`);
  held[item] -= count;
  if (held[item] === 0) delete held[item];
  bag.set(player, held);
}
