import { readFileSync } from "node:fs";

/** Reads the JSON file at a path from the top of the repository. */
export const readVectors = (path) => JSON.parse(readFileSync(new URL(`../../../../${path}`, import.meta.url)));

/** Returns a seeded function that gives whole numbers below its argument. */
export function random(seed) {
  return (below) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * below);
  };
}
