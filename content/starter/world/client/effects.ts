// Health bars, crops' clocks, and numbers that float up.
import { session, stage, type Point } from "everacre/client";
import type { Crop, Health } from "../types";
import { items } from "./state";

const FLOAT = 1400; // milliseconds

let floating: { text: string; color: string; at: Point; since: number }[] = [];

function write(ctx: CanvasRenderingContext2D, text: string, color: string, size: number, { x, y }: Point) {
  Object.assign(ctx, { font: `700 ${size}px system-ui`, textAlign: "center", lineWidth: 3, lineJoin: "round", strokeStyle: "#1a1420", fillStyle: color });
  ctx.strokeText(text, x, y);
  ctx.fillText(text, x, y);
}

session.on("message", (name, value, about) => {
  const now = performance.now();
  const victim = session.entities.get(about);
  if (name === "hurt" && victim) {
    stage.play(victim, "hurt");
    const color = about === session.id ? "#ff8a7a" : "#ffffff";
    floating.push({ text: `−${value}`, color, at: { ...session.sample(victim).position }, since: now });
  } else if (name === "gained") {
    const since = Math.max(now, (floating.at(-1)?.since ?? 0) + 400); // one after another
    floating.push({ text: `+${value.count} ${items.get(value.item)?.name}`, color: "#ffd95a", at: { ...session.me().position }, since });
  }
});

stage.overAll((ctx, { now }) => {
  floating = floating.filter(({ since }) => now < since + FLOAT);
  for (const { text, color, at, since } of floating) {
    if (now >= since) write(ctx, text, color, 16, stage.toScreen({ x: at.x, y: at.y - 2 - (1.5 * (now - since)) / FLOAT }));
  }
});

stage.overEntities((ctx, entity, { height }) => {
  const health: Health | undefined = entity.components.get("health");
  if (health && session.map.name === "cave") {
    ctx.fillStyle = "#1a1420";
    ctx.fillRect(-17, height + 1, 34, 7);
    ctx.fillStyle = entity.kind === "player" ? "#97d163" : "#e0505f";
    ctx.fillRect(-16, height + 2, (32 * health.now) / health.most, 5);
  }

  const crop: Crop | undefined = entity.components.get("crop");
  if (crop?.farmer === session.id) write(ctx, timeLeft(crop.ripeAt), "#ffffff", 11, { x: 0, y: height + 10 });
});

function timeLeft(until: number): string {
  const seconds = Math.ceil((until - Date.now()) / 1000);
  if (seconds <= 0) return "Ripe";
  if (seconds < 100) return `${seconds} s`;
  return seconds < 6000 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`;
}
