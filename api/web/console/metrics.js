// Turns two readings of /metrics into what happened between them.

/** @typedef {{time: number, values: Map<string, number>}} Reading its time is in milliseconds */

/**
 * Reads Prometheus text. A series is named as it is written, with its labels.
 * @param {string} text
 */
export function parseMetrics(text) {
  return new Map(Array.from(text.matchAll(/^([^#\s].*) (\S+)$/gm), ([, name, value]) => [name, Number(value)]));
}

/**
 * How much a counter rose. It is NaN across a restart.
 * @type {(before: Reading, after: Reading, name: string) => number}
 */
function rise(before, after, name) {
  const started = "process_start_time_seconds";
  const risen = (after.values.get(name) ?? NaN) - (before.values.get(name) ?? NaN);
  return risen >= 0 && before.values.get(started) === after.values.get(started) ? risen : NaN;
}

/** @type {(before: Reading, after: Reading, counter: string) => number} */
export const perSecond = (before, after, counter) => (1000 * rise(before, after, counter)) / (after.time - before.time);

/**
 * The mean of what a histogram took in, or NaN if that was nothing.
 * @type {(before: Reading, after: Reading, histogram: string) => number}
 */
export function mean(before, after, histogram) {
  return rise(before, after, `${histogram}_sum`) / (rise(before, after, `${histogram}_count`) || NaN);
}

/**
 * The lowest of a histogram's bounds that nothing new exceeded. It is NaN if
 * there is nothing new, or something exceeded them all.
 * @type {(before: Reading, after: Reading, histogram: string) => number}
 */
export function ceiling(before, after, histogram) {
  const count = rise(before, after, `${histogram}_count`) || NaN;
  const prefix = `${histogram}_bucket{le="`;
  const bucket = [...after.values.keys()].find((name) => name.startsWith(prefix) && rise(before, after, name) >= count);
  return parseFloat(bucket?.slice(prefix.length) ?? "");
}
