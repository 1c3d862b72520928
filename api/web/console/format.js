/** @type {(n: number) => string} */
export const whole = (n) => n.toLocaleString("en");

/** @type {(n: number) => string} */
export const rounded = (n) => n.toLocaleString("en", { maximumSignificantDigits: 3 });

/** @param {number} n */
export function bytes(n) {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(1, n)) / 3));
  return `${rounded(n / 1000 ** power)} ${["B", "kB", "MB", "GB"][power]}`;
}

/**
 * A time of day, with its date unless that is today.
 * @param {string | number} time
 */
export function when(time) {
  const date = new Date(time);
  const today = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(undefined, today ? { timeStyle: "medium" } : { dateStyle: "medium", timeStyle: "short" });
}

/** @type {(at: {x: number, y: number}) => string} */
export const position = ({ x, y }) => `${x.toFixed(1)}, ${y.toFixed(1)}`;

/** @type {(entity: {id: number, kind?: string, name?: string}) => string} */
export const titleOf = ({ id, kind, name }) => name || `${kind || "entity"} ${id}`;

/** @type {(map: string, entity?: number) => string} */
export const linkTo = (map, entity) => `#maps/${encodeURIComponent(map)}${entity ? `/${entity}` : ""}`;
