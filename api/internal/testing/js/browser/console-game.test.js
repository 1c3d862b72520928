import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import test, { after } from "node:test";
import { launch } from "../browser.js";
import { confirm, openConsoleAt, press, shows } from "../console.js";
import { Server } from "../server.js";

const browser = await launch();
after(() => browser.close());

const save = (dir, files) => Object.entries(files).forEach(([name, text]) => writeFileSync(join(dir, name), text));

test("the console shows a script's lines and mistakes, and rolls a table back", async (t) => {
  const server = await Server.startWith(t, (dir) =>
    save(dir, {
      "yard.yaml": "legend: {.: floor}\nrows: |\n  ....\n",
      "world.yaml": "script: main.ts\ntables: items.csv\n",
      "items.csv": "id,price\naxe,12\n",
      "main.ts": `import { game, table } from "everacre/server";
        const { price } = table("items").get("axe");
        console.log("<b>an axe</b> costs", price);
        game.onTick(() => { if (price > 50) throw new Error("too dear"); });`,
    }),
  );
  const page = await openConsoleAt(t, browser, `${server.url}/console#game`);
  await shows(page, "#line-list li", /main\.ts:3.*<b>an axe<\/b> costs 12/);
  await page.click("#table-list summary");

  save(server.world, { "items.csv": "id,price\naxe,99\n" });
  await shows(page, "#latest-problem", /main\.ts:4.*too dear/);
  await shows(page, "#table-list .records li", /Revision 2.*1 row changed/);
  await press(page, "Roll back");
  await confirm(page, "Roll back");
  await shows(page, "#table-list summary", "rolled back until its file changes");
  await page.waitForSelector("#latest-problem", { state: "hidden" });
  await shows(page, "#line-list li:nth-child(3)", "costs 12");
  assert.match(await page.textContent("#line-list li"), /costs 12/);
});
