// Drives Firefox, whose path the Go test passes as FIREFOX. Playwright can drive only its own build of it.

import assert from "node:assert/strict";
import test from "node:test";
import puppeteer from "puppeteer-core";
import { LAN_HOST } from "../browser.js";
import { playThroughASave } from "../saving.js";
import { PATIENCE, Server } from "../server.js";

test("in Firefox, a guest walks and chats, a save changes the pixels, and a reload fetches no zone again", async (t) => {
  const server = await Server.start(t);
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX,
    defaultViewport: { width: 640, height: 480 },
    // Every name resolves to loopback, so the browser's own services reach nobody.
    extraPrefsFirefox: { "network.dns.localDomains": LAN_HOST, "network.dns.native-is-localhost": true, "network.proxy.type": 0 },
    timeout: 2 * PATIENCE,
  });
  t.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  await playThroughASave(page, server);
  assert.deepEqual(faults, []);
});
