import assert from "node:assert/strict";
import test from "node:test";
import { ByteReader } from "../../../../sdk/js/bytes.js";
import { Mirror } from "../../../../sdk/js/mirror.js";
import { Op, readOwned } from "../../../../sdk/js/ops.js";
import { fromHex, readVectors } from "../support.js";

const vectors = readVectors("shared.json");
const bodyOf = (vector) => fromHex(vector.bytes).subarray(2);

vectors.forEach((vector, i) => {
  test(`shared.json:${i + 2}, ${vector.op}`, () => {
    const { id, lost, first } = vector;
    const components = vector.components.map(([name, json]) => ({ name, json }));
    assert.equal(fromHex(vector.bytes)[0], Op[vector.op]);
    assert.deepEqual(readOwned(new ByteReader(bodyOf(vector))), { id, lost, components, ...(first && { first }) });
  });
});

function mirrorOf(...told) {
  const mirror = new Mirror();
  for (const vector of told) mirror.apply(Op[vector.op], bodyOf(vector));
  mirror.apply(Op.end, new Uint8Array());
  return mirror;
}

test("a new connection tells only of the items and shared entities that differ", () => {
  const [sword, , guild] = vectors;
  const old = mirrorOf(sword, guild);
  const same = mirrorOf(sword, guild);
  same.succeed(old);
  assert.deepEqual(same.events, []);
  assert.equal(same.shared.entities.get(guild.id), old.shared.entities.get(guild.id));

  const poorer = mirrorOf(sword);
  poorer.succeed(same);
  assert.deepEqual(poorer.events, [{ type: "shared", id: guild.id }]);
});
