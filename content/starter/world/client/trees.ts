import { session, type Point } from "everacre/client";

/** The trunks within so many cells of a place. */
export function treesAround(place: Point, cells: number): Point[] {
  const { layout } = session.map;
  const fringe = layout?.layers.find((layer) => layer.name === "Fringe");
  const trees = layout?.tilesets.find((tileset) => tileset.name === "trees");
  if (!fringe || !trees) return [];

  const trunks = [];
  for (let y = Math.floor(place.y) - cells; y <= place.y + cells; y++) {
    for (let x = Math.floor(place.x) - cells; x <= place.x + cells; x++) {
      const tile = session.map.tile(fringe.id, x, y);
      if (tile?.tileset === trees.id && tile.index < 6) trunks.push({ x: x + 0.5, y: y + 0.5 }); // the rest are a fountain and stalls
    }
  }
  return trunks;
}

/** The tree in front whose trunk or crown is at a place. */
export function treeAt({ x, y }: Point): Point | undefined {
  const covers = (trunk: Point) => Math.hypot(x - trunk.x, y - trunk.y) < 0.8 || Math.hypot(x - trunk.x, y - trunk.y + 2) < 1.5;
  return treesAround({ x, y }, 3).filter(covers).at(-1);
}
