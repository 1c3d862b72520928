import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import test, { after } from "node:test";
import { colorAt, inWorld, launch, openGuest, openPage, until } from "../browser.js";
import { eventually, Server } from "../server.js";

const browser = await launch();
after(() => browser.close());

/** Holds back the requests that match, until the function that it gives is called. */
async function hang(page, pattern) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(pattern, (route) => released.then(() => route.continue()));
  return release;
}

/** Runs in the page. Makes painting slow, as on a phone, and counts the frames that have a hole in the ground. */
function countBlankFrames() {
  const { game } = window.everacre;
  for (let i = 0; i < 30; i++) game.frame(); // so that the first picture is whole
  const { prototype } = OffscreenCanvas;
  const { transferToImageBitmap } = prototype;
  prototype.transferToImageBitmap = function () {
    for (const end = performance.now() + 21; performance.now() < end; );
    return transferToImageBitmap.call(this);
  };
  const { frame } = game;
  const { renderer } = game.drawn;
  const ctx = document.querySelector("canvas").getContext("2d");
  const corners = () => [5, 635].flatMap((x) => [5, 475].map((y) => ctx.getImageData(x, y, 1, 1).data.join()));
  const blank = Object.assign(new OffscreenCanvas(1, 1).getContext("2d"), { fillStyle: renderer.layout.background ?? "#0000" });
  blank.fillRect(0, 0, 1, 1);
  window.frameCount = { blank: 0, withNewArt: 0 };
  game.frame = () => {
    frame.call(game);
    if (corners().includes(blank.getImageData(0, 0, 1, 1).data.join())) window.frameCount.blank++;
    if (game.drawn.renderer !== renderer) window.frameCount.withNewArt++;
  };
}

test("loading", async (t) => {
  const server = await Server.start(t);

  for (const [what, pattern, words] of [
    ["script", "**/client/lobby.js", "Waiting for the server"],
    ["picture of the people", "**/characters.png", "Waiting for the server"],
    ["login", "**/v1/sessions", "Waiting for the server"],
    ["map's art", "**/v1/assets/*", "Loading the map"],
  ]) {
    await t.test(`the page says that it waits for the ${what}`, async (t) => {
      const page = await openPage(t, browser, "about:blank");
      const release = await hang(page, pattern);
      await page.goto(`${server.url}/?guest`, { waitUntil: "commit" });
      await page.getByText(words).waitFor();
      release();
      await inWorld(page);
      await page.getByText(words).waitFor({ state: "hidden" });
    });
  }

  await t.test("missing art is named, the player can be seen, and it is fetched later", async (t) => {
    const page = await openPage(t, browser, "about:blank");
    await page.route("**/v1/assets/*", async (route) => {
      const response = await route.fetch();
      await route.fulfill(response.headers()["content-type"].startsWith("image/") ? { status: 404 } : { response });
    });
    await page.goto(`${server.url}/?guest`);
    await page.getByText("pictures could not be loaded").waitFor();
    await inWorld(page);
    await page.unrouteAll({ behavior: "wait" });
    await page.locator("#art").waitFor({ state: "hidden" });
    await eventually("the ground shows", async () => {
      const [, green, blue] = await colorAt(page, 29.5, 29.5);
      return green > blue + 10;
    });
  });

  await t.test("a lost request does not hold up reconnecting", async (t) => {
    const page = await openGuest(t, browser, server.url);
    await page.route("**/enter", () => {}, { times: 1 });
    await Promise.all([page.waitForRequest("**/enter"), server.stop()]);
    await server.run();
    await page.getByText("Reconnecting").waitFor({ state: "hidden", timeout: 40_000 });
  });

  await t.test("the old picture stays until that of a saved tileset is whole", async (t) => {
    const page = await openGuest(t, browser, server.url);
    await page.evaluate(countBlankFrames);
    copyFileSync(join(server.world, "tilesets/indoors.png"), join(server.world, "tilesets/props.png"));
    await until(page, "the new art has been drawn for a while", () => window.frameCount.withNewArt > 20);
    assert.equal(await page.evaluate(() => window.frameCount.blank), 0);
  });
});
