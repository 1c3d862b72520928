import type { Player, Realm } from "everacre/test";
import { bag } from "../rules/bag";
import type { Counts } from "../types";

/** Places in the village. */
export const TREE = { x: 21.5, y: 28.5 };
export const GRASS = { x: 23.5, y: 27.5 };
export const SHOP = { x: 34.5, y: 24.5 };
export const HOUSE_DOOR = { x: 39.5, y: 18.5 };
export const CAVE_MOUTH = { x: 52.5, y: 22.5 };

export function joinWith(realm: Realm, name: string, items: Counts): Player {
  const player = realm.join(name);
  realm.at(player.id()).do((tx) => bag.set(tx.entity(player.id())!, items));
  return player;
}

export const count = (player: Player, item: string): number => player.me().components.bag?.[item] ?? 0;

/** The class of the tile at a place, on the map where a player is. */
export function tileAt(realm: Realm, player: Player, { x, y }: { x: number; y: number }): string {
  let found = "";
  realm.at(player.id()).do((tx) => (found = tx.tile({ ...tx.entity(player.id())!.place(), x, y }, "Fringe").class));
  return found;
}
