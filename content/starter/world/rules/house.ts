// One door leads each player to a house of its own: a saved copy of house.yaml.
import { game, type Entity, type Place, type Tx } from "everacre/server";

const keyOf = (player: Entity) => `of ${player.id}`;

game.onEnterArea((tx, player, area) => {
  if (area.type !== "house_door") return;
  const house = tx.instance({ map: "house", key: keyOf(player), saved: true });
  player.teleport(tx.start(house)!);
});

game.onDelete((tx, player) => {
  const house = tx.findInstance("house", keyOf(player));
  if (house) tx.deleteInstance(house);
});

export function isFreeFloor(tx: Tx, player: Entity, at: Place): boolean {
  const atHome = at.map === tx.findInstance("house", keyOf(player));
  return atHome && tx.tile(at, "Ground").class === "floor" && !tx.solid(at);
}
