import assert from "node:assert/strict";
import test from "node:test";
import { toHex } from "../../../../sdk/js/bytes.js";
import { DamagedError } from "../../../../sdk/js/errors.js";
import { Replica } from "../../../../sdk/js/replica.js";
import { assertClose, fromHex, random, readVectors, sampleJSON, toTerrain, toVec } from "../support.js";

const calls = readVectors("session.json");

const EVENT_KINDS = {
  enter: "entered",
  leave: "left",
  component: "changed",
  owned: "ownedChanged",
  message: "received",
  correction: "corrected",
  map: "mapChanged",
  zones: "zonesChanged",
};

const eventJSON = ({ type, entity, id, from, name = "", json = "", cause = 0 }) => {
  return { kind: EVENT_KINDS[type], id: entity?.id ?? id ?? from ?? 0, name, json, cause };
};
const texts = (components) => Object.fromEntries(components.names().map((name) => [name, JSON.stringify(components.get(name))]));
const byID = (map, describe) => Object.fromEntries([...map].map(([id, value]) => [id, describe(value)]));
const unlessEmpty = (list) => (list.length > 0 ? list : undefined);

const CALLS = {
  receive(replica, { now, packet }) {
    replica.receive(now, fromHex(packet));
    return unlessEmpty(replica.mirror.events.splice(0).map(eventJSON));
  },
  poll: (replica, { now }) => unlessEmpty(replica.poll(now).map(toHex)),
  setTerrain: (replica, { now, terrain }) => replica.setTerrain(now, toTerrain(terrain)),
  steer: (replica, { now, vec }) => replica.steer(now, toVec(vec)),
  walkTo: (replica, { now, vec, speed }) => replica.walkTo(now, toVec(vec), speed),
  record: (replica, { now, position }) => replica.record(replica.serverTime(now), toVec(position)),
  setPose: (replica, { now, facing, animation }) => replica.setPose(now, { facing, animation }),
  send: (replica, { name, json }) => replica.send(name, json),
  look(replica, { now }) {
    const { closed, closedText, mirror } = replica;
    return {
      entities: byID(mirror.roster.entities, (e) => ({ sample: sampleJSON(replica.play(now, e)), components: texts(e.components) })),
      owned: byID(mirror.owned, texts),
      serverTime: replica.serverTime(now),
      shown: replica.shown(now),
      ...{ map: mirror.map, revision: mirror.revision, zones: mirror.zones.size, closed, closedText },
    };
  },
};

test("a session that Go recorded gives the same packets, events and positions", () => {
  const replica = new Replica(calls[0].now);
  calls.forEach((call, i) => assertClose(CALLS[call.call](replica, call), call.out, `session.json:${i + 2} ${call.call}`));
  assert.notEqual(replica.closed, 0);
});

test("damaged packets give nothing worse than a DamagedError", () => {
  const next = random(4);
  const received = calls.filter(({ call }) => call === "receive").slice(0, 30);
  let refused = 0;
  for (let round = 0; round < 300; round++) {
    const replica = new Replica(calls[0].now);
    try {
      for (const { now, packet } of received) {
        const bytes = fromHex(packet);
        if (next(4) === 0) bytes[next(bytes.length)] = next(256);
        replica.receive(now, bytes);
        replica.poll(now);
      }
    } catch (error) {
      assert.ok(error instanceof DamagedError, error);
      refused++;
    }
  }
  assert.ok(refused > 0);
});
