// Run by a Go test, whose server has the routes that REFUSALS names.
import assert from "node:assert/strict";
import test from "node:test";
import { Client, Problem } from "../../../sdk/js/everacre.js";

const client = new Client(process.env.EVERACRE_URL);
await client.guest();

for (const { path, status, code, text } of JSON.parse(process.env.REFUSALS)) {
  test(path, async () => {
    const error = await client.callRealm("POST", path).catch((error) => error);
    assert.ok(error instanceof Problem);
    const message = text || `the server answered with status ${status}`;
    assert.deepEqual([error.status, error.code, error.message], [status, code, message]);
  });
}
