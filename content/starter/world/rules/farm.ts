// Plant a seed on the grass. It ripens even while you are away, or the server is off.
import { component, game, look, message, post, refusal, table, timer, type Point } from "everacre/server";
import type { Crop } from "../types";
import { give, take } from "./bag";
import { did } from "./goals";
import { addFame } from "./leaderboard";
import { cellInReach, inReach, isFreeGrass } from "./reach";

const MOST_CROPS = 12;

const seeds = table<{ seed: string; crop: string; minutes: number }>("crops");
const crop = component<Crop>("crop", "everyone");
const ripen = timer<string>("ripen");
const uproot = post("uproot");

message<Point & { item: string }>("plant").handle((tx, player, wish) => {
  const at = cellInReach(player, wish);
  const sown = seeds.get(String(wish.item));
  if (!sown) throw refusal("That will not grow.");
  if (!isFreeGrass(tx, at)) throw refusal("Seeds need open grass.");
  if (tx.ownedBy(player).filter((owned) => crop.get(owned)).length >= MOST_CROPS) throw refusal("Harvest something first.");
  take(player, sown.seed);

  const plant = tx.spawn({ kind: "crop", at });
  const wait = sown.minutes * 60_000;
  plant.setOwner(player);
  crop.set(plant, { item: sown.crop, farmer: player.id, ripeAt: Date.now() + wait });
  look.set(plant, { name: "sprout" });
  ripen.start(plant, wait, sown.crop);
  did(player, `plant ${sown.crop}`);
});

ripen.handle((tx, plant, item) => look.set(plant, { name: `ripe_${item}` }));

message<number>("harvest").handle((tx, player, id) => {
  const plant = inReach(tx, player).find((other) => other.id === id);
  const grown = plant && crop.get(plant);
  if (!grown) throw refusal("There is nothing to harvest.");
  if (grown.farmer !== player.id) throw refusal(`That is ${tx.locate(grown.farmer)?.name}'s.`); // who may be in another shard
  if (ripen.left(plant) !== undefined) throw refusal("It is not ripe yet.");
  plant.remove();
  give(player, grown.item);
  addFame(player, 3);
  did(player, "harvest");
});

game.onDelete((tx, player) => uproot.sendToRealm(player));
uproot.handle((tx, realm, farmer) => {
  for (const plant of tx.ofKind("crop")) if (crop.get(plant)?.farmer === farmer) plant.remove();
});
