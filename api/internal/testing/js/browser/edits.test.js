import assert from "node:assert/strict";
import test, { after } from "node:test";
import { inWorld, launch, openGuest, openTab, positionOf, until } from "../browser.js";
import { GRASS, saveMeadow, sees, send, startBuilding, STONE, WATER } from "../building.js";
import { confirm, openConsoleAt, press, shows } from "../console.js";
import { eventually } from "../server.js";

const browser = await launch();
after(() => browser.close());

const WALL = { x: 13, y: 8, width: 1, height: 5 };

/** Runs in the page. Counts the squares that are painted, and notes each colour that a frame gives a place. */
function watchFrames([x, y]) {
  const watch = (window.watch = { painted: 0, colors: [] });
  const transfer = OffscreenCanvas.prototype.transferToImageBitmap;
  OffscreenCanvas.prototype.transferToImageBitmap = function () {
    watch.painted++;
    return transfer.call(this);
  };
  const look = () => {
    const { renderer, view } = window.everacre.game.drawn;
    const pixel = renderer.projection.toPixel(x, y);
    const { data } = document.querySelector("canvas").getContext("2d").getImageData(pixel.x * view.scale + view.x, pixel.y * view.scale + view.y, 1, 1);
    const color = String(data.slice(0, 3));
    if (watch.colors.at(-1) !== color) watch.colors.push(color);
    requestAnimationFrame(look);
  };
  look();
}

async function stopsAtTheWall(page) {
  await page.evaluate(() => {
    const { session } = window.everacre;
    window.causes = [];
    session.on("correction", (cause) => window.causes.push(cause));
  });
  await page.keyboard.down("ArrowRight");
  await until(page, "the wall stops the player", () => {
    const { position, velocity } = window.everacre.session.me();
    return position.x > 12 && velocity.x === 0;
  });
  await page.keyboard.up("ArrowRight");
  return positionOf(page);
}

test("one player builds a wall, which another sees and stops at, through a restart and a builder's save", async (t) => {
  const server = await startBuilding(t, browser);
  const builder = await openGuest(t, browser, server.url, { viewport: { width: 200, height: 200 } });
  const page = await openGuest(t, browser, server.url);
  await sees(page, GRASS, 13, 9);
  const fetches = [];
  page.on("request", (request) => request.url().endsWith("/v1/edits") && fetches.push(request));
  await page.evaluate(watchFrames, [13.5, 8.5]);

  await send(builder, "build", WALL);
  await sees(page, STONE, 13, 8);
  await until(page, "a frame has shown it", (stone) => window.watch.colors.includes(stone), STONE);
  assert.equal(await page.evaluate(() => window.watch.painted), 1, "squares that the wall does not touch were painted");
  await builder.close();

  const { x } = await stopsAtTheWall(page);
  assert.ok(x < 13, `the player is at ${x}`);
  const id = await page.evaluate(() => window.everacre.session.id);
  await eventually("the server has the same place", async () => (await server.admin("GET", `/v1/admin/entities/${id}`)).x === x);
  assert.deepEqual(await page.evaluate(() => window.causes), []);

  await server.stop();
  await page.getByText("Reconnecting").waitFor();
  await server.run();
  await page.getByText("Reconnecting").waitFor({ state: "hidden" });
  saveMeadow(server.world, (layer, column) => (layer === "Ground" ? 1 + Number(column >= 13) : 0));
  await sees(page, WATER, 14, 8);
  assert.deepEqual(await page.evaluate(() => window.watch.colors), [GRASS, STONE], "some frame lacked the wall");

  await page.reload();
  await inWorld(page);
  await sees(page, STONE, 13, 8);
  assert.deepEqual([await page.evaluate(() => window.everacre.session.map.solid(13, 10)), fetches.length], [true, 0]);
});

