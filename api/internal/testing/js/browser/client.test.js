import assert from "node:assert/strict";
import test, { after } from "node:test";
import { colorAt, inWorld, launch, onScreen, openGuest, openPage, PHONE, positionOf, submitAccount, until } from "../browser.js";
import { isWater, playThroughASave, WATER } from "../saving.js";
import { eventually, Server } from "../server.js";

const browser = await launch();
after(() => browser.close());

const arrivesAt = (page, x, y) =>
  eventually(`the player stands at ${x}, ${y}`, async () => {
    const at = await positionOf(page);
    return at.x === x && at.y === y;
  });

async function clickTo(page, x, y) {
  await page.mouse.click(...(await onScreen(page, x, y)));
}

test("a guest walks and chats, a save changes the pixels, and a reload fetches no zone again", async (t) => {
  const server = await Server.start(t);
  await playThroughASave(await openPage(t, browser, "about:blank"), server);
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
  const submit = (button, password) => submitAccount(page, button, NAME, password);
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
  const page = await openPage(t, browser, server.url, { viewport: { width: 480, height: 1000 } }); // the door lies below the game's buttons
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
