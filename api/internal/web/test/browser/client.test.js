import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import test, { after } from "node:test";
import { colorAt, inWorld, LAN_HOST, launch, onScreen, openGuest, openPage, PHONE, positionOf, until } from "../browser.js";
import { eventually, Server } from "../server.js";

const browser = await launch();
after(() => browser.close());

/** A tile of the starter world's terrain: open water. */
const WATER = 137;
const isWater = ([red, , blue]) => blue > red + 60;

const arrivesAt = (page, x, y) =>
  eventually(`the player stands at ${x}, ${y}`, async () => {
    const at = await positionOf(page);
    return at.x === x && at.y === y;
  });

async function clickTo(page, x, y) {
  await page.mouse.click(...(await onScreen(page, x, y)));
}

/** Collects the zones that the server sends to a page. */
function countZones(page) {
  const replies = [];
  page.on("response", (response) => response.url().endsWith("/v1/sync") && replies.push(response.json()));
  return async () => (await Promise.all(replies.splice(0))).flatMap((reply) => reply.zones.map((zone) => zone.kind));
}

test("a save changes the pixels, by a diff, and a reload fetches no zone again", async (t) => {
  const server = await Server.start(t);
  // On such an address a browser withholds crypto.subtle.
  const page = await openPage(t, browser, "about:blank");
  const zonesSent = countZones(page);
  await page.goto(`${server.url.replace("127.0.0.1", LAN_HOST)}/?guest`);
  await inWorld(page);
  assert.equal(await page.evaluate(() => typeof crypto.subtle), "undefined");
  assert.deepEqual(await zonesSent(), Array(4).fill("snapshot"));

  assert.ok(!isWater(await colorAt(page, 29.5, 29.5)));
  server.setCell("village", "Over", 29, 29, WATER);
  await eventually("the new tile shows", async () => isWater(await colorAt(page, 29.5, 29.5)));
  assert.deepEqual(await zonesSent(), ["diff"]);
  assert.match(await page.textContent("#notice"), /revision 2 · 1 zone changed/);

  const id = await page.evaluate(() => window.everacre.session.id);
  await page.reload();
  await inWorld(page);
  await eventually("the new tile shows again", async () => isWater(await colorAt(page, 29.5, 29.5)));
  assert.deepEqual(await zonesSent(), []);
  assert.equal(await page.evaluate(() => window.everacre.session.id), id);

  // A repainted tileset changes no zone.
  copyFileSync(join(server.world, "tilesets/buildings.png"), join(server.world, "tilesets/terrain.png"));
  await eventually("the new art shows", async () => !isWater(await colorAt(page, 29.5, 29.5)));
  assert.deepEqual(await zonesSent(), []);
});

test("a restart of the server is survived", async (t) => {
  const server = await Server.start(t);
  const page = await openGuest(t, browser, server.url);
  await clickTo(page, 33.5, 26.5);
  await arrivesAt(page, 33.5, 26.5);
  const id = await page.evaluate(() => window.everacre.session.id);
  const saved = async () => (await server.admin("GET", `/v1/admin/entities/${id}`)).x;
  await eventually("the server knows of the walk", async () => (await saved()) === 33.5);

  await server.stop();
  await page.getByText("Reconnecting").waitFor();
  server.setCell("village", "Over", 29, 29, WATER);
  await server.run();
  await page.getByText("Reconnecting").waitFor({ state: "hidden" });
  await eventually("the edit made meanwhile shows", async () => isWater(await colorAt(page, 29.5, 29.5)));
  await arrivesAt(page, 33.5, 26.5);
  await clickTo(page, 28.5, 26.5);
  await eventually("the new server knows of the next walk", async () => (await saved()) === 28.5);
});

test("a player registers, and names and chat full of HTML stay text", async (t) => {
  const NAME = "<img src=x onerror=f()>";
  const LINE = '<script>f()</script><b id="bold">&amp;</b>';
  const server = await Server.start(t);
  const listener = await openGuest(t, browser, server.url);
  const page = await openPage(t, browser, server.url);
  const submit = async (button, password) => {
    await page.getByLabel("Name", { exact: true }).fill(NAME);
    await page.getByLabel("Password").fill(password);
    await page.getByRole("button", { name: button }).click();
  };
  await page.getByRole("button", { name: "Register" }).click();
  await submit("Register", "long enough");
  await page.getByPlaceholder("New character").fill(NAME);
  await page.getByRole("button", { name: "Create" }).click();
  await page.locator("#lobby").waitFor({ state: "hidden" });

  await page.keyboard.press("Enter");
  await page.keyboard.insertText(LINE);
  await page.keyboard.press("Enter");
  assert.deepEqual(await listener.locator("#chat-lines li").first().evaluate((li) => [...li.children].map((part) => part.textContent)), [NAME, LINE]);
  assert.equal(await listener.locator("#chat-lines :is(img, script, b)").count(), 0);

  await page.getByRole("button", { name: "Leave" }).click();
  await page.getByRole("button", { name: `Log out ${NAME}` }).click();
  await page.getByRole("button", { name: "Log in" }).click();
  await submit("Log in", "not the password");
  assert.match(await page.locator("#lobby-error:visible").textContent(), /password is wrong/);
  await submit("Log in", "long enough");
  assert.equal(await page.locator("#characters .enter").textContent(), `${NAME}village`);
  assert.equal(await page.locator("#roster img").count(), 0);
  await page.locator("#characters .enter").click();
  await inWorld(page);

  const id = await page.evaluate(() => window.everacre.session.id);
  await server.admin("POST", `/v1/admin/players/${id}/kick`, { reason: LINE });
  assert.ok((await page.locator("#lobby-error:visible").textContent()).endsWith(LINE));
});

test("one click plays, and a click on the inn's door leads in and the keys lead out", async (t) => {
  const server = await Server.start(t);
  const page = await openPage(t, browser, server.url, { viewport: { width: 480, height: 800 } });
  await page.getByRole("button", { name: "Play as a guest" }).click();
  await inWorld(page);

  const isRed = ([red, green]) => red > green + 40;
  await page.keyboard.press("o");
  assert.match(await page.textContent("#figures"), /Received\d+ B\/s/);
  await eventually("the fountain is marked as a wall", async () => isRed(await colorAt(page, 29.1, 24.9)));
  await page.keyboard.press("o");

  await clickTo(page, 30.5, 17.5); // the fountain is in the way
  await until(page, "the inn is drawn", () => window.everacre.session.map.name === "inn" && window.everacre.game.drawn !== null);
  assert.equal(await page.textContent("#map-name"), "inn");
  await page.keyboard.down("ArrowDown");
  await until(page, "the player is back", () => window.everacre.session.map.name === "village");
});

test("on a phone, a tap walks and a drag steers", async (t) => {
  const server = await Server.start(t);
  const page = await openGuest(t, browser, server.url, PHONE);
  await page.touchscreen.tap(...(await onScreen(page, 30.5, 29.5)));
  await arrivesAt(page, 30.5, 29.5);

  const devtools = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
  await touch("touchStart", { x: 200, y: 500 });
  await touch("touchMove", { x: 200, y: 580 });
  await eventually("the player walks down", async () => (await positionOf(page)).y > 30.5);
  await touch("touchEnd");
  await until(page, "the player stops", () => window.everacre.session.me().velocity.y === 0);
  assert.equal((await positionOf(page)).x, 30.5);
});
