// Fences and furniture are tiles, so they block the way and stay for good. Only their builder can take them back.
import { component, game, message, post, refusal, type Place, type Point, type Tx } from "everacre/server";
import type { Built } from "../types";
import { give, itemNamed, take } from "./bag";
import { did } from "./goals";
import { isFreeFloor } from "./house";
import { cellInReach, isFreeGrass } from "./reach";

const MOST_BUILT = 200;

const built = component<Built[]>("built", "owner");
const demolish = post<Built[]>("demolish");

message<Point & { item: string }>("build").handle((tx, player, wish) => {
  const at = cellInReach(player, wish);
  const item = itemNamed(wish.item);
  if (item.use !== "fence" && item.use !== "furnish") throw refusal("You cannot build with that.");
  if (item.use === "fence" && !isFreeGrass(tx, at)) throw refusal("A fence needs open grass.");
  if (item.use === "furnish" && !isFreeFloor(tx, player, at)) throw refusal("That goes on the floor of your house.");

  const mine = built.get(player) ?? [];
  if (mine.length >= MOST_BUILT) throw refusal("Take something down first.");
  take(player, item.id);
  built.set(player, [...mine, { ...at, item: item.id }]);
  tx.setTile(at, "Fringe", { class: item.use === "fence" ? "fence" : item.id });
  joinFences(tx, at);
  did(player, item.use);
});

message<Point>("pick up").handle((tx, player, point) => {
  const at = cellInReach(player, point);
  const mine = built.get(player) ?? [];
  const thing = mine.find(({ map, x, y }) => map === at.map && x === at.x && y === at.y);
  if (!thing) throw refusal("You did not build that.");
  built.set(player, mine.filter((other) => other !== thing));
  takeDown(tx, at);
  give(player, thing.item);
});

// A character may be deleted in any shard. The village is in the main one, with the realm.
game.onDelete((tx, player) => demolish.sendToRealm(player, built.get(player) ?? []));
demolish.handle((tx, realm, from, things) => {
  for (const { map, x, y } of things) {
    if (map === "village") takeDown(tx, { map, x, y });
  }
});

function takeDown(tx: Tx, at: Place) {
  tx.setTile(at, "Fringe", {});
  joinFences(tx, at);
}

/** Gives the fences around a cell their rails. The first 8 tiles of "things" have every mix of left, right and up. */
function joinFences(tx: Tx, { map, x, y }: Place) {
  const fenceAt = (x: number, y: number) => (tx.tile({ map, x, y }, "Fringe").class === "fence" ? 1 : 0);
  for (const [a, b] of [[x, y], [x - 1, y], [x + 1, y], [x, y + 1]]) {
    const index = fenceAt(a - 1, b) + 2 * fenceAt(a + 1, b) + 4 * fenceAt(a, b - 1);
    if (fenceAt(a, b)) tx.setTile({ map, x: a, y: b }, "Fringe", { tileset: "things", index });
  }
}
