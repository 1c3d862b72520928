import assert from "node:assert/strict";
import test from "node:test";
import { ByteReader } from "../../../../sdk/js/bytes.js";
import { Op } from "../../../../sdk/js/ops.js";
import { readPublished } from "../../../../sdk/js/tables.js";
import { fromHex, readVectors } from "../support.js";

readVectors("published.json").forEach(({ bytes, table, version, from, diff }, i) => {
  test(`published.json:${i + 2}`, () => {
    assert.equal(fromHex(bytes)[0], Op.published);
    assert.deepEqual(readPublished(new ByteReader(fromHex(bytes).subarray(2))), { table, version, from, diff });
  });
});
