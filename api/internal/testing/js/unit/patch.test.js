import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import test from "node:test";
import { DamagedError } from "../../../../sdk/js/errors.js";
import { fromBase64, hashOf, toHex } from "../../../../sdk/js/bytes.js";
import { canonicalBytes, parseFlat, zoneContent } from "../../../../sdk/js/flat.js";
import { applyLayout, applyZone } from "../../../../sdk/js/patch.js";
import { sha256 } from "../../../../sdk/js/sha256.js";
import { random, readVectors } from "../support.js";

const vectors = readVectors("patch.json");
const bytes = (text) => fromBase64(text ?? "");

test("SHA-256 agrees with Node's at every length around the block size", () => {
  const next = random(1);
  for (let length = 0; length < 200; length++) {
    const data = Uint8Array.from({ length }, () => next(256));
    assert.equal(toHex(sha256(data)), createHash("sha256").update(data).digest("hex"));
  }
});

for (const [kind, apply] of [["zones", applyZone], ["layouts", applyLayout]]) {
  test(`patches of ${kind} give Go's bytes and hashes`, () => {
    assert.ok(vectors[kind].length > 0);
    for (const vector of vectors[kind]) {
      const result = apply(bytes(vector.old), bytes(vector.patch));
      assert.equal(toHex(result), toHex(bytes(vector.new)));
      assert.equal(hashOf(result), vector.hash);
    }
  });

  test(`a damaged patch of ${kind} gives bytes or a DamagedError, and a cut one never the right bytes`, () => {
    const next = random(2);
    for (const vector of vectors[kind]) {
      const attempt = (patch) => {
        try {
          return hashOf(apply(bytes(vector.old), patch));
        } catch (error) {
          assert.ok(error instanceof DamagedError, error);
        }
      };
      assert.notEqual(attempt(bytes(vector.patch).subarray(0, -1)), vector.hash);
      for (let i = 0; i < 5; i++) {
        const patch = bytes(vector.patch);
        patch[next(patch.length)] ^= 1 + next(255);
        attempt(patch);
      }
    }
  });
}

test("canonical bytes are read and written back unchanged", () => {
  for (const vector of vectors.zones) {
    assert.equal(toHex(canonicalBytes(parseFlat(bytes(vector.new)))), toHex(bytes(vector.new)));
  }
});

test("a zone's cells become tiles", () => {
  // Size 2: collision in the first cell; on layer 4, three empty cells and then tile 7 of tileset 2 with flips 5.
  const zone = zoneContent(parseFlat(Uint8Array.of(2, 2, 0, 1, 0, 1, 3, 0, 0, 5, 3, 0, 0, 1, 0x25, 7)));
  assert.deepEqual([...zone.solid], [1, 0, 0, 0]);
  assert.deepEqual(zone.planes, [{ layer: 4, cells: [null, null, null, { tileset: 2, index: 7, flip: 5 }] }]);
});
