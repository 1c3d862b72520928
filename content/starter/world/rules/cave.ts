// All who are in the cave share it. When the last has left, the next visitor gets a new one.
import { game, message, type Point, type Tx } from "everacre/server";
import { heal } from "./health";
import { addSlimes } from "./slimes";

const SIZE = 48;
const MIDDLE = SIZE / 2;
const TUNNELS = 4;

const pick = <T>(choices: T[]) => choices[Math.floor(Math.random() * choices.length)];

game.onEnterArea((tx, player, area) => {
  if (area.type !== "cave_mouth") return;
  const cave = tx.instance({ map: "cave", key: "shared", width: SIZE, height: SIZE, linger: 10_000 });
  heal(player);
  player.teleport({ map: cave, x: MIDDLE + 0.5, y: MIDDLE + 1.5 });
});

// This runs once for each new instance, in its own shard, before anyone arrives.
game.onInstance((tx, map) => {
  if (tx.instanceAt(map)?.map === "cave") dig(tx, map);
});

function dig(tx: Tx, map: string) {
  const paint = (x: number, y: number, tile: string) => tx.setTile({ map, x, y }, "Ground", { class: tile });
  const hollow = (x: number, y: number, radius: number) =>
    tx.fillTiles(map, { x: x - radius, y: y - radius, width: 2 * radius + 1, height: 2 * radius + 1 }, "Ground", { class: "floor" });

  tx.fillTiles(map, { width: SIZE, height: SIZE }, "Ground", { class: "rock" });
  hollow(MIDDLE, MIDDLE, 3);

  // Each tunnel staggers outward from the middle, so all of the cave can be reached.
  const trail: Point[] = [];
  for (let tunnel = 0; tunnel < TUNNELS; tunnel++) {
    const heading = (2 * Math.PI * (tunnel + Math.random())) / TUNNELS;
    for (let x = MIDDLE, y = MIDDLE; Math.hypot(x - MIDDLE, y - MIDDLE) < MIDDLE - 6; ) {
      const angle = heading + (Math.random() - 0.5) * 4;
      x += Math.round(Math.cos(angle));
      y += Math.round(Math.sin(angle));
      hollow(x, y, pick([1, 1, 1, 2]));
      trail.push({ x, y });
    }
  }

  for (let y = 0; y < SIZE - 1; y++) {
    for (let x = 0; x < SIZE; x++) {
      if (tx.solid({ map, x, y: y + 1 })) continue;
      if (tx.solid({ map, x, y })) paint(x, y, pick(["cliff", "cliff", "cliff", "cliff", "crystal"]));
      else if (Math.random() < 0.08) paint(x, y, pick(["pebbles", "pebbles", "mushrooms"]));
    }
  }

  const lairs = trail.filter(({ x, y }) => Math.hypot(x - MIDDLE, y - MIDDLE) > 7);
  addSlimes(tx, lairs.map(({ x, y }) => ({ map, x: x + 0.5, y: y + 0.5 })));
  tx.spawn({ kind: "ladder", name: "Way out", at: { map, x: MIDDLE + 0.5, y: MIDDLE - 1.5 } });
}

// A tap on the ladder asks for this. It also frees a player who has been fenced in.
message("to the square").handle((tx, player) => player.teleport(tx.start("village")!));
