import assert from "node:assert/strict";
import test from "node:test";
import { colorAt, inWorld, launch, onScreen, openGuest, positionOf, press, until } from "../browser.js";
import { shows } from "../console.js";
import { example, FIELD, save, sheet } from "../folder.js";
import { eventually, Server } from "../server.js";

const FILES = {
  "world.yaml": "start: {map: yard, x: 2.5, y: 7.5}\nscript: main.ts\nclient: client.ts\nlooks: {log: log.png, npc: log.png}\n",
  "log.png": sheet([[160, 100, 40]]),
  "yard.yaml": `${FIELD}entities: [{type: npc, name: Maple, x: 9, y: 7}]\n`,
  "client.ts": example("client.ts"),
  "main.ts": `import { component, game, message } from "everacre/server";
const wood = component("wood", "owner"), health = component("health", "everyone");
game.define("npc", { onSpawn: (tx, self) => health.set(self, 10) });
message("buy").handle((tx, player) => wood.set(player, (wood.get(player) ?? 0) + 1));
`,
};

const IMPORTS = `import { el, session, stage } from "everacre/client";\n`;

/** Starts one of everything, each of which leaves its name in `window.heard`. */
const NOISY = `${IMPORTS}import "./hud.css";
const note = (what) => () => void (window.heard ??= new Set()).add(what);
setInterval(note("interval"), 5);
(function again() { window.setTimeout(again, 5); note("timeout")(); })();
(function again() { requestAnimationFrame(again); note("frame")(); })();
addEventListener("keydown", note("window"));
document.addEventListener("keydown", note("document"));
session.on("owned", note("session"));
stage.onKey("q", note("key"));
stage.onTap((tap) => (tap.preventDefault(), note("tap")()));
stage.overAll(note("all"));
stage.overEntities(note("entities"));
document.body.append(el("p", { id: "stray" }));
stage.panel("top", () => (note("panel")(), el("textarea", { id: "draft" })));
`;

test("the client module", async (t) => {
  const server = await Server.startWith(t, (dir) => save(dir, FILES));
  const browser = await launch();
  const page = await openGuest(t, browser, server.url, { hasTouch: true });
  t.after(() => browser.close());
  await page.evaluate(() => window.everacre.session.on("state", () => (window.interrupted = true)));
  const tap = async (x, y) => page.touchscreen.tap(...(await onScreen(page, x, y)));
  const saveModule = (code) => save(server.world, { "client.ts": code });

  await t.test("the docs' example draws, walks to a shop and buys", async () => {
    await shows(page, "#hud .top-left", "0");
    await eventually("the bar is drawn", async () => String(await colorAt(page, 9.5, 7 - 22 / 32)) === "224,64,64");
    await tap(9.5, 7.5);
    await press(page, "Buy a seed");
    await shows(page, "#hud .top-left", "1");
    assert.ok((await positionOf(page)).x >= 7.9);
    await page.keyboard.press("Escape");
    await page.waitForSelector("#hud .center .panel", { state: "hidden" });
  });

  await t.test("a save leaves nothing of the old one", async () => {
    const provoke = async () => {
      await page.keyboard.press("q");
      await page.keyboard.press("z");
      await tap(5.5, 9.5);
      await page.evaluate(() => window.everacre.session.send("buy"));
    };
    save(server.world, { "hud.css": "#draft { color: rgb(1, 2, 3) }", "client.ts": NOISY });
    await page.locator("#draft").pressSequentially("wasd q", { delay: 40 });
    assert.equal(await page.inputValue("#draft"), "wasd q");
    assert.equal(await page.locator("#draft").evaluate((draft) => (draft.blur(), getComputedStyle(draft).color)), "rgb(1, 2, 3)");
    await provoke();
    await until(page, "all eleven are heard", () => window.heard.size === 11);
    assert.equal(await page.evaluate(() => window.everacre.session.walking), false);

    saveModule(`${IMPORTS}stage.panel("top", () => "wood " + session.owned.get(session.id).get("wood"));`);
    await shows(page, "#hud", "wood 2");
    await page.evaluate(() => window.heard.clear());
    await provoke();
    await shows(page, "#hud", "wood 3");
    await eventually("the tap walks again", async () => (await positionOf(page)).y > 9);
    const left = () => [window.heard.size, document.adoptedStyleSheets.length, document.querySelectorAll("#stray, #draft").length];
    assert.deepEqual(await page.evaluate(left), [0, 0, 0]);
  });

  await t.test("a mistake is shown with its line, and the game goes on", async () => {
    saveModule(`${IMPORTS}stage.panel("top", () => "half");\n\nsession.nothing();`);
    await shows(page, "#mistake", /^client\.ts:4: TypeError/);
    await shows(page, "#hud", /^wood 3$/);

    save(server.world, { "größe 2.ts": `\nexport function fail() {\n  throw new Error("<b>no</b>");\n}` });
    for (const [i, call] of ["stage.overAll((ctx) => (ctx.save(), ctx.scale(0, 0), fail()))", "Promise.resolve().then(fail)", "setTimeout(fail)"].entries()) {
      saveModule(`${IMPORTS}import { fail } from "./größe 2";\nstage.panel("top", () => "try ${i}");\n${call};`);
      await shows(page, "#hud", `try ${i}`);
      await shows(page, "#mistake", "größe 2.ts:3: Error: <b>no</b>");
      await eventually("the world is drawn", async () => String(await colorAt(page, 9.5, 7.5)) === "160,100,40");
    }
    saveModule(`${IMPORTS}export const word = await Promise.resolve("mended");\nstage.panel("top", () => word);`);
    await shows(page, "#hud", "mended");
    assert.equal(await page.isVisible("#mistake"), false);
    assert.equal(await page.evaluate(() => window.interrupted), undefined);
  });

  await t.test("it ends with the session, and runs again with the next", async () => {
    await press(page, "Leave");
    await page.waitForSelector("#hud", { state: "detached" });
    await page.locator("#lobby li button:visible").first().click();
    await inWorld(page);
    await shows(page, "#hud", /^mended$/);
  });
});

test("a gateway's page runs the module and shows the looks of a realm", async (t) => {
  const secret = ["--realm-secret", "a secret that is long enough"];
  const gateway = await Server.start(t, "gateway", ...secret);
  await Server.startWith(t, (dir) => save(dir, FILES), "--realm", "north", "--gateway", gateway.url, ...secret);
  await eventually("the realm is listed", async () => (await (await fetch(`${gateway.url}/v1/realms`)).text()).includes("north"));
  const browser = await launch();
  const page = await openGuest(t, browser, gateway.url);
  t.after(() => browser.close());
  await shows(page, "#hud .top-left", "0");
  await eventually("the look is drawn", async () => String(await colorAt(page, 9.5, 7.5)) === "160,100,40");
});
