import assert from "node:assert/strict";
import test from "node:test";
import { ceiling, mean, parseMetrics, perSecond } from "../../../../web/console/metrics.js";

const reading = (time, [fast, slow, all], sum, sent, started = 1) => ({
  time,
  values: parseMetrics(`# TYPE tick histogram
tick_bucket{le="0.001"} ${fast}
tick_bucket{le="0.05"} ${slow}
tick_bucket{le="+Inf"} ${all}
tick_sum ${sum}
tick_count ${all}
sent_total ${sent}
process_start_time_seconds ${started}
`),
});

const first = reading(1000, [10, 12, 12], 0.5, 100);

test("the plots show only what happened between two readings", () => {
  const quick = reading(3000, [20, 22, 22], 0.505, "1.1e+03");
  assert.equal(perSecond(first, quick, "sent_total"), 500);
  assert.equal(mean(first, quick, "tick").toFixed(6), "0.000500");
  assert.equal(ceiling(first, quick, "tick"), 0.001);
  assert.equal(ceiling(first, reading(3000, [19, 22, 22], 0.6, 100), "tick"), 0.05);
});

test("a quiet second or a restart plots nothing, not zero", () => {
  assert.equal(mean(first, first, "tick"), NaN);
  assert.equal(ceiling(first, first, "tick"), NaN);
  assert.equal(perSecond(first, reading(2000, [1, 1, 1], 0, 5), "sent_total"), NaN);
  assert.equal(perSecond(first, reading(2000, [90, 90, 90], 1, 500, 2), "sent_total"), NaN);
});
