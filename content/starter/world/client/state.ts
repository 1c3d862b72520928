import { session, type Point } from "everacre/client";
import type { Built, Counts, Goal, Item } from "../types";

// These stay current when their files are saved.
export const items = await session.table<Item>("items");
export const goals = await session.table<Goal>("goals");

const mine = (component: string) => session.owned.get(session.id)?.get(component);
export const bag = (): Counts => mine("bag") ?? {};
export const deeds = (): Counts => mine("deeds") ?? {};
export const built = (): Built[] => mine("built") ?? [];
export const fame = (): number => mine("fame") ?? 0;

export const ui = {
  /** The item that a tap on the ground puts down. */
  holding: "",
  window: "" as "" | "shop" | "leaders",
};

export function ask(message: string, value?: unknown) {
  if (session.state === "connected") session.send(message, value);
}

export function distanceTo({ x, y }: Point): number {
  const me = session.me().position;
  return Math.hypot(x - me.x, y - me.y);
}

export const nearest = <T extends Point>(places: T[]): T | undefined => places.sort((a, b) => distanceTo(a) - distanceTo(b))[0];
