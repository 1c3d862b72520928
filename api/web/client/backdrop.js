/** @import { Client } from "../sdk/client.js" */
/** @import { Layout } from "../sdk/content.js" */
/** @import { Stage } from "../render/stage.js" */
import { GameMap } from "../sdk/everacre.js";
import { call } from "../sdk/http.js";
import { cellSide } from "../render/projection.js";
import { cameraOn } from "./camera.js";

/** How many maps are looked at to find one worth showing. */
const CANDIDATES = 6;
/** The tiles that are loaded on each side of the middle. */
const REACH = 32;
/** The tiles on each side of the middle by which a map is judged. */
const GLANCE = 12;
const DRIFT_TILES = 5;

/**
 * Loads the middle of a map, and counts its open tiles. A map of rooms may have only darkness there.
 * @param {GameMap} map
 * @param {number} reach
 */
async function loadMiddle(map, reach) {
  if (!map.layout) await map.sync([]);
  const { bounds, zone_size: size } = /** @type {Layout} */ (map.layout);
  const middle = { x: Math.floor(bounds.x + bounds.width / 2), y: Math.floor(bounds.y + bounds.height / 2) };
  const zones = [];
  for (let y = Math.floor((middle.y - reach) / size); y * size < middle.y + reach; y++) {
    for (let x = Math.floor((middle.x - reach) / size); x * size < middle.x + reach; x++) zones.push({ x, y });
  }
  await map.sync(zones);
  let open = 0;
  for (let y = middle.y - reach; y < middle.y + reach; y++) {
    for (let x = middle.x - reach; x < middle.x + reach; x++) open += Number(!map.solid(x, y));
  }
  return { map, middle, open };
}

/** @param {Client} client */
async function loadScenery(client) {
  const [{ url }] = await client.realms();
  /** @type {{maps: {name: string}[]}} */
  const { maps } = await call("GET", `${url}/v1/maps`);
  const glances = maps.slice(0, CANDIDATES).map(({ name }) => loadMiddle(new GameMap(url, name, client.cache), GLANCE));
  const [best] = (await Promise.all(glances)).sort((a, b) => b.open - a.open);
  return best ? loadMiddle(best.map, REACH) : null;
}

/**
 * Shows one of the server's own maps behind the lobby.
 * @param {Client} client
 * @param {Stage} stage
 * @returns {(time: number) => void} draws a frame
 */
export function backdrop(client, stage) {
  const still = matchMedia("(prefers-reduced-motion)");
  /** @type {Awaited<ReturnType<typeof loadScenery>> | undefined} */
  let scenery;
  return (time) => {
    if (scenery === undefined) {
      scenery = null;
      // The lobby works without it, and reports a server that is down.
      loadScenery(client).then((loaded) => (scenery = loaded), console.warn);
    }
    const renderer = scenery && stage.prepare(scenery.map);
    if (!scenery || !renderer) return;
    if (still.matches) time = 0;
    const { x, y } = renderer.projection.toPixel(scenery.middle.x, scenery.middle.y);
    const drift = DRIFT_TILES * cellSide(renderer.layout);
    const point = { x: x + drift * Math.sin(time / 9000), y: y - (drift / 2) * Math.cos(time / 13000) };
    renderer.draw(stage.ctx, cameraOn(stage.canvas, renderer, point), { time, budget: 20 });
  };
}
