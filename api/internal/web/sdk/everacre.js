// The Everacre SDK, for browsers and Node. It draws nothing.

export * from "./content.js";
export { memoryCache } from "./cache.js";
export { Client } from "./client.js";
export { angleOf, quaternion, toward } from "./facing.js";
export { GameMap } from "./gamemap.js";
export { Problem } from "./errors.js";
