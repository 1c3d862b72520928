// One door leads each player to a house of its own: a saved copy of house.yaml.
import { game, type Entity, type Place, type Tx } from "everacre/server";

const keyOf = (player: Entity) => `of ${player.id}`;
const houseOf = (tx: Tx, player: Entity) => tx.instance({ map: "house", key: keyOf(player), saved: true });

game.onEnterArea((tx, player, area) => {
  if (area.type === "house_door") player.teleport(tx.start(houseOf(tx, player))!);
});

game.onDelete((tx, player) => tx.deleteInstance(houseOf(tx, player)));

export function isFreeFloor(tx: Tx, player: Entity, at: Place): boolean {
  const atHome = tx.instanceAt(at.map)?.key === keyOf(player);
  return atHome && tx.tile(at, "Ground").class === "floor" && !tx.solid(at);
}
