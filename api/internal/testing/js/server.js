// Runs the built binary, whose path the Go test passes as EVERACRE_BINARY.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export const ADMIN_TOKEN = "test-admin-token";

/** How long a test waits for something that should be quick, on a machine that may be very busy. */
export const PATIENCE = 60_000;

/** Waits until `holds` gives something true, and returns that. */
export async function eventually(what, holds) {
  for (const deadline = Date.now() + PATIENCE; Date.now() < deadline; await sleep(20)) {
    const result = await holds();
    if (result) return result;
  }
  throw new Error(`gave up waiting until ${what}`);
}

export class Server {
  /** Holds the database, and the starter world unless another folder is served. */
  home = mkdtempSync(join(tmpdir(), "everacre-"));
  world = join(this.home, "my-world");
  url = "";
  log = "";

  /**
   * Starts a command that prints a link, on free loopback ports.
   * @param t whose `after` stops it
   */
  static start(t, ...args) {
    return Server.#start(t, args.length > 0 ? args : ["serve"], () => {});
  }

  /** Serves the maps that `fill` puts into the folder that it is given. */
  static startWith(t, fill, ...flags) {
    return Server.#start(t, ["serve", ...flags], (server) => {
      mkdirSync(server.world);
      fill(server.world);
    });
  }

  static async #start(t, args, prepare) {
    const server = new Server();
    server.args = args;
    t.after(async () => {
      await server.stop("SIGKILL");
      rmSync(server.home, { recursive: true });
    });
    prepare(server);
    await server.run();
    return server;
  }

  /** After `stop`, it comes back at the same address. */
  async run() {
    const env = {
      ...process.env,
      EVERACRE_HTTP: this.url ? new URL(this.url).host : "127.0.0.1:0",
      EVERACRE_UDP: "127.0.0.1:0",
      EVERACRE_ADMIN_TOKEN: ADMIN_TOKEN,
    };
    this.process = spawn(process.env.EVERACRE_BINARY, this.args, { cwd: this.home, env });
    this.ended = once(this.process, "close");
    let printed = "";
    this.process.stdout.on("data", (text) => (printed += text));
    this.process.stderr.on("data", (text) => (this.log += text));
    [, this.url] = await eventually("the server prints its link", () => {
      if (this.process.exitCode !== null) throw new Error(`the server ended:\n${this.log}`);
      return printed.match(/(https?:\/\/\S+?)\/?\s/);
    });
  }

  async stop(signal = "SIGTERM") {
    this.process?.kill(signal);
    await this.ended;
  }

  /** Calls a route with the admin token. */
  async admin(method, path, body) {
    const headers = { Authorization: `Bearer ${ADMIN_TOKEN}`, "Content-Type": "application/json" };
    const response = await fetch(this.url + path, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${text}`);
    return text && JSON.parse(text);
  }

  /** Saves a map of the starter world with one cell of a layer set to a tile's gid. */
  setCell(map, layer, x, y, gid) {
    const path = join(this.world, `${map}.tmx`);
    const lines = readFileSync(path, "utf8").split("\n");
    const row = lines.findIndex((line) => line.includes("<layer") && line.includes(`name="${layer}"`)) + 2 + y;
    lines[row] = lines[row].split(",").with(x, gid).join(",");
    writeFileSync(`${path}.saving`, lines.join("\n"));
    renameSync(`${path}.saving`, path);
  }
}