test("edits follow a player to another tab, far away and back, and through instances", async (t) => {
  const server = await startBuilding(t, browser);
  const page = await openGuest(t, browser, server.url);
  await send(page, "build", WALL);
  const tab = await openTab(page, `${server.url}/?guest`);
  await inWorld(tab);
  await sees(tab, STONE, 13, 8);

  await send(page, "go", { x: 300.5, y: 10.5 });
  await until(page, "the wall is out of view", () => !window.everacre.session.map.zoneAt(13, 8));
  await send(tab, "build", { x: 14, y: 8, width: 1, height: 1 });
  await sees(tab, STONE, 14, 8);
  await tab.close();
  await send(page, "go", { x: 10.5, y: 10.5 });
  await sees(page, STONE, 14, 8);
  await sees(page, STONE, 13, 8);

  const stones = () => page.evaluate(() => [7, 8, 13].filter((x) => window.everacre.session.map.solid(x, 8)));
  async function enter(...message) {
    const from = await page.evaluate(() => window.everacre.session.map.instance);
    await send(page, ...message);
    await until(page, "the player is there", (from) => window.everacre.session.map.instance !== from && window.everacre.game.drawn !== null, from);
  }
  for (const [house, x] of [["ada", 7], ["bo", 8]]) {
    await enter("visit", house);
    assert.deepEqual(await stones(), []);
    await send(page, "build", { x, y: 8, width: 1, height: 1 });
    await sees(page, STONE, x, 8);
  }
  await enter("visit", "ada");
  assert.deepEqual(await stones(), [7]);
  await sees(page, STONE, 7, 8);
  await sees(page, GRASS, 8, 8);

  await enter("descend");
  await sees(page, WATER, 13, 8);
  await sees(page, STONE, 12, 10);
  const solid = await page.evaluate(() => [12, 13, 39, 40].map((x) => window.everacre.session.map.solid(x, 10)));
  assert.deepEqual(solid, [true, false, false, true]);
});

/** Runs in the console. Where a cell is on a picture of a whole map of some size, and its colour there. */
function probe([x, y, width, height]) {
  const canvas = document.querySelector("#terrain");
  const tile = 0.96 * Math.min(canvas.width / width, canvas.height / height);
  const position = { x: canvas.width / 2 + (x + 0.5 - width / 2) * tile, y: canvas.height / 2 + (y + 0.5 - height / 2) * tile };
  return { position, color: [...canvas.getContext("2d").getImageData(position.x, position.y, 1, 1).data.slice(0, 3)] };
}

test("the console shows a map as played, marks what hides a builder's change, and clears a rectangle", async (t) => {
  const server = await startBuilding(t, browser);
  const player = await openGuest(t, browser, server.url, { viewport: { width: 200, height: 200 } });
  const page = await openConsoleAt(t, browser, `${server.url}/console#maps/meadow`);
  const looks = (what, at, holds) => eventually(what, async () => holds((await page.evaluate(probe, at)).color));
  const [left, right] = [[105, 14, 320, 20], [115, 14, 320, 20]];
  await press(page, "Edits");
  await shows(page, "#cells-edited", /^0 cells/);

  await send(player, "build", { x: 100, y: 0, width: 20, height: 20 });
  await shows(page, "#cells-edited", /^400 cells/);
  await looks("the edit is marked", left, ([red, , blue]) => red < 190 && blue > 60);
  saveMeadow(server.world, (layer, x) => (layer === "Ground" ? 1 : 2 * Number(x >= 110 && x < 120)));
  await shows(page, "#cells-hiding", /^200 cells/);
  await page.locator("#revisions li", { hasText: "Revision 2" }).waitFor({ state: "attached" });
  await press(page, "Edits"); // which ends the new revision's highlight
  await looks("what it hides is marked", right, ([red, green, blue]) => red > 200 && green > 80 && blue < 60);
  await press(page, "Marks");
  await looks("the stone shows", right, (color) => String(color) === STONE);

  for (const side of ["x", "y", "width", "height"]) await page.fill(`#clear-${side}`, { x: "110", y: "0" }[side] ?? "20");
  await press(page, "Clear edits");
  await confirm(page, "Clear");
  await shows(page, "#toast", "Cleared 200 cells");
  await looks("the builder's change shows", right, (color) => String(color) === WATER);

  await send(player, "descend");
  await page.locator("#map-list a", { hasText: "instance" }).click();
  await looks("a generated instance shows", [12, 10, 40, 16], (color) => String(color) === STONE);
  await press(page, "Edits");
  for (const corner of [[13, 11], [11, 9]]) {
    await page.locator("#figures").click({ position: (await page.evaluate(probe, [...corner, 40, 16])).position });
  }
  await press(page, "Clear edits");
  await shows(page, "dialog", "3 × 3 tiles from 11, 9");
  await confirm(page, "Clear");
  await until(player, "the player's wall is gone", () => !window.everacre.session.map.solid(12, 10));
});
