// Deeds are counted, and data/goals.csv pays for some. The client shows the next one.
import { component, table, type Entity } from "everacre/server";
import type { Counts, Goal } from "../types";
import { give } from "./bag";
import { addFame } from "./leaderboard";

const goals = table<Goal>("goals").share();
const deeds = component<Counts>("deeds", "owner");

export function did(player: Entity, deed: string) {
  const done = deeds.get(player) ?? {};
  done[deed] = (done[deed] ?? 0) + 1;
  deeds.set(player, done);

  const goal = goals.get(deed);
  if (goal?.times === done[deed]) {
    give(player, "coin", goal.coins);
    addFame(player, 5);
  }
}
