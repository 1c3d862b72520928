import assert from "node:assert/strict";
import test, { after } from "node:test";
import { WebSocket } from "ws";
import { Client } from "../../../../sdk/js/everacre.js";
import { launch } from "../browser.js";
import { confirm, openConsoleAt, press, shows } from "../console.js";
import { eventually, Server } from "../server.js";

const browser = await launch();
after(() => browser.close());

const openConsole = (t, server, place) => openConsoleAt(t, browser, `${server.url}/console${place}`);

/** Makes a guest whose characters are offline, and returns their ids. */
async function guestWith(server, ...names) {
  const client = new Client(server.url);
  await client.guest();
  const ids = [];
  for (const name of names) ids.push((await client.createCharacter(name)).id);
  return ids;
}

const banOf = async (server) => (await server.admin("GET", "/v1/admin/accounts?banned=true")).accounts[0].ban;

test("a second ban shortens the first only when that is asked for", async (t) => {
  const server = await Server.start(t);
  const [id] = await guestWith(server, "Troll");
  await server.admin("POST", `/v1/admin/players/${id}/ban`, { reason: "threats" });
  const page = await openConsole(t, server, `#maps/village/${id}`);
  await press(page.locator("#inspector"), "Ban");
  await page.getByLabel("Reason").fill("spam");
  await press(page.locator("dialog"), "Ban");
  await shows(page, "dialog .error", /longer ban.*threats/);
  assert.equal((await banOf(server)).until, undefined);

  await page.getByLabel("Replace it").check();
  await confirm(page, "Ban");
  const { reason, until } = await banOf(server);
  assert.deepEqual([reason, Date.parse(until) <= Date.now() + 3600_000], ["spam", true]);
});

test("the Ban dialog says that a guest can come back", async (t) => {
  const server = await Server.start(t);
  const [id] = await guestWith(server, "Troll");
  const page = await openConsole(t, server, `#maps/village/${id}`);
  await press(page.locator("#inspector"), "Ban");
  assert.match(await page.textContent("dialog"), /come straight back as a new guest.*--no-guests/);
});

test("the Banned list names characters, and follows bans that begin and end elsewhere", async (t) => {
  const server = await Server.start(t);
  const [id] = await guestWith(server, "Troll", "Second Troll");
  const page = await openConsole(t, server, "#players");
  await shows(page, "#ban-pages", "Nobody is banned");
  const { account } = await server.admin("GET", `/v1/admin/entities/${id}`);
  await server.admin("PUT", `/v1/admin/accounts/${account}/ban`, {});
  await shows(page, "#ban-list li", "Troll, Second Troll");
  await page.fill("#ban-search", "second");
  assert.equal(await page.locator("#ban-list li").count(), 1);
  await server.admin("PUT", `/v1/admin/accounts/${account}/ban`, { seconds: 1 });
  await shows(page, "#ban-pages", "Nobody is banned");
});

test("a ban in a realm shows its character at the gateway, and is not shortened there either", async (t) => {
  const gateway = await Server.start(t, "gateway");
  const realm = await Server.start(t, "serve", "--realm", "east", "--gateway", gateway.url);
  const [id] = await guestWith(gateway, "Troll");
  await realm.admin("POST", `/v1/admin/players/${id}/ban`, {});
  const page = await openConsole(t, realm, "#players");
  await page.waitForSelector("#ban-search", { state: "hidden" });
  await page.locator("#ban-pages a").click();
  await page.waitForURL(`${gateway.url}/console`);
  await shows(await openConsole(t, gateway, ""), "#ban-list li", "Troll");
  await assert.rejects(realm.admin("POST", `/v1/admin/players/${id}/ban`, { seconds: 60 }), /already_banned/);
});

test("an offline character is found by name", async (t) => {
  const server = await Server.start(t);
  await guestWith(server, "Zoë the Bold", "Other", "Zoë");
  const online = await new Client(server.url, { WebSocket }).play("Zoë Online");
  t.after(() => online.close());
  const page = await openConsole(t, server, "#players");
  await page.fill("#player-search", " ZOË");
  await shows(page, "#offline-list", "Zoë the Bold");
  assert.deepEqual(await page.locator("#offline-list a").allTextContents(), ["Zoë", "Zoë the Bold"]);
  await shows(page, "#player-list", "Zoë Online");
  await online.close();
  await shows(page, "#offline-list", "Zoë Online");

  await press(page.locator("#offline-list li", { hasText: "Bold" }), "Ban");
  await confirm(page, "Ban");
  await shows(page, "#ban-list li", "Zoë the Bold");

  await page.click("#top a[href='#maps']");
  await press(page, "Entities");
  await page.fill("#entity-search", "other");
  await page.press("#entity-search", "Enter");
  await shows(page, "#inspector", /Other.*player, offline/);
});

test("one who has left is not reported as kicked", async (t) => {
  const server = await Server.start(t);
  const session = await new Client(server.url, { WebSocket }).play("Quick");
  t.after(() => session.close());
  const page = await openConsole(t, server, "#players");
  await press(page.locator("#player-list"), "Kick");
  await session.close();
  await eventually("the player has left", async () => (await server.admin("GET", "/v1/admin/players")).players.length === 0);
  await confirm(page, "Kick");
  assert.equal(await page.textContent("#toast"), "Quick had already left.");
});
