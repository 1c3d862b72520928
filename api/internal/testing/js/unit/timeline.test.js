import assert from "node:assert/strict";
import test from "node:test";
import { Roster } from "../../../../sdk/js/roster.js";
import { Track } from "../../../../sdk/js/track.js";

function arrival(id, health, legTick = 0) {
  const track = new Track();
  track.add({ tick: legTick });
  return { handle: id, id, kind: "slime", name: "", components: [{ name: "health", json: String(health) }], track };
}

function rosterOf(...arrivals) {
  const roster = new Roster();
  for (const entity of arrivals) roster.enter(entity);
  roster.endTick([]);
  return roster;
}

/** Tells each event with the health that its listener would find entity 1 to have. */
function played({ timeline }, millis) {
  return Array.from(timeline.playUntil(millis), ({ type }) => `${type} ${timeline.entities.get(1)?.components.get("health")}`);
}

test("a blow comes at its tick, after the wound and before the death", () => {
  const roster = rosterOf(arrival(1, 5));
  roster.startTimeline();
  roster.change(roster.find(1), [{ name: "health", json: "0" }]);
  roster.leave(roster.find(1));
  roster.timeline.add(100, roster.takeChanges(), [{ type: "message" }]);
  roster.enter(arrival(1, 9));
  roster.timeline.add(102, roster.takeChanges(), []);

  assert.deepEqual(played(roster, 4999), []);
  assert.equal(roster.timeline.entities.get(1).components.get("health"), 5);
  assert.deepEqual(played(roster, 5000), ["component 0", "message 0", "leave undefined"]);
  roster.timeline.skip();
  assert.deepEqual(played(roster, 5000), ["enter 9"]);
});

test("what set out between two ticks enters as it sets out", () => {
  const roster = rosterOf();
  roster.startTimeline();
  roster.enter(arrival(1, 5, 99));
  roster.timeline.add(100, roster.takeChanges(), []);
  assert.deepEqual(played(roster, 4950), ["enter 5"]);
});

test("an entity stays one object when a new connection has begun its next tick", () => {
  const [old, fresh] = [rosterOf(arrival(1, 5)), rosterOf(arrival(1, 4))];
  const entity = old.entities.get(1);
  fresh.change(fresh.find(1), [{ name: "health", json: "3" }]);
  fresh.succeed(old);
  fresh.startTimeline();
  assert.equal(fresh.timeline.entities.get(1), entity);
  assert.equal(entity.components.get("health"), 4);
  fresh.timeline.add(100, fresh.takeChanges(), []);
  assert.deepEqual(played(fresh, 5000), ["component 3"]);
});
