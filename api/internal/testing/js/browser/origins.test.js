import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import test, { after } from "node:test";
import { inWorld, launch, openPage } from "../browser.js";
import { eventually, Server } from "../server.js";

const browser = await launch();
after(() => browser.close());

/** Serves an empty page, as a game's own site would. */
async function site(t) {
  const server = createServer((_, response) => response.setHeader("Content-Type", "text/html").end("<title>A game</title>"));
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** Runs in the page. */
async function enterFrom(url) {
  const { Client } = await import(`${url}/sdk/everacre.js`);
  const { map } = await new Client(url).play();
  return [map.name, (await map.tileset(map.layout.tilesets[0].id)).tile_width];
}

test("the SDK works from an origin that the operator allows, and from no other", async (t) => {
  const [allowed, other] = [await site(t), await site(t)];
  const server = await Server.start(t, "serve", "--allow-origin", allowed);
  assert.deepEqual(await (await openPage(t, browser, allowed)).evaluate(enterFrom, server.url), ["village", 16]);
  await assert.rejects((await openPage(t, browser, other)).evaluate(enterFrom, server.url), /Failed to fetch/);
});

test("a gateway's page plays in the realm that is picked", async (t) => {
  const secret = ["--realm-secret", "a secret that is long enough"];
  const gateway = await Server.start(t, "gateway", ...secret);
  const realms = {};
  for (const name of ["north", "south"]) realms[name] = await Server.start(t, "serve", "--realm", name, "--gateway", gateway.url, ...secret);
  await eventually("both realms are listed", async () => (await gateway.admin("GET", "/v1/realms")).realms.length === 2);

  const page = await openPage(t, browser, gateway.url);
  await page.getByRole("button", { name: "Register" }).click();
  await page.getByLabel("Name", { exact: true }).fill("Ada");
  await page.getByLabel("Password", { exact: true }).fill("long enough");
  await page.keyboard.press("Enter");
  await page.getByLabel("Realm").selectOption("south");
  await page.getByPlaceholder("New character").fill("Ada");
  await page.getByRole("button", { name: "Create" }).click();
  await inWorld(page);
  const players = async (name) => (await realms[name].admin("GET", "/v1/admin/players")).players.map((player) => player.name);
  assert.deepEqual([await players("north"), await players("south")], [[], ["Ada"]]);
});
