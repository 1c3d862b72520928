// Measures the client's script time for each frame, with a crowd walking on the
// screen. Run it with "npm run bench".

import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { launch, openGuest, until } from "./browser.js";
import { ADMIN_TOKEN, Server } from "./server.js";

const { values: options } = parseArgs({
  options: {
    players: { type: "string", default: "500" },
    moves: { type: "string", default: "walk" },
    seconds: { type: "string", default: "5" },
    screenshot: { type: "string" },
  },
});
const RUNS = 3;
const WARM_UP_MS = 3000;

/** Runs in the page. Counts frames, and the fewest figures that one drew. */
function watchFrames() {
  const { game } = window.everacre;
  game.zoom = 1 / game.drawn.view.scale; // all of the village is then on the screen
  window.tally = { frames: 0, fewest: Infinity };
  requestAnimationFrame(function count() {
    window.tally.frames++;
    window.tally.fewest = Math.min(window.tally.fewest, game.cast.shown.length);
    requestAnimationFrame(count);
  });
}

async function measure(page, timeDomain) {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain });
  const scriptSeconds = async () =>
    (await devtools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ScriptDuration").value;
  const before = await scriptSeconds();
  await page.evaluate(() => (window.tally = { frames: 0, fewest: Infinity }));
  await sleep(options.seconds * 1000);
  const { frames, fewest } = await page.evaluate(() => window.tally);
  const milliseconds = ((await scriptSeconds()) - before) * 1000;
  await devtools.detach();
  return { perFrame: milliseconds / frames, rate: frames / options.seconds, fewest };
}

const cleanUps = [];
const scope = { after: (cleanUp) => cleanUps.unshift(cleanUp) };
try {
  const folder = mkdtempSync(join(tmpdir(), "everacre-"));
  scope.after(() => rmSync(folder, { recursive: true }));
  process.env.EVERACRE_BINARY = join(folder, "everacre.exe");
  process.env.CHROMIUM ??= execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  execFileSync("go", ["build", "-o", process.env.EVERACRE_BINARY, "github.com/everacre/everacre/cmd/everacre"], {
    stdio: "inherit",
  });

  const server = await Server.start(scope, "serve", "--crowd", "0");
  const browser = await launch();
  scope.after(() => browser.close());
  const page = await openGuest(scope, browser, server.url, { viewport: { width: 1280, height: 800 }, everyFrame: true });
  const flags = {
    map: "village",
    players: options.players,
    moves: options.moves,
    seconds: 2 * RUNS * options.seconds + 60,
    "admin-token": ADMIN_TOKEN,
  };
  const swarm = spawn(
    process.env.EVERACRE_BINARY,
    ["swarm", server.url, ...Object.entries(flags).map(([name, value]) => `--${name}=${value}`)],
    { stdio: ["ignore", "ignore", "inherit"] },
  );
  scope.after(() => swarm.kill("SIGKILL"));

  await page.evaluate(watchFrames);
  await until(
    page,
    "the crowd is on the screen",
    (players) => window.everacre.game.cast.shown.length > players,
    Number(options.players),
  );
  await sleep(WARM_UP_MS);
  for (const [clock, timeDomain] of [
    ["wall clock", "timeTicks"],
    ["processor time", "threadTicks"],
  ]) {
    const runs = [];
    while (runs.length < RUNS) runs.push(await measure(page, timeDomain));
    const [least, median, most] = runs.sort((a, b) => a.perFrame - b.perFrame);
    const [low, middle, high] = [least, median, most].map((run) => run.perFrame.toFixed(2));
    const drawn = Math.min(...runs.map((run) => run.fewest));
    console.log(
      `${clock}: ${middle} ms of script a frame (${low} to ${high}), ${median.rate.toFixed(0)} frames/s, at least ${drawn} figures in each`,
    );
  }
  if (options.screenshot) await page.screenshot({ path: options.screenshot });
} finally {
  for (const cleanUp of cleanUps) await cleanUp();
}
