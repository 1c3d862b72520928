import assert from "node:assert/strict";
import test, { after } from "node:test";
import { inWorld, launch, openGuest, openPage, openTab, playerOf, press, submitAccount } from "../browser.js";
import { Server } from "../server.js";

const browser = await launch();
after(() => browser.close());

/** Closes a tab, and comes back in a new one. */
async function comeBack(page, url) {
  const next = await openTab(page, "about:blank");
  await page.goto("about:blank");
  await page.close();
  await next.goto(url);
  return next;
}

async function continuesAs(page, player) {
  await press(page, `Continue as ${player.name}`);
  await inWorld(page);
  assert.deepEqual(await playerOf(page), player);
}

test("guests", async (t) => {
  const server = await Server.start(t);
  const firstVisit = async (t) => {
    const page = await openGuest(t, browser, server.url);
    return { page, guest: await playerOf(page) };
  };

  await t.test("Continue is the default", async (t) => {
    const { page, guest } = await firstVisit(t);
    const back = await comeBack(page, server.url);
    assert.equal(await back.locator("#welcome .primary:focus").textContent(), `Continue as ${guest.name}`);
    await back.keyboard.press("Enter");
    await inWorld(back);
    assert.deepEqual(await playerOf(back), guest);
  });

  await t.test("a returning guest who registers keeps the character", async (t) => {
    const { page, guest } = await firstVisit(t);
    const back = await comeBack(page, server.url);
    await press(back, "Register");
    await submitAccount(back, "Register", "Keeper", "long enough");
    await back.locator("#roster:not([hidden]) form input:enabled").waitFor();
    assert.deepEqual(await back.locator("#characters .enter").allTextContents(), [`${guest.name}village`]);
  });

  await t.test("someone else registers, logs out, in and out, and the guest is still there", async (t) => {
    const { page, guest } = await firstVisit(t);
    const back = await comeBack(page, server.url);
    await press(back, "Register");
    await back.getByLabel("Guest to keep").selectOption("");
    await submitAccount(back, "Register", "Sister", "long enough");
    await press(back, "Log out Sister");
    await press(back, "Log in");
    await submitAccount(back, "Log in", "Sister", "long enough");
    await press(back, "Log out Sister");
    await continuesAs(back, guest);
  });

  await t.test("/?guest continues, but in a second tab makes another guest, and both are kept", async (t) => {
    const { page, guest } = await firstVisit(t);
    const back = await comeBack(page, `${server.url}/?guest`);
    await inWorld(back);
    assert.deepEqual(await playerOf(back), guest);

    const second = await openTab(back, `${server.url}/?guest`);
    await inWorld(second);
    const other = await playerOf(second);
    assert.notEqual(other.id, guest.id);
    await back.close();
    const later = await comeBack(second, server.url);
    await continuesAs(later, guest);
    await continuesAs(await comeBack(later, server.url), other);
  });

  await t.test("the link to a second tab brings company, whose bubble covers nobody's", async (t) => {
    const server = await Server.start(t); // on which nobody lingers
    const page = await openGuest(t, browser, server.url, { viewport: { width: 900, height: 300 } });
    const [second] = await Promise.all([page.context().waitForEvent("page"), page.getByText("meet yourself").click()]);
    await second.waitForLoadState();
    await inWorld(second);
    await page.getByText("1 nearby").waitFor();
    const [a, b] = await page.evaluate(() => {
      const { session, game } = window.everacre;
      for (const { id, kind } of session.entities.values()) if (kind === "player") game.cast.say(id, "Hello");
      const drawn = [];
      const ctx = { canvas: { width: 900 }, drawImage: ({ height }, x, y) => drawn.push({ y, height }) };
      game.cast.paintLabels(ctx, game.drawn.view, performance.now());
      return drawn.slice(-2);
    });
    assert.ok(b.y + b.height <= a.y, JSON.stringify([a, b]));
    await second.close();
    await (await openTab(page, server.url)).getByText("playing in another tab").first().waitFor();
  });

  await t.test("playing as a new guest keeps the one that the first release stored", async (t) => {
    const { page, guest } = await firstVisit(t);
    const token = await page.evaluate(() => window.everacre.client.token);
    await page.goto("about:blank");
    const old = await openPage(t, browser, server.url);
    await old.evaluate((kept) => localStorage.setItem("everacre.player", JSON.stringify(kept)), { token, name: guest.name, guest: true });
    await old.reload();
    await press(old, /^Play as a/);
    await inWorld(old);
    assert.notEqual((await playerOf(old)).id, guest.id);
    await continuesAs(await comeBack(old, server.url), guest);
  });

  await t.test("a guest outlasts a day on which the address serves another world", async (t) => {
    const { page, guest } = await firstVisit(t);
    const stranger = (route) => route.fulfill({ status: 401, json: { code: "logged_out" } });
    await page.context().route("**/v1/accounts/me", stranger);
    const back = await comeBack(page, server.url);
    await press(back, `Continue as ${guest.name}`);
    await back.getByText("The server does not know this guest").waitFor();
    assert.equal(await back.textContent("#welcome .primary"), "Play as a guest");
    await back.context().unroute("**/v1/accounts/me");
    await continuesAs(back, guest);
  });
});
