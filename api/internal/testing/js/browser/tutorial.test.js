import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { launch, openGuest, press } from "../browser.js";
import { eventually, Server } from "../server.js";
import { edit, enter, goTo, holds, openShop, played, seen, tap, TREE } from "../starter.js";

const run = promisify(execFile);
const fromRoot = (path) => fileURLToPath(new URL(`../../../../../${path}`, import.meta.url));

function blocksOf(page) {
  const blocks = readFileSync(fromRoot(page), "utf8").matchAll(/^```(\w+)\r?\n(.*?)^```/gms);
  return [...blocks].map(([, language, text]) => ({ language, lines: text.trimEnd().split(/\r?\n/) }));
}

/** Does what a block of the tutorial says to the file that its first line names. */
function apply(dir, { language, lines: [first, ...lines] }) {
  const name = first.split(" ")[1];
  if (language === "ts") return writeFileSync(join(dir, name), `${lines.join("\n")}\n`);
  const without = (sign) => lines.filter((line) => line[0] !== sign).map((line) => line.slice(1)).join("\n");
  edit(dir, name, without("+"), without("-"));
}

test("the tutorial can be followed to its end, in an empty folder", async (t) => {
  const blocks = blocksOf("docs/tutorial.md");
  const commands = () => blocks.shift().lines.map((line) => line.replace(/^everacre /, "").split(" "));
  const server = await Server.start(t, ...commands()[0]);
  const follow = (count) => blocks.splice(0, count).forEach((block) => apply(server.world, block));
  const browser = await launch();
  const page = await openGuest(t, browser, server.url, { viewport: { width: 800, height: 600 } });
  t.after(() => browser.close());

  await openShop(server, page);
  follow(1);
  await page.getByRole("button", { name: "buy Sword for 1", exact: true }).waitFor();
  await press(page, "Close");

  await played(server, () => follow(1));
  await goTo(server, page, { x: 23.5, y: 27.5 });
  await tap(page, TREE);
  await holds(page, "wood", 10);

  await played(server, () => follow(2));
  follow(2);
  await goTo(server, page, { x: 30.5, y: 26.5 });
  await press(page, "Make a wish");
  await holds(page, "coin", 25);

  await played(server, () => follow(2));
  await enter(server, page, "cave");
  await eventually("the new monster is there", async () => (await seen(page, "tiny_slime")).length > 0);
  await page.close();

  follow(1);
  let printed = "";
  for (const args of commands()) printed += (await run(process.env.EVERACRE_BINARY, args, { cwd: server.home })).stdout;
  assert.match(printed, /ok +tests\/wish\.test\.ts/);
  assert.deepEqual(blocks, []);
  await run(fromRoot("api/node_modules/.bin/tsc"), ["-p", server.world]).catch(({ stdout, message }) => assert.fail(message + stdout));
});

test("the README's example is the tutorial's", () => {
  const [example] = blocksOf("README.md").filter(({ language }) => language === "diff");
  assert.ok(blocksOf("docs/tutorial.md").some(({ lines }) => lines.join("\n") === example.lines.join("\n")));
});
