// The renderer's public names. The other files of this folder may change in any release.

export { Figure } from "./figure.js";
export { MapRenderer, viewOf, visibleBox } from "./map.js";
export { Stage } from "./stage.js";
export { Wardrobe } from "./wardrobe.js";
