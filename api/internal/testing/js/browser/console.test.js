import assert from "node:assert/strict";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test, { after } from "node:test";
import { WebSocket } from "ws";
import { Client } from "../../../../sdk/js/everacre.js";
import { launch, openGuest, openPage, PHONE, until } from "../browser.js";
import { confirm, DESKTOP, openConsoleAt, press, shows, signIn } from "../console.js";
import { ADMIN_TOKEN, eventually, Server } from "../server.js";

const browser = await launch();
after(() => browser.close());

const HTML = "<img src=x onerror=a()>";
/** A tile of the starter world's terrain: open water. */
const WATER = 137;

const openConsole = (t, server, place, options) => openConsoleAt(t, browser, `${server.url}/console${place}`, options);

/** Runs in the page. Where a place in the village is on a canvas that shows all of it, and its colour there. */
function probe([selector, x, y]) {
  const canvas = document.querySelector(selector);
  const tile = 0.96 * Math.min(canvas.width / 64, canvas.height / 48);
  const position = { x: canvas.width / 2 + (x - 32) * tile, y: canvas.height / 2 + (y - 24) * tile };
  return { position, color: [...canvas.getContext("2d").getImageData(position.x, position.y, 1, 1).data] };
}

const looksLike = (page, what, at, holds) => eventually(what, async () => holds((await page.evaluate(probe, at)).color));

test("the console refuses a visitor without the token", async (t) => {
  const server = await Server.start(t);
  const page = await openPage(t, browser, `${server.url}/console`, DESKTOP);
  await page.waitForSelector("#sign-in");
  for (const wrong of ["guess", "пароль"]) {
    await page.reload();
    await signIn(page, wrong);
    await shows(page, "#sign-in-error", "not this server's admin token");
    assert.ok(await page.isHidden("#console"));
  }

  await signIn(page, ADMIN_TOKEN);
  await shows(page, "#map-list", "village");
  await page.reload();
  await shows(page, "#map-list", "village");
  await press(page, "Sign out");
  await page.waitForSelector("#sign-in");
  assert.deepEqual(await page.evaluate(() => [sessionStorage.length, localStorage.length]), [0, 0]);
});

test("a save is highlighted, and a rollback takes it back", async (t) => {
  const server = await Server.start(t);
  const page = await openConsole(t, server, "#maps/village");
  const cell = ["#terrain", 27.5, 29.5];
  const isWater = ([red, , blue]) => blue > red + 60;
  const paving = ["#terrain", 33.5, 26.5];
  await looksLike(page, "the square is drawn", paving, ([, green]) => green > 100);
  const { color: undimmed } = await page.evaluate(probe, paving);
  assert.ok(!isWater((await page.evaluate(probe, cell)).color));
  const cover = await page.locator("#figures").evaluate((canvas) => getComputedStyle(canvas).backgroundColor);
  assert.equal(cover, "rgba(0, 0, 0, 0)", "the entities' canvas hides the terrain");
  const zoneHashes = async () => (await server.admin("GET", "/v1/maps/village")).zones.map(({ hash }) => hash);
  const before = await zoneHashes();

  server.setCell("village", "Over", 27, 29, WATER);
  await shows(page, "#revisions li", /Revision 2.*1 tile in 1 zone/);
  const [saved] = (await server.admin("GET", "/v1/admin/history?map=village")).maps[0].revisions;
  await shows(page, "#revisions li", `diff ${saved.diff_bytes} B`);
  await looksLike(page, "the water shows", cell, isWater);
  await eventually("its edge is gold", async () => {
    const near = await Promise.all([28.9, 29, 29.1].map((y) => page.evaluate(probe, ["#terrain", 27.5, y])));
    return near.some(({ color }) => String(color) === "255,217,90,255");
  });
  await looksLike(page, "the rest is dimmed", paving, ([, green]) => green < undimmed[1]);
  assert.notDeepEqual(await zoneHashes(), before);

  await press(page.locator("#revisions li", { hasText: "Revision 1" }), "Roll back");
  await confirm(page, "Roll back");
  await shows(page, "#revisions li", /Revision 3.*Back to revision 1/);
  await page.waitForSelector("#pinned");
  await looksLike(page, "the water is gone", cell, (color) => !isWater(color));
  assert.deepEqual(await zoneHashes(), before);
});

