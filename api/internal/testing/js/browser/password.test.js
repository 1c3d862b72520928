import assert from "node:assert/strict";
import test, { after } from "node:test";
import { inWorld, launch, openPage, press, submitAccount } from "../browser.js";
import { Server } from "../server.js";

const browser = await launch();
after(() => browser.close());

test("passwords", async (t) => {
  const server = await Server.start(t);

  await t.test("a password can be seen while it is typed, and is not left behind", async (t) => {
    const page = await openPage(t, browser, server.url);
    const password = page.locator("#account-password");
    await press(page, "Log in");
    await password.fill("a secret");
    await page.getByLabel("Show password", { exact: true }).check();
    assert.equal(await password.getAttribute("type"), "text");
    await press(page, "Back");
    await press(page, "Log in");
    assert.deepEqual([await password.getAttribute("type"), await password.inputValue()], ["password", ""]);
  });

  await t.test("a changed password works, and the player elsewhere is told why it was logged out", async (t) => {
    const elsewhere = await openPage(t, browser, server.url);
    await press(elsewhere, "Register");
    await submitAccount(elsewhere, "Register", "Ada", "first password");
    await elsewhere.getByPlaceholder("New character").fill("Ada");
    await press(elsewhere, "Create");
    await inWorld(elsewhere);

    const page = await openPage(t, browser, server.url);
    await press(page, "Log in");
    await submitAccount(page, "Log in", "Ada", "first password");
    await press(page, "Change password");
    const change = async (from) => {
      await page.getByLabel("Current password").fill(from);
      await page.getByLabel("New password").fill("second password");
      await press(page, "Change password");
    };
    await change("a wrong guess");
    await page.getByText("The current password is wrong.").waitFor();
    await change("first password");
    await page.getByText("Your password is changed").waitFor();
    await page.locator("#characters .enter").waitFor();

    assert.match(await elsewhere.locator("#lobby-error:visible").textContent(), /password was changed/);
    await press(elsewhere, "Log in");
    await submitAccount(elsewhere, "Log in", "Ada", "second password");
    await elsewhere.locator("#characters .enter").waitFor();
  });
});
