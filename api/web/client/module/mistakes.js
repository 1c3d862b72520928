// Finds the builder's own line for a mistake in a bundle, through the source map at its end.

const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/**
 * @param {unknown} error
 * @param {string} url the bundle's
 * @returns {Promise<string | null>} such as "client.ts:12"
 */
export async function placeOf(error, url) {
  const [, afterURL] = error instanceof Error && error.stack ? error.stack.split(url) : [];
  const [, line, column] = afterURL?.match(/^:(\d+):(\d+)/) ?? [];
  if (!line) return null;
  const bundle = await (await fetch(url)).text();
  const { sources, mappings } = JSON.parse(atob(bundle.slice(bundle.lastIndexOf(",") + 1).trim()));

  /** @type {string | null} */
  let place = null;
  let [source, sourceLine] = [0, 0];
  for (const [row, segments] of mappings.split(";", Number(line)).entries()) {
    let at = 0;
    for (const segment of segments.split(",")) {
      const [across = 0, toSource = 0, down = 0] = numbersOf(segment);
      at += across;
      source += toSource;
      sourceLine += down;
      if (row + 1 === Number(line) && at < Number(column)) place = `${fileOf(sources[source])}:${sourceLine + 1}`;
    }
  }
  return place;
}

/** @type {(source: string) => string} */
const fileOf = (source) => decodeURIComponent(source.replace(/^folder:\/*/, ""));

/** @param {string} segment in base-64 VLQ */
function numbersOf(segment) {
  const numbers = [];
  let [value, shift] = [0, 0];
  for (const letter of segment) {
    const digit = DIGITS.indexOf(letter);
    value += (digit & 31) << shift;
    shift += 5;
    if (digit & 32) continue;
    numbers.push(value & 1 ? -(value >> 1) : value >> 1);
    [value, shift] = [0, 0];
  }
  return numbers;
}
