import assert from "node:assert/strict";
import test from "node:test";
import { inWorld, launch, openGuest, PHONE, playerOf, press, until } from "../browser.js";
import { shows } from "../console.js";
import { eventually, Server } from "../server.js";
import { edit, enter, fringeAt, goTo, holds, onMap, openShop, played, seen, tap, TREE } from "../starter.js";

const FENCES = [22.5, 23.5, 24.5].map((x) => ({ x, y: 29.5 }));
const GARDEN = { x: 36.5, y: 29.5 };
const STOOL = { x: 6.5, y: 6.5 };

test("two players play the starter game through, while its files change", async (t) => {
  const server = await Server.start(t);
  const browser = await launch();
  const ada = await openGuest(t, browser, server.url, { ...PHONE, deviceScaleFactor: 1 });
  const bo = await openGuest(t, browser, server.url, { viewport: { width: 800, height: 600 } });
  t.after(() => browser.close());
  for (const page of [ada, bo]) await page.evaluate(() => window.everacre.session.on("state", () => (window.interrupted = true)));

  await t.test("a tree gives wood, and more once its rule is changed", async () => {
    await shows(ada, ".goal", "Tap a tree");
    await goTo(server, ada, { x: 24.5, y: 27.5 });
    await tap(ada, { x: TREE.x, y: TREE.y - 2 });
    await holds(ada, "wood", 3);
    await eventually("the other sees the stump", async () => (await fringeAt(bo, TREE)) === "things");

    await played(server, () => edit(server.world, "rules/trees.ts", "WOOD = 3", "WOOD = 10"));
    await tap(ada, { x: 17.5, y: 28.5 });
    await holds(ada, "wood", 13);
  });

  await t.test("fences block the other player", async () => {
    await shows(ada, ".goal", "fence");
    await goTo(server, ada, { x: 23.5, y: 27.5 });
    await press(ada, "Wood");
    for (const [built, place] of FENCES.entries()) {
      await tap(ada, place);
      await holds(ada, "wood", 12 - built);
    }
    await until(bo, "the fence blocks", () => window.everacre.session.map.solid(24, 29));
  });

  await t.test("an open shop follows its price list", async () => {
    await openShop(server, ada);
    await ada.getByRole("button", { name: "buy Radish seed for 2" }).waitFor();
    edit(server.world, "data/items.csv", "Radish seed,2", "Radish seed,5");
    await press(ada, "buy Radish seed for 5");
    await holds(ada, "coin", 3); // 6 from two goals, less 5, and 2 from this one
    await press(ada, "Close");
  });

  await t.test("a seed is planted", async () => {
    await played(server, () => edit(server.world, "data/crops.csv", "radish,1", "radish,0.02"));
    await goTo(server, ada, { x: 35.5, y: 28.5 });
    await press(ada, "Radish seed");
    await tap(ada, GARDEN);
    await eventually("the other sees it", async () => (await seen(bo, "crop")).length === 1);
  });

  await t.test("slimes leave loot that the other does not see", async () => {
    // Harmless and still, so that a slow machine loses no fight.
    await played(server, () => edit(server.world, "data/slimes.csv", /\nslime.*/s, "\nslime,3,1,0,0,jelly,2\n"));
    for (const page of [ada, bo]) await enter(server, page, "cave");
    await eventually("both are in one cave", async () => (await seen(bo, "player")).length === 2);
    await bo.evaluate(() => window.everacre.session.on("enter", ({ kind }) => (window.sawLoot ||= kind === "loot")));
    for (let slain = 1; slain <= 3; slain++) {
      const [slime] = await seen(ada, "slime");
      await goTo(server, ada, { x: slime.x + 1, y: slime.y + 1 });
      await tap(ada, (await seen(ada, "slime"))[0]);
      await eventually("the slime is slain", async () => (await seen(ada, "slime")).length === 3 - slain);
      await goTo(server, ada, slime);
      await holds(ada, "jelly", slain);
    }
    assert.ok(!(await bo.evaluate(() => window.sawLoot)));
    await tap(bo, (await seen(bo, "ladder"))[0]);
    await press(ada, "To the square");
    for (const page of [ada, bo]) await onMap(page, "village");
  });

  await t.test("loot buys a stool, which stands in one house alone", async () => {
    await openShop(server, ada);
    await press(ada, "sell Slime jelly");
    await press(ada, "buy Stool");
    await press(ada, "Close");
    for (const page of [ada, bo]) await enter(server, page, "house");
    await press(ada, "Stool");
    await tap(ada, STOOL);
    await eventually("the stool stands", async () => (await fringeAt(ada, STOOL)) === "things");
    assert.equal(await fringeAt(bo, STOOL), undefined);
  });

  await t.test("the leaderboard names the best, and nobody was disconnected", async () => {
    await press(bo, "Hall of fame");
    await shows(bo, ".line", (await playerOf(ada)).name);
    for (const page of [ada, bo]) assert.equal(await page.evaluate(() => window.interrupted), undefined);
    await bo.close();
  });

  await t.test("all is there after a restart and a reload, and the crop is ripe", async () => {
    await server.stop();
    await server.run();
    await ada.reload();
    await inWorld(ada);
    await eventually("the stool is back", async () => (await fringeAt(ada, STOOL)) === "things");
    await press(ada, "To the square");
    await onMap(ada, "village");
    await eventually("the fence is back", async () => (await fringeAt(ada, FENCES[0])) === "things");
    await goTo(server, ada, { x: 35.5, y: 28.5 });
    await tap(ada, GARDEN);
    await holds(ada, "radish", 1);
    await shows(ada, ".goal", "slime king");
    assert.ok(await ada.locator("#mistake").isHidden());
    assert.doesNotMatch(server.log, /level=ERROR/);
  });
});
