import assert from "node:assert/strict";
import test from "node:test";
import { Body } from "../../../../sdk/js/body.js";
import { ByteReader, toHex } from "../../../../sdk/js/bytes.js";
import { Inbox } from "../../../../sdk/js/inbox.js";
import { readMoves } from "../../../../sdk/js/legs.js";
import * as ops from "../../../../sdk/js/ops.js";
import { Outbox } from "../../../../sdk/js/outbox.js";
import { expand, readPacket, writePacket } from "../../../../sdk/js/packet.js";
import { fromHex, readVectors, toLeg, toVec } from "../support.js";

const toRect = ([x, y, width, height]) => ({ x, y, width, height });
const toComponents = (pairs) => pairs.map(([name, json]) => ({ name, json }));
const number = (r, v) => [r.uvarint(), v.number];
const empty = (r) => [r.left, 0];

/** Each reads an operation's body, and returns what it got and what the vector wants. */
const OPS = {
  tick: number,
  welcome: number,
  pace: number,
  leave: number,
  end: empty,
  reset: empty,
  map: (r, v) => [[r.text(), r.uvarint()], [v.name, v.revision]],
  view: (r, v) => [ops.readView(r), { distance: v.distance, tiles: toRect(v.tiles), zones: toRect(v.zones) }],
  zones: (r, v) => [ops.readZones(r), v.zones],
  message: (r, { name, from, json }) => [ops.readMessage(r), { name, from, json }],
  components: (r, v) => [[r.uint32(), ops.readComponents(r)], [v.handle, toComponents(v.components)]],
  owned: (r, { id, lost, components }) => [ops.readOwned(r), { id, lost, components: toComponents(components) }],
  correction: (r, { cause, epoch, tick, body }) => [
    ops.readCorrection(r),
    { cause, epoch, tick, body: new Body({ ...body, position: toVec(body.position) }) },
  ],
  enter(r, v) {
    const { handle, id, kind, name, components, track } = ops.readEnter(r, v.now);
    return [
      [handle, id, kind, name, components, track.heading, track.legs],
      [v.handle, v.id, v.entityKind, v.name, toComponents(v.components), toVec(v.track.heading), v.track.legs.map(toLeg)],
    ];
  },
  moves(r, { now, movers }) {
    const tracks = new Map(movers.map(({ handle, before }) => [handle, [toLeg(before)]]));
    readMoves(r.take(), now, (handle) => tracks.get(handle).at(-1), (handle, leg) => tracks.get(handle).push(leg));
    return [[...tracks.values()], movers.map(({ before, legs }) => [before, ...legs].map(toLeg))];
  },
};

const CHECKS = {
  packet(v) {
    const { time, lossy, ack, close, offset } = v;
    const packet = {
      ...{ time, lossy, ack, close, offset, rider: fromHex(v.rider), data: fromHex(v.data) },
      echo: v.hasEcho ? v.echo : null,
      gaps: v.gaps.map(([start, end]) => ({ start, end })),
      probe: v.probe ? fromHex(v.probe) : null,
    };
    assert.equal(toHex(writePacket(packet)), v.bytes);
    assert.deepEqual(readPacket(fromHex(v.bytes)), packet);
  },
  input: (v) => assert.equal(toHex(ops.writeInput({ ...v, position: toVec(v.position), legs: v.legs.map(toLeg) })), v.bytes),
  inputAck(v) {
    const r = new ByteReader(fromHex(v.bytes));
    assert.deepEqual([r.uint32(), expand(r.fixed(2), 16, v.now)], [v.epoch, v.complete]);
  },
  op(v) {
    // Fed backwards, a byte at a time, an operation is whole only at the end.
    const inbox = new Inbox();
    const bytes = fromHex(v.bytes);
    for (let at = bytes.length - 1; at >= 0; at--) {
      assert.equal(inbox.readOp(), null);
      inbox.add(at, bytes.subarray(at, at + 1));
    }
    const { op, body } = inbox.readOp();
    assert.equal(op, ops.Op[v.op]);
    assert.deepEqual(...OPS[v.op](new ByteReader(body), v));
  },
};

readVectors("wire.json").forEach((vector, i) => {
  // A WebSocket is not sealed.
  if (vector.kind !== "datagram") test(`wire.json:${i + 2}, ${vector.op ?? vector.kind}`, () => CHECKS[vector.kind](vector));
});

test("reports during a long repair do not restart it", () => {
  const lost = 20_000;
  const out = new Outbox();
  out.backlog.bytes(new Uint8Array(lost + 1000));
  while (out.due(0, false)) out.next(0, 1000, false);
  let repaired = 0;
  do {
    out.acknowledge(300, 0, [{ start: 0, end: lost }], 100);
    repaired += out.next(300, 1000, false).data.length;
  } while (out.due(300, false) && repaired <= lost);
  assert.equal(repaired, lost);
});
