// Plays the starter game in a page as a player does: with taps on the world, and presses of its buttons.

import assert from "node:assert/strict";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { onScreen, until } from "./browser.js";
import { eventually } from "./server.js";

export const TREE = { x: 21.5, y: 28.5 };
const DOORS = { cave: { x: 52.5, y: 22.5 }, house: { x: 39.5, y: 18.5 } };

/** Saves a file of a folder with one piece of its text replaced. */
export function edit(dir, name, from, to) {
  const path = join(dir, name);
  const text = readFileSync(path, "utf8");
  const changed = text.replace(from, () => to);
  assert.notEqual(changed, text, `${name} lacks ${from}`);
  writeFileSync(join(dir, ".saving"), changed);
  renameSync(join(dir, ".saving"), path);
}

export const idOf = (page) => page.evaluate(() => window.everacre.session.id);

/** Waits until the bag holds so many of an item. */
export const holds = (page, item, count) =>
  until(
    page,
    `the bag holds ${count} ${item}`,
    ([item, count]) => {
      const { owned, id } = window.everacre.session;
      return (owned.get(id)?.get("bag")?.[item] ?? 0) === count;
    },
    [item, count],
  );

export const onMap = (page, name) =>
  until(page, `the ${name} is drawn`, (name) => window.everacre.session.map.name === name && window.everacre.game.drawn !== null, name);

/** The name of the tileset that a cell of the fringe shows. */
export const fringeAt = (page, place) =>
  page.evaluate(({ x, y }) => {
    const { map } = window.everacre.session;
    const tile = map.tile(map.layout.layers.find(({ name }) => name === "Fringe").id, Math.floor(x), Math.floor(y));
    return map.layout.tilesets.find(({ id }) => id === tile?.tileset)?.name;
  }, place);

/** The entities of a kind that a page knows of, the nearest first. */
export const seen = (page, kind) =>
  page.evaluate((kind) => {
    const { session } = window.everacre;
    const me = session.me().position;
    return [...session.entities.values()]
      .filter((entity) => entity.kind === kind)
      .map((entity) => ({ id: entity.id, ...session.sample(entity).position }))
      .sort((a, b) => Math.hypot(a.x - me.x, a.y - me.y) - Math.hypot(b.x - me.x, b.y - me.y));
  }, kind);

/** Taps a place among the tiles, or clicks it where there is no touch. */
export async function tap(page, { x, y }) {
  const touch = await page.evaluate(() => navigator.maxTouchPoints > 0);
  const at = await onScreen(page, x, y);
  await (touch ? page.touchscreen.tap(...at) : page.mouse.click(...at));
}

/** Saves a long walk. */
export async function goTo(server, page, { x, y }) {
  await server.admin("PATCH", `/v1/admin/entities/${await idOf(page)}`, { x, y });
  await until(page, "the player has been moved", ([x, y]) => {
    const { position } = window.everacre.session.me();
    return Math.hypot(position.x - x, position.y - y) < 0.1;
  }, [x, y]);
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
}

export async function openShop(server, page) {
  await goTo(server, page, { x: 33.5, y: 25.5 });
  await tap(page, { x: 34.5, y: 23.2 });
  await page.locator("#hud h3").waitFor();
}

export async function enter(server, page, map) {
  await goTo(server, page, { x: DOORS[map].x, y: DOORS[map].y + 2 });
  await tap(page, DOORS[map]);
  await onMap(page, map);
}

/** Makes a change to the folder, and waits until the server plays it. */
export async function played(server, change) {
  const loads = () => server.log.split(/published (?:the script|a table)/).length;
  const before = loads();
  change();
  await eventually("the game is published", () => loads() > before);
}
