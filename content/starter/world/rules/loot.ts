// Loot is private: one player sees it, and takes it by walking over it.
import { component, game, look, playerKind, type Entity, type Place, type Tx } from "everacre/server";
import { give } from "./bag";

const holds = component<string>("holds", "server");

export function dropLoot(tx: Tx, at: Place, item: string, player: Entity) {
  const loot = tx.spawn({ kind: "loot", at });
  holds.set(loot, item);
  look.set(loot, { name: item });
  loot.showOnlyTo([player]);
}

game.define("loot", {
  thinkEvery: 100,
  think(tx, loot) {
    const finder = tx.near(loot.place(), 0.9).find((other) => other.kind === playerKind && loot.shownTo(other));
    if (!finder) return;
    give(finder, holds.get(loot)!);
    loot.remove();
  },
});
