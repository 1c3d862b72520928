// Has a page meet a crowd and fall behind, in the game that the Go test runs: see TestPagesInACrowdOrFarBehind.

import assert from "node:assert/strict";
import test, { after } from "node:test";
import { inWorld, launch, openGuest, openPage, until } from "./browser.js";
import { ADMIN_TOKEN, eventually } from "./server.js";

const url = process.env.EVERACRE_URL;
const browser = await launch();
after(() => browser.close());

async function missedBroadcasts() {
  const response = await fetch(`${url}/metrics`, { headers: { Authorization: `Bearer ${ADMIN_TOKEN}` } });
  return Number((await response.text()).match(/^everacre_missed_broadcasts_total (\d+)/m)[1]);
}

test("the log says how many lines were missed, and chat goes on", async (t) => {
  const page = await openPage(t, browser, "about:blank");
  // While the server's packets are held back, the page acknowledges nothing.
  let held = null;
  await page.routeWebSocket(/./, (socket) => {
    socket.connectToServer().onMessage((packet) => (held ? held.push(() => socket.send(packet)) : socket.send(packet)));
  });
  await page.goto(`${url}/?guest`);
  await inWorld(page);
  held = [];
  await eventually("broadcasts are dropped", async () => {
    await page.evaluate(() => window.everacre.session.send("flood", 5));
    return (await missedBroadcasts()) > 0;
  });
  for (const send of held) send();
  held = null;

  await eventually("the log accounts for each", async () => {
    const notes = await page.locator("#chat-lines .news").allTextContents();
    const counts = notes.map((note) => Number(note.match(/(\d+) lines? \w+ missed/)[1]));
    return counts.reduce((sum, count) => sum + count, 0) === (await missedBroadcasts());
  });
  await page.fill("#chat-input", "still here");
  await page.keyboard.press("Enter");
  await page.locator("#chat-lines .speech", { hasText: "still here" }).waitFor();
});

test("a crowd enters by parts, each of it once, and is drawn", async (t) => {
  const page = await openGuest(t, browser, url);
  const count = 400; // over 500 would narrow the view
  await page.evaluate((count) => {
    const { session } = window.everacre;
    Object.assign(window, { entered: 0, sizes: new Set() });
    session.on("enter", ({ kind }) => {
      if (kind !== "reveller") return;
      window.entered++;
      window.sizes.add(session.entities.size);
    });
    session.send("party", count);
  }, count);
  await until(page, "all have entered", (count) => window.entered >= count, count);
  await until(page, "they are drawn", () => window.everacre.game.cast.shown.length > 20);
  const [entered, parts] = await page.evaluate(() => [window.entered, window.sizes.size]);
  assert.equal(entered, count);
  assert.ok(parts > 1, "they came at once, so this shows nothing of pacing");
});
