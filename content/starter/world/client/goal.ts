// The next goal of data/goals.csv, with an arrow that shows where it is.
import { el, session, stage, type Point } from "everacre/client";
import { toggleLeaders } from "./leaderboard";
import { ask, bag, deeds, fame, goals, nearest, ui } from "./state";
import { treesAround } from "./trees";

const DOORS: Record<string, Point> = { house_door: { x: 39.5, y: 18.5 }, cave_mouth: { x: 52.5, y: 22.5 } };

const nextGoal = () => goals.rows().find((goal) => (deeds()[goal.deed] ?? 0) < goal.times);

stage.panel("top-left", () => {
  const goal = nextGoal();
  return [
    el("p", { className: "goal" },
      goal?.text ?? "You have done it all. Now change the game: open rules/trees.ts.",
      goal && goal.times > 1 && el("b", {}, ` ${deeds()[goal.deed] ?? 0}/${goal.times}`)),
    el("div", { className: "purse" },
      el("span", { title: "Coins" }, stage.picture("coin", 20), bag().coin ?? 0),
      el("button", { ariaLabel: "Hall of fame", onclick: toggleLeaders }, stage.picture("trophy", 20), fame()),
      el("button", { onclick: () => ask("to the square") }, "To the square")),
  ];
});

function placeOf(where: string): Point | undefined {
  const entities = [...session.entities.values()].filter((entity) => (entity.components.get("crop")?.farmer ?? session.id) === session.id);
  const ofKind = (kind: string) => nearest(entities.filter((entity) => entity.kind === kind).map((entity) => session.sample(entity).position));
  if (session.map.name === "cave") return ofKind("loot") ?? ofKind(nextGoal()?.deed.split(" ")[1] ?? "") ?? ofKind("ladder");
  if (session.map.name !== "village") return undefined;
  if (where === "tree") return nearest(treesAround(session.me().position, 12));
  return DOORS[where] ?? ofKind(where);
}

let target: Point | undefined;
let lastDeed: string | undefined;
setInterval(() => {
  const goal = nextGoal();
  target = goal?.where ? placeOf(goal.where) : undefined;
  if (lastDeed === "fence" && goal?.deed !== "fence") ui.holding = ""; // or the next tap would build one more
  lastDeed = goal?.deed;
}, 100);

// The arrow bobs over a target that is on the screen, and else points the way from the player.
stage.overAll((ctx, { width, height, now }) => {
  if (!target) return;
  const bob = 4 * Math.sin(now / 150);
  const to = stage.toScreen(target);
  if (to.x > 0 && to.x < width && to.y > 160 && to.y < height) {
    ctx.translate(to.x, stage.toScreen({ x: target.x, y: target.y - 1.6 }).y - 16 + bob);
    ctx.rotate(Math.PI / 2);
  } else {
    const from = stage.toScreen(session.me().position);
    ctx.translate(from.x, from.y);
    ctx.rotate(Math.atan2(to.y - from.y, to.x - from.x));
    ctx.translate(100 + bob, 0);
  }
  const arrow = new Path2D("M0 0 L-16 -14 v8 h-14 v12 h14 v8 Z");
  Object.assign(ctx, { fillStyle: "#ffd95a", strokeStyle: "#49323b", lineWidth: 5, lineJoin: "round" });
  ctx.stroke(arrow);
  ctx.fill(arrow);
});
