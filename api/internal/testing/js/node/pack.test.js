import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import test from "node:test";
import { fileURLToPath } from "node:url";

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));

const GAME = `
import { Client, type Entity, type Zone } from "everacre";
const session = await new Client("http://127.0.0.1:8080").enter(1);
session.on("enter", (entity: Entity) => session.sample(entity).position.x.toFixed());
export const zones: Zone[] = [...session.map.zones.values()];
// @ts-expect-error a velocity has numbers
session.steer({ x: "left", y: 0 });
// @ts-expect-error there is no such event
session.on("entre", () => {});
`;

const USE = 'import("everacre").then((sdk) => console.log(new sdk.Client("example.com/").url))';

test("npm installs the SDK from its folder", (t) => {
  const cwd = mkdtempSync(join(tmpdir(), "everacre-"));
  t.after(() => rmSync(cwd, { recursive: true }));
  writeFileSync(join(cwd, "package.json"), "{}");
  execFileSync("npm", ["install", "--offline", "--no-audit", "--silent", path("../../../../sdk/js")], { cwd });
  assert.equal(execFileSync(process.execPath, ["-e", USE], { cwd, encoding: "utf8" }), "http://example.com\n");
});

test("npm pack makes a package that Node imports and TypeScript checks against", (t) => {
  const cwd = mkdtempSync(join(tmpdir(), "everacre-"));
  t.after(() => rmSync(cwd, { recursive: true }));
  execFileSync("npm", ["pack", "--silent", "--pack-destination", cwd], { cwd: path("../../../../sdk/js") });
  const [archive] = readdirSync(cwd);
  mkdirSync(join(cwd, "node_modules/everacre"), { recursive: true });
  execFileSync("tar", ["-xzf", archive, "-C", "node_modules/everacre", "--strip-components=1"], { cwd });

  assert.equal(execFileSync(process.execPath, ["-e", USE], { cwd, encoding: "utf8" }), "http://example.com\n");

  writeFileSync(join(cwd, "game.mts"), GAME);
  const flags = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022", "game.mts"];
  const checked = spawnSync(path("../../../../node_modules/.bin/tsc"), flags, { cwd, encoding: "utf8" });
  assert.equal(checked.status, 0, checked.stdout);
});
