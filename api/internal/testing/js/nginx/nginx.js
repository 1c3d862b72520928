// Runs nginx with docs/deploy/nginx.conf: see TestNginx, which passes NGINX and NGINX_KEYS.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import { eventually } from "../server.js";

const SHIPPED = readFileSync(new URL("../../../../../docs/deploy/nginx.conf", import.meta.url), "utf8");

/** Stands in for Debian's /etc/nginx/nginx.conf, with its files in the test's folder. */
const MAIN = `
  daemon off;
  user ${userInfo().username};
  pid nginx.pid;
  events {}
  http {
    gzip on;
    access_log off;
    ${["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${kind};`).join(" ")}
    include site.conf;
  }`;

async function freePorts(count) {
  const holders = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(holders.map((holder) => once(holder, "listening")));
  const ports = holders.map((holder) => holder.address().port);
  await Promise.all(holders.map((holder) => once(holder.close(), "close")));
  return ports;
}

/**
 * Starts nginx on loopback. Only the ports, paths and names of the shipped file change.
 * @returns its URLs, and the arguments of the command in the file's comment
 */
export async function startNginx(t) {
  const home = mkdtempSync(join(tmpdir(), "everacre-"));
  const [plain, secure, upstream] = (await freePorts(3)).map((port) => `127.0.0.1:${port}`);
  let site = SHIPPED;
  for (const [shipped, local] of [
    ["/etc/letsencrypt/live/play.example.com", process.env.NGINX_KEYS],
    ["/var/lib/nginx", home],
    ["127.0.0.1:8080", upstream],
    [":7777", "127.0.0.1:0"],
    ["listen 80", `listen ${plain}`],
    ["listen 443", `listen ${secure}`],
    ["[::]:80", `unix:${home}/plain`], // the machine may have no IPv6
    ["[::]:443", `unix:${home}/secure`],
    ["https://play.example.com", `https://${secure}`],
    ["play.example.com", "127.0.0.1"],
  ]) {
    assert.ok(site.includes(shipped), `nginx.conf has no ${shipped}`);
    site = site.replaceAll(shipped, local);
  }
  writeFileSync(join(home, "site.conf"), site);
  writeFileSync(join(home, "nginx.conf"), MAIN);

  const nginx = spawn(process.env.NGINX, ["-p", home, "-c", "nginx.conf", "-e", "stderr"]);
  const ended = once(nginx, "close");
  let log = "";
  nginx.stderr.on("data", (text) => (log += text));
  t.after(async () => {
    nginx.kill();
    await ended;
    rmSync(home, { recursive: true });
  });
  await eventually("nginx listens", () => {
    assert.equal(nginx.exitCode, null, log);
    return fetch(`http://${plain}/`, { redirect: "manual" }).catch(() => false);
  });
  const [, command] = site.replace("\\\n#", "").match(/everacre (serve .*)/);
  return { url: `https://${secure}/game`, plainURL: `http://${plain}/game`, args: command.split(/ +/) };
}
