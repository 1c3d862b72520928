// Run by TestRefusedCharactersAndJoinsReachTheClients, whose game admits only mages.
import assert from "node:assert/strict";
import test from "node:test";
import { WebSocket } from "ws";
import { Client } from "../../../sdk/js/everacre.js";
import { launch, openPage } from "./browser.js";

const url = process.env.EVERACRE_URL;
const CLOSED = "you cannot enter the world: Closed until <b>noon</b>.";

test("the SDK", async () => {
  const client = new Client(url, { WebSocket });
  await client.guest();
  await assert.rejects(client.createCharacter("Bo", { class: "king" }), {
    code: "refused",
    message: "There is a king already.",
  });
  await assert.rejects(client.play("Cy"), { code: "kicked", message: CLOSED });
  const { id } = await client.createCharacter("Bo", { class: "mage" });
  const session = await client.enter(id);
  assert.equal(session.entities.get(id).components.get("class"), "mage");
  await session.close();
});

test("the stock page", async (t) => {
  const browser = await launch();
  await t.test("shows the reason as text", async (t) => {
    const page = await openPage(t, browser, `${url}/?guest`);
    await page.locator("#lobby-error", { hasText: CLOSED }).waitFor();
  });
  await browser.close();
});
