// What the console says of the server must be true, and stay so.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test, { after } from "node:test";
import { WebSocket } from "ws";
import { Client } from "../../../../sdk/js/everacre.js";
import { launch } from "../browser.js";
import { openConsoleAt, press, shows } from "../console.js";
import { eventually, Server } from "../server.js";

const browser = await launch();
after(() => browser.close());

const openConsole = (t, server, place) => openConsoleAt(t, browser, `${server.url}/console${place}`);

test("a map is found by its title", async (t) => {
  const server = await Server.start(t);
  const map = '<properties><property name="Name" value="Tulimshar Port"/></properties><layer id="1" width="1" height="1"><data encoding="csv">0</data></layer>';
  writeFileSync(join(server.world, "001-1.tmx"), `<map orientation="orthogonal" width="1" height="1" tilewidth="16" tileheight="16">${map}</map>`);
  const page = await openConsole(t, server, "#maps");
  await shows(page, "#map-list", "001-1");
  await page.fill("#map-search", "tulimshar");
  assert.deepEqual(await page.locator("#map-list strong").allTextContents(), ["001-1"]);
  await shows(page, "#map-list", "Tulimshar Port");
});

test("signing out clears the page while the server hangs", async (t) => {
  const server = await Server.start(t);
  const session = await new Client(server.url, { WebSocket }).play("Private Ada");
  t.after(() => session.close());
  const page = await openConsole(t, server, `#maps/village/${session.id}`);
  await shows(page, "#inspector", "Private Ada");
  server.process.kill("SIGSTOP");
  // Playwright's own click would wait for the page that the server does not send.
  const left = await page.evaluate(async () => {
    document.querySelector("#sign-out").click();
    await new Promise((resolve) => setTimeout(resolve, 1200)); // past the next refresh
    return [document.body.textContent.trim().slice(0, 100), document.querySelectorAll("canvas").length, sessionStorage.length];
  });
  assert.deepEqual(left, ["Signed out.", 0, 0]);
  server.process.kill("SIGCONT");
  await page.waitForSelector("#sign-in");
});

test("a realm's console names it, and says when its gateway is down", async (t) => {
  const gateway = await Server.start(t, "gateway");
  const realm = await Server.start(t, "serve", "--realm", "east", "--gateway", gateway.url);
  const page = await openConsole(t, realm, "#maps");
  await shows(page, "#top", "east");
  assert.match(await page.title(), /^east/);
  await shows(page, "#state", "Live");
  await gateway.stop();
  await shows(page, "#state", "No gateway");
  await shows(page, "#trouble", gateway.url);
  await gateway.run();
  await shows(page, "#state", "Live");
  assert.ok(await page.isHidden("#trouble"));
});

test("an error in world.yaml is not called a map that is not published", async (t) => {
  const server = await Server.start(t);
  const page = await openConsole(t, server, "#maps/village");
  writeFileSync(join(server.world, "world.yaml"), "zone_size: huge\n");
  await shows(page, "#latest-problem", "world.yaml:1");
  assert.doesNotMatch(await page.textContent("#latest-problem"), /not published/i);
  server.setCell("village", "Over", 27, 29, 137);
  await shows(page, "#revisions", "Revision 2");
  assert.match(await page.textContent("#problem-summary"), /last good settings/);
  assert.doesNotMatch(await page.textContent("#problem-summary"), /version of a map/);
});

test("a rollback's note ends with it, though no new revision tells of that", async (t) => {
  const server = await Server.start(t);
  const path = join(server.world, "village.tmx");
  const original = readFileSync(path);
  const page = await openConsole(t, server, "#maps/village");
  server.setCell("village", "Over", 27, 29, 137);
  await press(page.locator("#revisions li", { hasText: "Revision 1" }), "Roll back");
  await press(page.locator("dialog"), "Roll back");
  await page.waitForSelector("#pinned");
  await shows(page, "#revisions", "Revision 3");

  writeFileSync(path, original);
  await eventually("the rollback has ended", async () => !(await server.admin("GET", "/v1/admin/history?map=village")).maps[0].pinned);
  await page.waitForSelector("#pinned", { state: "hidden" });
  assert.equal(await page.locator("#revisions li").count(), 3);
});

test("the token is not sent to another server under the same origin", async (t) => {
  const server = await Server.start(t);
  const page = await openConsole(t, server, "");
  const tokens = [];
  await page.route("**/west/**", async (route) => {
    tokens.push(route.request().headers().authorization);
    await route.fulfill({ response: await route.fetch({ url: route.request().url().replace("/west", "") }) });
  });
  await page.goto(`${server.url}/west/console`);
  await page.waitForSelector("main:not([hidden])");
  assert.deepEqual(tokens.filter(Boolean), []);
  await page.unrouteAll({ behavior: "ignoreErrors" });
});
