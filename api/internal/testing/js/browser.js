// Drives Chromium, whose path the Go test passes as CHROMIUM.

import assert from "node:assert/strict";
import { chromium } from "playwright-core";
import { eventually, PATIENCE } from "./server.js";

/** A name for loopback that the browser does not trust, as it does not a LAN address. */
export const LAN_HOST = "everacre.test";

export const PHONE = { viewport: { width: 390, height: 844 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true };

export function launch() {
  const args = [
    "--disable-gpu",
    "--disable-quic",
    `--host-resolver-rules=MAP ${LAN_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`,
  ];
  return chromium.launch({ executablePath: process.env.CHROMIUM, args, timeout: 2 * PATIENCE });
}

/** Runs in the page. Gives it 15 frames a second, since without a graphics card two pages at 60 fill a core. */
function drawLessOften() {
  const PAUSE_MS = 60;
  const [request, pause] = [requestAnimationFrame, setTimeout];
  const waiting = new Map();
  let [lastID, lastFrame, asked] = [0, -Infinity, false];
  function frame(time) {
    [lastFrame, asked] = [time, false];
    for (const id of [...waiting.keys()]) {
      const callback = waiting.get(id);
      waiting.delete(id);
      try {
        callback?.(time);
      } catch (error) {
        reportError(error);
      }
    }
  }
  window.cancelAnimationFrame = (id) => void waiting.delete(id);
  window.requestAnimationFrame = (callback) => {
    if (!asked) pause(() => request(frame), lastFrame + PAUSE_MS - performance.now());
    asked = true;
    waiting.set(++lastID, callback);
    return lastID;
  };
}

/**
 * Opens a page in a browser profile of its own. The test fails if the page
 * throws, or breaks its content security policy. The options are Playwright's,
 * and `everyFrame` for a test that judges motion or speed.
 */
export async function openPage(t, browser, url, { everyFrame = false, ...options } = {}) {
  // A small window keeps drawing cheap where there is no graphics card.
  const context = await browser.newContext({ viewport: { width: 640, height: 480 }, ...options });
  context.setDefaultTimeout(PATIENCE);
  if (!everyFrame) await context.addInitScript(drawLessOften);
  const page = await context.newPage();
  const faults = [];
  context.on("weberror", (fault) => faults.push(fault.error().stack));
  context.on("console", (message) => /Content Security Policy|Trusted/.test(message.text()) && faults.push(message.text()));
  t.after(() => context.close());
  t.after(() => assert.deepEqual(faults, []));
  await page.goto(url);
  return page;
}

/** Opens another tab in a page's browser profile. */
export async function openTab(page, url) {
  const tab = await page.context().newPage();
  await tab.goto(url);
  return tab;
}

/** Clicks the button of a name. */
export const press = (page, name) => page.getByRole("button", { name }).click();

/** Fills in the form that registers or logs in, and presses its button. */
export async function submitAccount(page, button, name, password) {
  await page.getByLabel("Name", { exact: true }).fill(name);
  await page.getByLabel("Password", { exact: true }).fill(password);
  await press(page, button);
}

/** The id and name of a page's player. */
export const playerOf = (page) =>
  page.evaluate(() => {
    const { id, entities } = window.everacre.session;
    return { id, name: entities.get(id).name };
  });

/** Waits until the client at / has drawn the world. */
export const inWorld = (page) => until(page, "the world is drawn", () => Boolean(window.everacre?.game?.drawn));

/** Waits until a function, run in the page, gives something true. Playwright's own way needs eval, which the policy forbids. */
export const until = (page, what, holds, argument) => eventually(what, () => page.evaluate(holds, argument));

/** Where a page's player is. */
export const positionOf = (page) => page.evaluate(() => window.everacre.session.me().position);

/** Runs in the page. Where a place among the tiles is drawn, in CSS pixels. */
async function placeOnScreen([x, y]) {
  await new Promise((resolve) => requestAnimationFrame(resolve)); // so that the camera has caught up with the player
  const { renderer, view } = window.everacre.game.drawn;
  const pixel = renderer.projection.toPixel(x, y);
  return [(pixel.x * view.scale + view.x) / devicePixelRatio, (pixel.y * view.scale + view.y) / devicePixelRatio];
}

export const onScreen = (page, x, y) => page.evaluate(placeOnScreen, [x, y]);

/** The red, green and blue that the page shows at a place among the tiles. */
export async function colorAt(page, x, y) {
  return page.evaluate(
    (at) => {
      const [left, top] = at.map((css) => css * devicePixelRatio);
      return [...document.querySelector("canvas").getContext("2d").getImageData(left, top, 1, 1).data.slice(0, 3)];
    },
    await onScreen(page, x, y),
  );
}

/** Opens the client at / as a new guest, and waits until it is in the world. */
export async function openGuest(t, browser, url, options) {
  const page = await openPage(t, browser, `${url}/?guest`, options);
  await inWorld(page);
  return page;
}
