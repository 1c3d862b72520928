import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import test from "node:test";
import { call } from "../../../../sdk/js/http.js";
import { Nodes, nodesOf } from "../../../../sdk/js/nodes.js";

/** Starts a node that notes the requests that it gets, apart from probes. */
async function startNode(t, answer) {
  const got = [];
  const server = createServer((request, response) => {
    if (request.url !== "/healthz") got.push(request.headers["idempotency-key"] ?? "");
    answer(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, got };
}

async function startPair(t, fault) {
  const [bad, good] = [await startNode(t, fault), await startNode(t, (_, response) => response.end('"good"'))];
  nodesOf(bad.url).learn([bad.url, good.url]);
  return { bad, good };
}

const FAULTS = {
  "drops the connection": (request) => request.socket.destroy(),
  "is behind a proxy that fails": (_, response) => response.writeHead(502).end("<h1>Bad Gateway</h1>"),
  "is frozen": () => {},
};

for (const [name, fault] of Object.entries(FAULTS)) {
  test(`a node that ${name} is left, and a creation keeps its key`, async (t) => {
    const { bad, good } = await startPair(t, fault);
    assert.equal(await call("POST", `${bad.url}/v1/characters`, { body: {} }), "good");
    assert.equal(await call("GET", `${bad.url}/v1/maps`), "good");
    assert.match(bad.got.join(), /^[0-9a-f]{32}$/);
    assert.deepEqual(good.got, [bad.got[0], ""]);
  });

  test(`a purchase is not repeated after a node that ${name}`, async (t) => {
    const { bad, good } = await startPair(t, fault);
    await assert.rejects(call("POST", `${bad.url}/shop/buy`, { timeout: 200 }));
    assert.deepEqual(good.got, []);
    assert.equal(await call("POST", `${bad.url}/shop/buy`), "good");
  });
}

test("a node's own refusal is reported", async (t) => {
  const { bad, good } = await startPair(t, (_, response) =>
    response.writeHead(503, { "Content-Type": "application/problem+json" }).end('{"code":"cluster_unavailable"}'),
  );
  await assert.rejects(call("GET", `${bad.url}/v1/maps`), { code: "cluster_unavailable" });
  assert.deepEqual(good.got, []);
});

test("what goes by TLS never goes in the clear", () => {
  const nodes = new Nodes("https://a.test");
  nodes.learn(["http://b.test", "https://c.test/", "file:///d"]);
  assert.deepEqual(nodes.order(), ["https://a.test", "https://c.test"]);
});
