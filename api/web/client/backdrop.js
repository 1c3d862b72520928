/** @import { Client } from "../sdk/client.js" */
/** @import { Stage } from "../render/stage.js" */
import { GameMap } from "../sdk/everacre.js";
import { cameraOn, cellSide } from "./camera.js";

/** How many maps are looked at to find a large one. */
const CANDIDATES = 6;
/** The tiles that are loaded on each side of the middle. */
const REACH = 32;
const DRIFT_TILES = 5;

/** @param {Client} client */
async function loadScenery(client) {
  const [{ url }] = await client.realms();
  /** @type {{maps: {name: string}[]}} */
  const { maps } = await (await fetch(`${url}/v1/maps`)).json();
  const candidates = maps.slice(0, CANDIDATES).map(({ name }) => new GameMap(url, name, client.cache));
  await Promise.all(candidates.map((map) => map.sync([])));
  /** @param {GameMap} map */
  const area = ({ layout }) => (layout ? layout.bounds.width * layout.bounds.height : 0);
  const [map] = candidates.sort((a, b) => area(b) - area(a));
  if (!map?.layout) return null;

  const { bounds, zone_size: size } = map.layout;
  const middle = { x: bounds.x + bounds.width / 2, y: bounds.y + bounds.height / 2 };
  const zones = [];
  for (let y = Math.floor((middle.y - REACH) / size); y * size < middle.y + REACH; y++) {
    for (let x = Math.floor((middle.x - REACH) / size); x * size < middle.x + REACH; x++) zones.push({ x, y });
  }
  await map.sync(zones);
  return { map, middle };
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
