// The Everacre SDK, for browsers and Node. It draws nothing.

export * from "./content.js";
export { memoryCache } from "./cache.js";
export { Client } from "./client.js";
export { angleOf, quaternion, toward } from "./facing.js";
export { GameMap } from "./gamemap.js";
export { Problem } from "./errors.js";
export { Session } from "./session.js";
export { Table } from "./tables.js";

/** @typedef {import("./cache.js").ZoneCache} ZoneCache */
/** @typedef {import("./client.js").Account} Account */
/** @typedef {import("./client.js").Character} Character */
/** @typedef {import("./client.js").ClientOptions} ClientOptions */
/** @typedef {import("./client.js").Realm} Realm */
/** @typedef {import("./components.js").Components} Components */
/** @typedef {import("./composite.js").Cell} Cell */
/** @typedef {import("./facing.js").Facing} Facing */
/** @typedef {import("./ops.js").View} View */
/** @typedef {import("./roster.js").Entity} Entity */
/** @typedef {import("./session.js").SessionEvents} SessionEvents */
/** @typedef {import("./track.js").Sample} Sample */
/** @typedef {import("./vec.js").Point3} Point3 */
