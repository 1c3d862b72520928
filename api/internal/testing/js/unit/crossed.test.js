import assert from "node:assert/strict";
import test from "node:test";
import { Mirror } from "../../../../sdk/js/mirror.js";
import { Op } from "../../../../sdk/js/ops.js";
import { SentLog } from "../../../../sdk/js/sent.js";
import { fromHex, readVectors } from "../support.js";

readVectors("crossed.json").forEach(({ bytes, handled }, i) => {
  test(`crossed.json:${i + 2}`, () => {
    const mirror = new Mirror();
    mirror.apply(fromHex(bytes)[0], fromHex(bytes).subarray(2));
    assert.equal(mirror.handled, undefined, "it counts only at the end of the tick");
    mirror.apply(Op.end, new Uint8Array());
    assert.equal(mirror.handled, handled);
  });
});

test("the newest 2 MiB of messages are kept, and counted from the first", () => {
  const log = new SentLog();
  for (let i = 0; i < 100; i++) log.add(new Uint8Array(64 << 10).fill(i));
  assert.throws(() => log.forget(101), /more messages than were sent/);
  log.forget(10);
  assert.deepEqual(
    log.take().map((op) => op[0]),
    Array.from({ length: 32 }, (_, i) => 68 + i),
  );
});
