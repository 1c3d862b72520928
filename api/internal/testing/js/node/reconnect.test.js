import assert from "node:assert/strict";
import test from "node:test";
import { WebSocket } from "ws";
import { Client } from "../../../../sdk/js/everacre.js";
import { eventually, Server } from "../server.js";

/** Enters the world over sockets that can be lost without the server's knowing. */
async function join(t, server) {
  const network = { sockets: [], failing: 0 };
  class Unreliable extends WebSocket {
    constructor(url) {
      super(network.failing-- > 0 ? `${server.url}/no-socket-here` : url);
      network.sockets.push(this);
    }
  }
  network.loseSocket = () => {
    const socket = network.sockets.at(-1);
    socket.close = () => {};
    socket.onclose();
  };
  const session = await new Client(server.url, { WebSocket: Unreliable }).play();
  t.after(() => session.close());
  t.after(() => network.sockets.forEach((socket) => socket.terminate()));
  return { session, network };
}

/** Loses the next request for a route, and gives the milliseconds for which its sender would wait. */
function loseRequest(t, route) {
  const [realFetch, realTimeout] = [fetch, AbortSignal.timeout];
  t.mock.method(AbortSignal, "timeout", (ms) => Object.assign(realTimeout(ms), { ms }));
  return new Promise((resolve) => {
    const mock = t.mock.method(globalThis, "fetch", async (url, init) => {
      if (!url.endsWith(route)) return realFetch(url, init);
      mock.mock.restore();
      resolve(init.signal.ms);
      throw new DOMException("signal timed out", "TimeoutError");
    });
  });
}

test("reconnecting", async (t) => {
  const server = await Server.start(t);

  await t.test("a socket that fails before its first state does not make the client a stranger", async (t) => {
    const { session, network } = await join(t, server);
    network.failing = 1;
    network.loseSocket();
    await eventually("the session is back or closed", () => session.state !== "reconnecting");
    assert.deepEqual([session.state, session.error?.code], ["connected", undefined]);
    assert.equal(network.sockets.length, 3);
  });

  for (const route of ["/enter", "/sync"]) {
    await t.test(`a lost request for ${route} costs 5 s`, async (t) => {
      const { session, network } = await join(t, server);
      const waited = loseRequest(t, route);
      network.loseSocket();
      assert.equal(await waited, 5000);
      await eventually("the player can walk again", () => session.state === "connected" && session.walkTo({ x: 33.5, y: 26.5 }));
    });
  }
});
