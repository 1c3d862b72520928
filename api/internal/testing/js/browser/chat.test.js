import assert from "node:assert/strict";
import test, { after } from "node:test";
import { inWorld, launch, openGuest, press, until } from "../browser.js";
import { eventually, Server } from "../server.js";

const browser = await launch();
after(() => browser.close());

async function say(page, text) {
  await page.keyboard.press("Enter");
  await page.keyboard.insertText(text);
  await page.keyboard.press("Enter");
}

const spoken = (page) => page.locator("#chat-lines .speech bdi:last-child").allTextContents();

test("chat", async (t) => {
  const server = await Server.start(t);

  await t.test("a line that is too long comes back", async (t) => {
    const page = await openGuest(t, browser, server.url);
    // The server refuses the first, and the second is more than a message holds.
    for (const [i, length] of [501, 70_000].entries()) {
      await page.fill("#chat-input", "x".repeat(length));
      await page.keyboard.press("Enter");
      await page.locator("#chat-lines .refusal").nth(i).waitFor();
      assert.equal((await page.inputValue("#chat-input")).length, length);
    }
  });

  await t.test("of lines typed too fast, each is either said or comes back", async (t) => {
    const page = await openGuest(t, browser, server.url);
    const lines = Array.from({ length: 40 }, (_, i) => `line${i}`);
    await page.evaluate((lines) => {
      const input = document.querySelector("#chat-input");
      for (const line of lines) Object.assign(input, { value: line }).form.requestSubmit();
    }, lines);
    await page.getByText("too fast").first().waitFor();
    const accounted = async () => [...(await spoken(page)), await page.inputValue("#chat-input")].join(" ");
    await eventually("every line is somewhere", async () => (await accounted()) === lines.join(" "));
  });

  await t.test("the log can be scrolled, and stays put while it is read", async (t) => {
    const page = await openGuest(t, browser, server.url);
    await say(page, `first ${"word ".repeat(95)}`);
    await say(page, "newest");
    await eventually("both are said", async () => (await spoken(page)).length === 2);
    const offset = () => page.evaluate(() => document.querySelector("#chat-lines").scrollTop);
    assert.ok((await offset()) > 0);
    await page.getByText("newest").hover();
    await page.mouse.wheel(0, -1000);
    await eventually("the first line shows", async () => (await offset()) === 0);
    await page.evaluate(() => window.everacre.session.send("chat", { text: "more" }));
    await eventually("another is said", async () => (await spoken(page)).length === 3);
    assert.equal(await offset(), 0);
  });

  await t.test("Enter opens the chat after a click on Overlay", async (t) => {
    const page = await openGuest(t, browser, server.url);
    await press(page, "Overlay");
    await page.keyboard.press("Enter");
    assert.equal(await page.evaluate(() => document.activeElement.id), "chat-input");
  });

  await t.test("a draft is not left for the tab's next player", async (t) => {
    const page = await openGuest(t, browser, server.url);
    await page.fill("#chat-input", "a secret");
    await press(page, "Leave");
    await press(page, "Back");
    await press(page, /^Play as a/);
    await inWorld(page);
    assert.equal(await page.inputValue("#chat-input"), "");
  });

  await t.test("a line typed before a cut is noticed comes back", async (t) => {
    const page = await openGuest(t, browser, server.url);
    server.process.kill("SIGSTOP");
    await say(page, "is anyone there?");
    await until(page, "the cut is noticed", () => window.everacre.session.state === "reconnecting");
    assert.equal(await page.inputValue("#chat-input"), "is anyone there?");
    assert.match(await page.textContent("#chat-lines"), /connection was lost/);
  });
});
