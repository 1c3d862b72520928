// A client may send anything at all. These check what it points at.
import { component, refusal, type Entity, type Place, type Point, type Tx } from "everacre/server";

const REACH = 3; // tiles
const PAUSE = 350; // milliseconds between two blows
const lastBlow = component<number>("lastBlow", "server");

/** The middle of a cell that the player can reach. */
export function cellInReach(player: Entity, { x, y }: Point): Place {
  const from = player.place();
  const cell = { map: from.map, x: Math.floor(x) + 0.5, y: Math.floor(y) + 0.5 };
  const near = Math.hypot(cell.x - from.x, cell.y - from.y) <= REACH; // false for what is no number
  if (!near) throw refusal("That is too far away.");
  return cell;
}

/** The entities that the player can reach and see, nearest first. */
export function inReach(tx: Tx, player: Entity): Entity[] {
  return tx.near(player.place(), REACH).filter((other) => other.shownTo(player));
}

/** Keeps a fast clicker from being a fast player. */
export function swing(player: Entity) {
  if (Date.now() < (lastBlow.get(player) ?? 0) + PAUSE) throw refusal("Not so fast.");
  lastBlow.set(player, Date.now());
}

/** Whether a cell is open grass. Roads are not, so nobody can block one. */
export function isFreeGrass(tx: Tx, at: Place): boolean {
  if (at.map !== "village" || tx.solid(at)) return false;
  const covered = ["Paths", "Cobbles and water", "Fringe"].some((layer) => tx.tile(at, layer).tileset);
  return !covered && !tx.near(at, 0.5).some((other) => other.kind === "crop");
}
