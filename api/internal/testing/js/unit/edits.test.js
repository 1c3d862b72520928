import assert from "node:assert/strict";
import test from "node:test";
import { ByteReader, NO_BYTES } from "../../../../sdk/js/bytes.js";
import { Composite } from "../../../../sdk/js/composite.js";
import * as formats from "../../../../sdk/js/edits.js";
import { DamagedError } from "../../../../sdk/js/errors.js";
import { FLIP, TILESET } from "../../../../sdk/js/flat.js";
import { Op } from "../../../../sdk/js/ops.js";
import { applyZone } from "../../../../sdk/js/patch.js";
import { Played } from "../../../../sdk/js/played.js";
import { fromHex, random, readVectors } from "../support.js";

const { applyChanges, digestOf, NO_EDITS } = formats;
const [ERASED, GONE] = [[65535, 0, 0], [65535, 0, 1]];

/** The vectors write a change as [cell, layer, tileset, flip, index]. */
function toEdits(list) {
  const edits = new Map();
  for (const [cell, layer, tileset, flip, index] of list) {
    if (!edits.has(layer)) edits.set(layer, new Float64Array(1024));
    edits.get(layer)[cell] = tileset * TILESET + flip * FLIP + index;
  }
  return edits;
}

const READS = {
  edits: (r, { x, y, changes }) => [formats.readEdits(r), { x, y, changes: toEdits(changes) }],
  played: (r, { zones }) => [formats.readPlayed(r), zones],
  tilesets: (r, { tilesets }) => [formats.readTilesets(r), tilesets],
};

readVectors("edits.json").forEach((v, i) => {
  test(`edits.json:${i + 2}, ${v.kind}`, () => {
    if (v.kind === "patch") {
      const edits = applyChanges(toEdits(v.held), formats.editsOf(applyZone(NO_BYTES, fromHex(v.data))));
      return assert.deepEqual([edits, digestOf(edits)], [toEdits(v.edits), v.digest]);
    }
    const operation = new ByteReader(fromHex(v.bytes));
    assert.equal(operation.fixed(1), Op[v.kind]);
    assert.deepEqual(...READS[v.kind](new ByteReader(operation.counted()), v.fields));
  });
});

test("random bytes are edits, or damage", () => {
  const next = random(1);
  let damaged = 0;
  for (let i = 0; i < 3000; i++) {
    try {
      const { changes } = formats.readEdits(new ByteReader(Uint8Array.from({ length: next(12) }, () => next(256))));
      const edits = applyChanges(NO_EDITS, changes);
      assert.deepEqual(formats.editsOf(formats.bytesOf(edits)), edits);
    } catch (error) {
      if (!(error instanceof DamagedError)) throw error;
      damaged++;
    }
  }
  assert.ok(damaged > 100 && damaged < 2900, `${damaged} were damaged`);
});

test("changes that are heard while a zone is fetched outlast an older answer, and wait for their tick's end", () => {
  const played = new Played();
  const shown = () => played.whole.zones.get("0,0").edits;
  const old = toEdits([[1, 2, 3, 0, 4], [2, 2, 3, 0, 5]]);
  played.keepOnly([{ x: 0, y: 0, version: 7, digest: digestOf(old) }]);
  played.endTick();
  const [lack] = played.lacks;
  played.change({ x: 0, y: 0, changes: toEdits([[1, 2, ...GONE], [9, 0, 1, 0, 1]]) });
  played.supply(lack, old);
  assert.deepEqual(shown(), NO_EDITS);
  played.endTick();
  const now = toEdits([[2, 2, 3, 0, 5], [9, 0, 1, 0, 1]]);
  assert.deepEqual([shown(), played.lacks], [now, []]);

  played.keepOnly([{ x: 0, y: 0, version: 8, digest: digestOf(now) }]);
  assert.deepEqual(played.lacks, []);
  played.keepOnly([{ x: 0, y: 0, version: 8, digest: digestOf(old) }]); // as after a crash
  played.supply(lack, now);
  assert.equal(played.lacks.length, 1, "an answer to an earlier question was taken");
});

