// Slimes chase and bite. data/slimes.csv says how many there are, and how strong.
import { chat, component, game, message, playerKind, refusal, table, timer, type Entity, type Place, type Tx } from "everacre/server";
import { bag, items } from "./bag";
import { did } from "./goals";
import { heal, wound } from "./health";
import { addFame } from "./leaderboard";
import { dropLoot } from "./loot";
import { inReach, swing } from "./reach";

const SIGHT = 5; // tiles
const RESPAWN = 30_000; // milliseconds

const kinds = table<{ kind: string; count: number; health: number; speed: number; bite: number; loot: string; fame: number }>("slimes");
export const foes = component<number[]>("foes", "server"); // the ids of those who have hit a slime
const respawn = timer<{ kind: string; at: Place }>("respawn");

export function addSlimes(tx: Tx, lairs: Place[]) {
  for (const { kind, count } of kinds.rows()) {
    for (let i = 0; i < count; i++) tx.spawn({ kind, at: lairs[Math.floor(Math.random() * lairs.length)] });
  }
}

for (const row of kinds.rows()) {
  game.define(row.kind, {
    onSpawn(tx, slime) {
      heal(slime, row.health);
      slime.setSpeed(row.speed);
    },
    thinkEvery: 700,
    think(tx, slime) {
      const prey = tx.near(slime.place(), SIGHT).find((other) => other.kind === playerKind);
      if (!prey || slime.pushed()) return;
      if (slime.distance(prey) > 1.2) slime.walkTo(prey.position());
      else if (wound(prey, slime, row.bite) === 0) faint(tx, prey);
    },
  });
}

function faint(tx: Tx, player: Entity) {
  heal(player);
  player.teleport(tx.start("village")!);
  chat.send(player, { text: "You fainted, and woke up in the village." });
}

message<number>("hit").handle((tx, player, id) => {
  const slime = inReach(tx, player).find((other) => other.id === id);
  const row = slime && kinds.get(slime.kind);
  if (!row || !player.inSight(slime)) throw refusal("You miss.");
  swing(player);

  const fighters = [...new Set([...(foes.get(slime) ?? []), player.id])];
  foes.set(slime, fighters);
  const weapons = Object.keys(bag.get(player) ?? {}).map((item) => items.get(item)?.damage ?? 1);
  if (wound(slime, player, Math.max(1, ...weapons)) > 0) return;

  // Each who fought, and is still in the cave, gets loot of its own, so there is nothing to quarrel over.
  for (const fighter of tx.onMap(slime.place().map).filter((other) => fighters.includes(other.id))) {
    dropLoot(tx, slime.place(), row.loot, fighter);
    addFame(fighter, row.fame);
    did(fighter, `slay ${slime.kind}`);
  }
  const puddle = tx.spawn({ kind: "puddle", at: slime.place() });
  puddle.showOnlyTo([]);
  respawn.start(puddle, RESPAWN, { kind: slime.kind, at: slime.place() });
  slime.remove();
});

respawn.handle((tx, puddle, slime) => {
  puddle.remove();
  tx.spawn(slime);
});
