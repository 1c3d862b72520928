// Fame ranks every character, online or not.
import { component, message, ranking, type Entity } from "everacre/server";
import type { Leaders } from "../types";

const fame = component<number>("fame", "owner");
const byFame = ranking(fame, "");
const leaders = message<Leaders>("leaders");

export function addFame(player: Entity, points: number) {
  fame.set(player, (fame.get(player) ?? 0) + points);
}

leaders.handle((tx, player) => leaders.send(player, { top: byFame.top(tx, 10), rank: byFame.rank(player) }));