test("a broken save shows its file and line until it is mended", async (t) => {
  const server = await Server.start(t);
  const page = await openConsole(t, server, "#problems");
  await shows(page, "#problem-summary", "0 errors");
  const path = join(server.world, "inn.tmx");
  const good = readFileSync(path, "utf8");
  const lines = good.split("\n");
  writeFileSync(path, lines.with(5, "<layer <oops").join("\n"));
  await shows(page, "#problem-list code", /^inn\.tmx:6$/);
  await page.click("#top a[href='#players']");
  await shows(page, "#latest-problem", "inn.tmx:6");
  writeFileSync(path, good);
  await page.waitForSelector("#latest-problem", { state: "hidden" });
});

test("a player is kicked, from a phone", async (t) => {
  const server = await Server.start(t);
  const player = await openGuest(t, browser, server.url);
  const page = await openConsole(t, server, "#players", PHONE);
  await press(page.locator("#player-list"), "Kick");
  await page.fill("dialog input", "x".repeat(501));
  await press(page.locator("dialog"), "Kick");
  await shows(page, "dialog .error", "at most 500 bytes");
  await page.fill("dialog input", "Time for bed");
  await confirm(page, "Kick");
  await shows(player, "#lobby-error", "Time for bed");
  await shows(page, "#player-pages", "Nobody is online");
});

test("HTML in a name, a component or a reason stays text, and a ban can be lifted", async (t) => {
  const server = await Server.start(t);
  const client = new Client(server.url, { WebSocket });
  await client.register("ada", "a long password");
  const { id } = await client.createCharacter(HTML);
  const session = await client.enter(id);
  t.after(() => session.close());
  await server.admin("PATCH", `/v1/admin/entities/${id}`, { components: { motto: HTML } });

  const page = await openConsole(t, server, "#players");
  await page.locator("#player-list a", { hasText: HTML }).click();
  await shows(page, "#inspector h2", HTML);
  await shows(page, "#inspector .components dd", HTML);
  await shows(page, "#entity-list", HTML);
  await press(page.locator("#inspector"), "Ban");
  await shows(page, "dialog h2", HTML);
  await page.fill("dialog input", HTML);
  await confirm(page, "Ban");
  await assert.rejects(new Client(server.url).logIn("ada", "a long password"), { code: "banned" });

  await page.click("#top a[href='#players']");
  await shows(page, "#ban-list li", HTML);
  assert.equal(await page.locator("img[onerror]").count(), 0);
  await press(page, "Lift ban");
  await confirm(page, "Let in");
  await shows(page, "#ban-pages", "Nobody is banned");
  await new Client(server.url).logIn("ada", "a long password");
});

test("a click on the picture inspects an entity, as it changes", async (t) => {
  const server = await Server.start(t);
  const { id } = await server.admin("POST", "/v1/admin/entities", { kind: "chest", map: "village", x: 2.5, y: 45.5, components: { gold: 7 } });
  const page = await openConsole(t, server, "#maps/village");
  const at = ["#figures", 2.5, 45.5];
  await looksLike(page, "the chest is drawn", at, (color) => color[3] === 255);
  await page.click("#figures", { position: (await page.evaluate(probe, at)).position });
  await shows(page, "#inspector", new RegExp(`chest ${id}.*gold7`));
  await server.admin("PATCH", `/v1/admin/entities/${id}`, { components: { gold: 8 } });
  await shows(page, "#inspector", "gold8");
  await server.admin("DELETE", `/v1/admin/entities/${id}`);
  await shows(page, "#inspector .error", "no entity");
});

test("the plots fill, and the console says when the server is away and catches up after", async (t) => {
  const server = await Server.start(t);
  const page = await openConsole(t, server, "#plots");
  await shows(page, "#plots figure", /Tick timemean [\d.]+ ms/);
  await shows(page, "#plots figure", /Bandwidthout 0 B\/s/);
  await server.admin("POST", "/v1/admin/entities", { map: "village", x: 30, y: 26 });
  await shows(page, "#plots figure", /Checkpoint timemean [\d.,]+ ms/);

  await page.click("#top a[href='#maps']");
  await server.stop();
  await shows(page, "#away", "The server is away");
  copyFileSync(join(server.world, "inn.tmx"), join(server.world, "tavern.tmx"));
  await server.run();
  await page.waitForSelector("#away", { state: "hidden" });
  await shows(page, "#map-list", "tavern");
});

