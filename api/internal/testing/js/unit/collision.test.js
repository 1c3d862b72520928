import assert from "node:assert/strict";
import test from "node:test";
import { Blockers } from "../../../../sdk/js/blockers.js";
import { Body } from "../../../../sdk/js/body.js";
import { ByteReader } from "../../../../sdk/js/bytes.js";
import { Components } from "../../../../sdk/js/components.js";
import { findPath } from "../../../../sdk/js/findpath.js";
import { readCorrection } from "../../../../sdk/js/ops.js";
import { ZERO } from "../../../../sdk/js/vec.js";
import { fromHex, readVectors, toTerrain, toVec } from "../support.js";

// The kinds "steps" and "recorder" are run by move.test.js.
const CHECKS = {
  box({ collision, component, position, blocks }) {
    const blockers = new Blockers();
    const latest = new Components().with([{ name: "everacre.blocks", json: JSON.stringify(component) }]);
    blockers.follow({ id: 1, latest, track: { last: { tick: 0, from: toVec(position), velocity: ZERO } } }, true);
    const walls = blockers.over({ collision, block: () => 0 }, 0);
    const got = [];
    blockers.each((x, y) => got.push([x, y, walls.block(x, y) >>> 0]));
    assert.deepEqual(got, blocks);
  },
  passes({ passes, bytes }) {
    assert.equal(readCorrection(new ByteReader(fromHex(bytes).subarray(2))).body.passes, passes);
  },
};

readVectors("collision.json").forEach((vector, i) => {
  if (CHECKS[vector.kind]) test(`collision.json:${i + 2}, ${vector.kind}`, () => CHECKS[vector.kind](vector));
});

test("a way leads between jambs in quarters, and over water for a body that passes it", () => {
  const arrives = (precision, passes) => {
    const row = [2, 1, 0x11110100, 0x88880100, 1, 1];
    const terrain = toTerrain({ bounds: [0, 0, 6, 5], collision: { precision }, blocks: row.map((block, x) => [x, 2, block]) });
    const body = new Body({ position: toVec([1400, 1100, 0]), size: 154, speed: 60, passes });
    const route = findPath(terrain, body, toVec([1400, 128, 0]));
    while (route && !route.done) body.step(terrain, route.next(body));
    return body.position.x === 1400 && body.position.y === 128;
  };
  assert.deepEqual([arrives(4, 0), arrives(undefined, 0), arrives(undefined, 2)], [true, false, true]);
});
