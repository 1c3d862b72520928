import assert from "node:assert/strict";
import test from "node:test";
import { Mirror } from "../../../../sdk/js/mirror.js";
import { Op } from "../../../../sdk/js/ops.js";
import { fromHex, readVectors } from "../support.js";

test("each instance of instance.json is another place, though the map is the same", () => {
  const mirror = new Mirror();
  for (const { op, bytes, name, width, height } of readVectors("instance.json")) {
    let left = 0;
    assert.equal(fromHex(bytes)[0], Op[op]);
    mirror.apply(Op.instance, fromHex(bytes).subarray(2));
    mirror.apply(Op.map, fromHex("016101"), { leaveMap: () => left++ });
    mirror.apply(Op.end, new Uint8Array());
    assert.deepEqual([mirror.map, mirror.instance, left], ["a", { name, width, height }, 1]);
    assert.deepEqual(mirror.events.splice(0), [{ type: "map" }, { type: "zones" }]);
  }
});
