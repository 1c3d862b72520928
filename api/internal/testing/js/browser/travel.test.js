import assert from "node:assert/strict";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test, { after } from "node:test";
import { launch, onScreen, openGuest, PHONE, positionOf, until } from "../browser.js";
import { Server } from "../server.js";

const browser = await launch();
after(() => browser.close());

/** Writes two open maps of 6 by 6 tiles: b lies east of a, where players start. */
function writeNeighbours(folder) {
  const map = (title, objects) => `<map orientation="orthogonal" width="6" height="6" tilewidth="16" tileheight="16" backgroundcolor="#406030">
    <properties><property name="Name" value="${title}"/></properties>
    <objectgroup id="1" name="Objects">${objects}</objectgroup></map>`;
  writeFileSync(join(folder, "a.tmx"), map("West Field", `<object id="1" name="start" type="start" x="40" y="40"><point/></object>`));
  writeFileSync(join(folder, "b.tmx"), map("", ""));
  const maps = ["a", "b"].map((name, i) => ({ fileName: `${name}.tmx`, x: 96 * i, y: 0 }));
  writeFileSync(join(folder, "all.world"), JSON.stringify({ type: "world", maps }));
}

const standsOn = (page, map) =>
  until(page, `the player stands on ${map}`, (map) => {
    const { session, game } = window.everacre;
    return session.map.name === map && game.drawn !== null && session.me().velocity.x === 0;
  }, map);

test("a click on a map's last tile, or a tap beyond it, crosses to the neighbour and stops there", async (t) => {
  const server = await Server.startWith(t, writeNeighbours);
  const page = await openGuest(t, browser, server.url, PHONE);
  assert.equal(await page.textContent("#map-name"), "West Field");
  await page.mouse.click(...(await onScreen(page, 5.5, 3.5)));
  await standsOn(page, "b");
  assert.equal(await page.textContent("#map-name"), "b");
  const { x, y } = await positionOf(page);
  assert.ok(x < 1 && y === 3.5, `the player is at ${x}, ${y}`);
  await page.touchscreen.tap(...(await onScreen(page, -2.8, 1.5)));
  await standsOn(page, "a");
});

test("a player whose map is withdrawn is told why it moved", async (t) => {
  const server = await Server.startWith(t, writeNeighbours);
  const page = await openGuest(t, browser, server.url);
  await page.keyboard.down("ArrowRight");
  await standsOn(page, "b");
  await page.keyboard.up("ArrowRight");
  rmSync(join(server.world, "b.tmx"));
  await page.getByText("The map “b” was withdrawn").waitFor();
  await standsOn(page, "a");
});
