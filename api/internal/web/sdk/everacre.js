// The Everacre SDK, for browsers and Node. It draws nothing.
export { sha256 } from "./sha256.js";
