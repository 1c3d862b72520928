// Chop a tree for wood. It grows back.
import { message, refusal, timer, type Place, type Point } from "everacre/server";
import { give } from "./bag";
import { did } from "./goals";
import { cellInReach, swing } from "./reach";

const WOOD = 3;
const REGROW = 60_000; // milliseconds

const regrow = timer<Place>("regrow");

message<Point>("chop").handle((tx, player, point) => {
  const at = cellInReach(player, point);
  if (tx.tile(at, "Fringe").class !== "tree") throw refusal("There is no tree there.");
  swing(player);
  tx.setTile(at, "Fringe", { class: "stump" });
  give(player, "wood", WOOD);
  did(player, "chop");

  // A timer belongs to an entity. This one has no place, so nobody sees it.
  regrow.start(tx.spawn({ kind: "roots" }), REGROW, at);
});

regrow.handle((tx, roots, at) => {
  roots.remove();
  tx.clearEdits(at.map, { x: Math.floor(at.x), y: Math.floor(at.y), width: 1, height: 1 }); // back to the map's own tile
});
