import assert from "node:assert/strict";
import test from "node:test";
import { ByteReader } from "../../../../sdk/js/bytes.js";
import { Op, readPush } from "../../../../sdk/js/ops.js";
import { fromHex, readVectors } from "../support.js";

readVectors("push.json").forEach(({ bytes, tick, ticks, velocity: [x, y, z] }, i) => {
  test(`push.json:${i + 2}`, () => {
    assert.equal(fromHex(bytes)[0], Op.push);
    assert.deepEqual(readPush(new ByteReader(fromHex(bytes).subarray(2))), { tick, ticks, velocity: { x, y, z } });
  });
});