test("10,000 players and 500 maps are paged and searched, and fit a phone", async (t) => {
  const server = await Server.start(t);
  const page = await openPage(t, browser, `${server.url}/console#maps/village`, PHONE);
  // The lists are made up, since so many real players would make the test slow.
  const maps = Array.from({ length: 500 }, (_, i) => ({ name: `region/${"long".repeat(9)}-${i}`, revision: 1 }));
  const players = Array.from({ length: 10_000 }, (_, i) => ({ id: i + 1, kind: "player", name: `Bot ${i}.`, map: maps[i % 500].name, x: i % 64, y: i % 47 }));
  await page.route("**/v1/maps", (route) => route.fulfill({ json: { maps } }));
  await page.route("**/v1/admin/players", (route) => route.fulfill({ json: { players } }));
  await page.route("**/v1/admin/entities?*", (route) => route.fulfill({ json: { entities: players, total: players.length } }));
  await signIn(page, ADMIN_TOKEN);
  await shows(page, "#map-title", "10,000 players");
  await shows(page, "#map-pages", "1–50 of 500");
  await page.fill("#map-search", "-499");
  assert.deepEqual(await page.locator("#map-list .badge").allTextContents(), ["20"]);

  await page.click("#top a[href='#players']");
  await press(page.locator("#player-pages"), "Next page");
  await shows(page, "#player-pages", "51–100 of 10,000");
  assert.equal(await page.locator("#player-list li").count(), 50);
  await page.fill("#player-search", "bot 9999.");
  assert.deepEqual(await page.locator("#player-list a").allTextContents(), ["Bot 9999."]);
  for (const name of ["maps", "problems", "players", "plots"]) {
    await page.click(`#top a[href='#${name}']`);
    await page.waitForSelector(`#page-${name}`);
    await until(page, `${name} fits`, () => [...document.querySelectorAll(".page, #top")].every((part) => part.scrollWidth <= 390));
  }
});

test("a map too large for one picture is loaded around the view", async (t) => {
  const server = await Server.start(t);
  const tileset = readFileSync(join(server.world, "village.tmx"), "utf8").match(/<tileset firstgid="1"[^>]*\/>/)[0];
  const size = 'width="640" height="640"';
  // One tile in each of its 400 zones.
  const cells = Array.from({ length: 640 * 640 }, (_, i) => (i % 32 === 0 && Math.floor(i / 640) % 32 === 0 ? WATER : 0));
  const layer = `<layer id="1" name="Ground" ${size}><data encoding="csv">${cells}</data></layer>`;
  writeFileSync(join(server.world, "100% sea #1.tmx"), `<map orientation="orthogonal" ${size} tilewidth="16" tileheight="16">${tileset}${layer}</map>`);
  const page = await openConsole(t, server, "#maps");
  await page.locator("#map-list a", { hasText: "100% sea #1" }).click();
  await shows(page, "#map-note", "Showing 256 of 400 zones");
  await shows(page, "#revisions", "400 zones");

  const westmost = page.waitForRequest((request) => request.url().endsWith("/v1/sync") && request.postDataJSON().zones.some(({ x }) => x === 0));
  await until(page, "the map is drawn", () => document.querySelector("#terrain").getContext("2d").getImageData(0, 200, 500, 1).data.some(Boolean));
  for (let i = 0; i < 3; i++) await page.press("#figures", "ArrowLeft");
  await westmost;
});

test("a gateway's console lists bans and leaves out what only a realm has", async (t) => {
  const server = await Server.start(t, "gateway");
  const { id } = await new Client(server.url).register("ada", "a long password");
  await server.admin("PUT", `/v1/admin/accounts/${id}/ban`, { reason: "spam" });
  const page = await openConsole(t, server, "");
  await shows(page, "#ban-list li", /adaFor ever · spam/);
  assert.ok(await page.isVisible("#gateway"));
  assert.ok(await page.isHidden("#top a[href='#maps']"));
});
