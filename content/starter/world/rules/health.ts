// Players and slimes get hurt in the same way.
import { component, message, refusal, type Entity } from "everacre/server";
import type { Health } from "../types";
import { itemNamed, take } from "./bag";

const PLAYER_HEALTH = 10;

export const health = component<Health>("health", "everyone");
const hurt = message<number>("hurt");

export function heal(entity: Entity, most = PLAYER_HEALTH) {
  health.set(entity, { now: most, most });
}

/** Knocks the victim back, and returns the health that it has left. */
export function wound(victim: Entity, attacker: Entity, damage: number): number {
  const { now, most } = health.get(victim) ?? { now: PLAYER_HEALTH, most: PLAYER_HEALTH };
  const left = Math.max(now - damage, 0);
  health.set(victim, { now: left, most });
  hurt.broadcast(victim, damage);

  const from = attacker.position();
  const to = victim.position();
  const away = Math.atan2(to.y - from.y, to.x - from.x);
  victim.push({ x: 5 * Math.cos(away), y: 5 * Math.sin(away) }, 150);
  return left;
}

message<string>("eat").handle((tx, player, id) => {
  const item = itemNamed(id);
  if (item.use !== "eat") throw refusal("You cannot eat that.");
  if ((health.get(player)?.now ?? PLAYER_HEALTH) === PLAYER_HEALTH) throw refusal("You are not hurt. Save it for the cave, or sell it.");
  take(player, item.id);
  heal(player);
});
