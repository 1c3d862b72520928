// A click or a tap walks to a thing, and then does what suits it.
import { session, stage, type Entity, type Point } from "everacre/client";
import { ask, bag, built, items, ui } from "./state";
import { treeAt } from "./trees";

const REACH = 1.7; // tiles; the server allows more, since it sees the player a moment late
const BLOW = 500; // milliseconds

let taps = 0;

stage.onTap((tap) => {
  taps++;
  ui.window = "";
  const { entity } = tap;
  const cell = { x: Math.floor(tap.x) + 0.5, y: Math.floor(tap.y) + 0.5 };
  const tree = treeAt(tap);
  const held = bag()[ui.holding] ? items.get(ui.holding) : undefined;

  const shopkeeper = [...session.entities.values()].find((other) => other.kind === "shopkeeper" && isAt(other, tap));
  if (shopkeeper) return shopAt(shopkeeper); // even behind a crowd
  if (entity && isSlime(entity)) return fight(entity);
  if (entity?.kind === "ladder") return walkAndAsk(entity, "to the square");
  if (isMine(cell)) return walkAndAsk(cell, "pick up", cell);
  if (entity?.kind === "crop" && !held) return walkAndAsk(entity, "harvest", entity.id);
  if (tree) return walkAndAsk(tree, "chop", tree);
  if (held) return walkAndAsk(cell, held.use === "plant" ? "plant" : "build", { item: held.id, ...cell });
});

const isSlime = (entity: Entity) => entity.kind !== "player" && entity.components.has("health");

function isAt(entity: Entity, { x, y }: Point): boolean {
  const feet = session.sample(entity).position;
  return Math.hypot(x - feet.x, y - feet.y + 0.5) < 1.2;
}

function isMine(cell: Point): boolean {
  const here = session.map.instance || session.map.name;
  return built().some(({ map, x, y }) => map === here && x === cell.x && y === cell.y);
}

async function walkAndAsk(goal: Entity | Point, message: string, value?: unknown) {
  if (await stage.walkTo(goal, REACH)) ask(message, value);
}

async function shopAt(shopkeeper: Entity) {
  ui.holding = "";
  if (await stage.walkTo(shopkeeper, REACH)) ui.window = "shop";
}

let lastBlow = 0;

/** Fights until the slime is gone, or the player does something else. */
async function fight(slime: Entity) {
  const tap = taps;
  while (tap === taps && (await stage.walkTo(slime, REACH))) {
    if (performance.now() - lastBlow > BLOW) {
      lastBlow = performance.now();
      ask("hit", slime.id);
    }
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
}

session.on("map", () => Object.assign(ui, { holding: "", window: "" }));
stage.onKey("Escape", () => Object.assign(ui, { holding: "", window: "" }));
