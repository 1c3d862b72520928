import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import test, { after } from "node:test";
import { inWorld, launch, openGuest, openPage, until } from "../browser.js";
import { DESKTOP, openConsoleAt, shows } from "../console.js";
import { ADMIN_TOKEN, eventually, Server } from "../server.js";
import { startNginx } from "./nginx.js";

const browser = await launch();
after(() => browser.close());

const SELF_SIGNED = { ignoreHTTPSErrors: true };
const MAP = "caves/100% deep";
const MAP_PATH = `/v1/maps/${encodeURIComponent(MAP)}`;

/** Serves an empty page, as another site would, and returns its origin. */
async function startSite(t) {
  const site = createServer((_, response) => response.setHeader("Content-Type", "text/html").end("<!doctype html>"));
  await once(site.listen(0, "127.0.0.1"), "listening");
  t.after(() => site.close().closeAllConnections());
  return `http://127.0.0.1:${site.address().port}`;
}

test("behind nginx with TLS, a cache and a path prefix", async (t) => {
  const { url, plainURL, args } = await startNginx(t);
  const site = await startSite(t);
  const server = await Server.start(t, ...args, "--allow-origin", site);
  const inn = readFileSync(join(server.world, "inn.tmx"), "utf8");
  mkdirSync(join(server.world, "caves"));
  writeFileSync(join(server.world, `${MAP}.tmx`), inn.replaceAll('source="', 'source="../'));
  const manifest = await eventually("the map is published", () => server.admin("GET", MAP_PATH).catch(() => null));

  await t.test("a player follows a plain link, chats, enters a map in a folder and outlasts a restart", async (t) => {
    const page = await openPage(t, browser, "about:blank", SELF_SIGNED);
    const [sockets, strays] = [[], []];
    page.on("websocket", (socket) => sockets.push(socket.url().split("?")[0]));
    page.on("response", (response) => response.status() >= 400 && strays.push(response.url()));
    await page.goto(`${plainURL}?guest`);
    await inWorld(page);
    assert.deepEqual(sockets, [`${url.replace("https", "wss")}/v1/live`]);
    await page.evaluate(() => window.everacre.session.send("chat", { text: "Through the proxy" }));
    await shows(page, "#chat-lines", "Through the proxy");

    const id = await page.evaluate(() => window.everacre.session.id);
    await server.admin("PATCH", `/v1/admin/entities/${id}`, { map: MAP, x: 10.5, y: 10.5 });
    const hasLoaded = (name) => window.everacre.session.map.name === name && window.everacre.session.map.zones.size > 0;
    await until(page, "the map is loaded", hasLoaded, MAP);
    assert.deepEqual(strays, []);

    await server.stop();
    await until(page, "the loss is noticed", () => window.everacre.session.state === "reconnecting");
    await server.run();
    await until(page, "the player is back", () => window.everacre.session.state === "connected");
  });

  await t.test("a zone that was cached for one origin is shared with another, which can play", async (t) => {
    const [{ x, y, hash }] = manifest.zones;
    const zone = `${url}${MAP_PATH}/zones/${x}/${y}?want=${hash}`;
    const fetchZone = async (from) => {
      const response = await fetch(from, { cache: "no-store" });
      return [response.headers.get("X-Cache"), (await response.json()).hash];
    };
    // The game's own page sends no Origin, and so caches an answer with no CORS headers.
    const home = await openPage(t, browser, `${url}/healthz`, SELF_SIGNED);
    const away = await openPage(t, browser, site, SELF_SIGNED);
    for (const page of [home, away]) {
      assert.deepEqual(await page.evaluate(fetchZone, zone), ["MISS", hash]);
      await eventually("the zone is cached", async () => String(await page.evaluate(fetchZone, zone)) === `HIT,${hash}`);
    }
    const playFrom = async (server) => (await new (await import(`${server}/sdk/everacre.js`)).Client(server).play()).state;
    assert.equal(await away.evaluate(playFrom, url), "connected");
  });

  await t.test("the console opens, and hears of saves on its event stream", async (t) => {
    await openGuest(t, browser, url, SELF_SIGNED);
    const page = await openConsoleAt(t, browser, `${url}/console/#maps/${encodeURIComponent(MAP)}`, { ...DESKTOP, ...SELF_SIGNED });
    await shows(page, "#state", "Live");
    await shows(page, "#player-count", /\d/);
    await shows(page, "#revisions", "Revision 1");
    await page.waitForSelector("#map-note", { state: "hidden" });
    // Only an event refreshes the list of maps. The stream's opening may bring the first save.
    for (const revision of [2, 3]) {
      server.setCell(MAP, "Details", 10, 10, revision);
      await shows(page, "#map-list a", new RegExp(`${MAP}.*revision ${revision}`));
    }
  });

  await t.test("what needs the admin token is not cached for others", async () => {
    for (const path of ["/v1/admin/players", "/v1/admin/backup", "/metrics"]) {
      const answer = await fetch(url + path, { headers: { "X-Admin-Token": ADMIN_TOKEN } });
      await answer.arrayBuffer();
      assert.deepEqual([answer.status, (await fetch(url + path)).status], [200, 401]);
    }
  });
});