for (const size of [8, 24, 64]) {
  test(`zones of ${size} show the base under random edits, and keep what an edit does not touch`, () => {
    const next = random(size);
    const bounds = { x: -20, y: -20, width: 60, height: 60 };
    const layers = [1, 2].map((id) => ({ id, kind: "tiles" }));
    const layout = { zone_size: size, bounds, layers, tilesets: [{ id: 1 }, { id: 2 }], collision: { walkable: 4 } };
    const ground = { tileset: 1, index: 0, flip: 0 };
    const base = new Map();
    for (let y = Math.floor(-20 / size); y * size < 40; y++) {
      for (let x = Math.floor(-20 / size); x * size < 40; x++) {
        const decals = Array.from({ length: size }, (_, i) => ({ layer: 1, x: i, y: i }));
        const planes = [{ layer: 1, cells: Array(size * size).fill(ground) }];
        base.set(`${x},${y}`, { x, y, size, planes, decals, solid: new Uint8Array(size * size).fill(1), objects: [] });
      }
    }
    const pristine = structuredClone(base);
    const composite = new Composite();
    composite.setBase(layout, base);
    const model = new Map();
    let edited = new Map();
    for (let round = 0; round < 600; round++) {
      const [x, layer] = [next(64) - 22, next(4)];
      const y = next(2) ? x : next(64) - 22;
      const edit = next(4) === 0 ? GONE : layer === 0 ? [1, 0, [0, 1, 2, 4][next(4)]] : [ERASED, [1 + next(3), next(8), next(9)]][next(2)];
      const live = { x: x >> 5, y: y >> 5 };
      const edits = applyChanges(edited.get(formats.keyOf(live))?.edits ?? NO_EDITS, toEdits([[(y & 31) * 32 + (x & 31), layer, ...edit]]));
      edited = new Map(edited).set(formats.keyOf(live), { ...live, edits });
      const before = composite.zones();
      const cells = composite.setEdits(edited);
      const differs = String(model.get(`${x},${y},${layer}`) ?? GONE) !== String(edit);
      assert.deepEqual(cells, differs && Math.min(x, y) >= -20 && Math.max(x, y) < 40 ? [{ x, y, layer }] : []);
      assert.equal([...composite.zones()].filter(([key, zone]) => zone !== before.get(key)).length, cells.length);
      model.set(`${x},${y},${layer}`, edit);
    }

    const late = new Composite();
    late.setEdits(edited);
    late.setBase(layout, base);
    for (const zones of [composite.zones(), late.zones()]) {
      for (let y = -20; y < 40; y++) {
        for (let x = -20; x < 40; x++) {
          const zone = zones.get(`${Math.floor(x / size)},${Math.floor(y / size)}`);
          const [column, row] = [x - zone.x * size, y - zone.y * size];
          const at = row * size + column;
          for (const layer of [1, 2, 3]) {
            const edit = model.get(`${x},${y},${layer}`) ?? GONE;
            const [tileset, flip, index] = edit;
            const showsBase = edit === GONE || tileset === 3 || layer === 3;
            const want = showsBase ? (layer === 1 ? ground : null) : edit === ERASED ? null : { tileset, index, flip };
            assert.deepEqual(zone.planes.find((plane) => plane.layer === layer)?.cells[at] ?? null, want);
            if (layer === 1 && column === row) assert.equal(zone.decals.some((decal) => decal.x === column), showsBase);
          }
          const edit = model.get(`${x},${y},0`) ?? GONE;
          const block = edit === GONE ? 1 : edit[2];
          assert.deepEqual([zone.blocks?.[at] || zone.solid[at], zone.solid[at]], [block, Number(block === 1 || block === 2)]);
        }
      }
    }
    assert.deepEqual(base, pristine);
  });
}
