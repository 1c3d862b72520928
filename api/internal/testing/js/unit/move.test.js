import assert from "node:assert/strict";
import test from "node:test";
import { Body } from "../../../../sdk/js/body.js";
import { LOOKAHEAD, Recorder } from "../../../../sdk/js/recorder.js";
import { Track } from "../../../../sdk/js/track.js";
import { assertClose, readVectors, sampleJSON, toLeg, toTerrain, toVec } from "../support.js";

const toBody = (body) => new Body({ ...body, position: toVec(body.position) });

const CHECKS = {
  steps(vector) {
    const [body, terrain] = [toBody(vector.body), toTerrain(vector.terrain)];
    for (const { velocity, position, spent } of vector.steps) {
      body.step(terrain, toVec(velocity));
      assert.deepEqual([body.position, body.spent], [toVec(position), spent]);
    }
  },
  recorder(vector) {
    const [body, terrain] = [toBody(vector.body), toTerrain(vector.terrain)];
    const recorder = new Recorder(body.position);
    const velocities = [];
    const next = () => {
      velocities.push(recorder.next(terrain, body));
      body.step(terrain, velocities.at(-1));
    };
    for (const sample of vector.samples) {
      recorder.add(toVec(sample));
      if (recorder.pending === LOOKAHEAD) next();
    }
    while (recorder.pending > 0) next();
    assert.deepEqual(velocities, vector.velocities.map(toVec));
  },
  track({ track: { heading, legs }, plays }) {
    const track = Object.assign(new Track(), { heading: toVec(heading), legs: legs.map(toLeg) });
    for (const { millis, sample } of plays) assertClose(sampleJSON(track.play(millis)), sample, `at ${millis}`);
  },
};

for (const file of ["move.json", "collision.json"]) {
  readVectors(file).forEach((vector, i) => {
    if (file === "move.json" || vector.terrain) test(`${file}:${i + 2}, ${vector.kind}`, () => CHECKS[vector.kind](vector));
  });
}
