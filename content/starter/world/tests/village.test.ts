// Run these with: everacre test
import { equal, ok, test, throws } from "everacre/test";
import { items } from "../rules/bag";
import { addFame } from "../rules/leaderboard";
import { CAVE_MOUTH, count, GRASS, HOUSE_DOOR, joinWith, SHOP, tileAt, TREE } from "./helpers";

const HOUR = 3_600_000;
const BESIDE_GRASS = { x: 22.5, y: 27.5 };

test("a tree gives wood once, and grows back", (realm) => {
  const ada = realm.join("Ada");
  throws(() => ada.send("chop", TREE), "too far");
  throws(() => ada.send("chop", { x: "here" }), "too far");
  ada.walkTo(BESIDE_GRASS);
  ada.send("chop", TREE);
  ok(count(ada, "wood") > 0);
  throws(() => ada.send("chop", TREE), "no tree");
  realm.skip(HOUR);
  equal(tileAt(realm, ada, TREE), "tree");
});

test("a fence stays, and only its builder can take it", (realm) => {
  let ada = joinWith(realm, "Ada", { wood: 1 });
  throws(() => ada.send("build", { item: "wood", x: 30, y: 27 }), "open grass");
  ada.walkTo(BESIDE_GRASS);
  ada.send("build", { item: "wood", ...GRASS });
  throws(() => ada.send("build", { item: "wood", x: 23, y: 28 }), "You need more");

  realm.restart(24 * HOUR);
  const bo = realm.join("Bo");
  bo.walkTo(BESIDE_GRASS);
  equal(tileAt(realm, bo, GRASS), "fence");
  throws(() => bo.send("pick up", GRASS), "did not build");
  ada = realm.join("Ada");
  ada.send("pick up", GRASS);
  equal([count(ada, "wood"), tileAt(realm, ada, GRASS)], [1, ""]);
});

test("the shop holds to its prices", (realm) => {
  const ada = joinWith(realm, "Ada", { coin: items.get("sword")!.price! });
  throws(() => ada.send("buy", "sword"), "too far");
  ada.walkTo(SHOP);
  throws(() => ada.send("buy", "gem"), "not for sale");
  throws(() => ada.send("buy", "constructor"), "no such thing");
  throws(() => ada.send("sell", "gem"), "You need more");
  ada.send("buy", "sword");
  equal(ada.me().components.bag, { sword: 1 });
  throws(() => ada.send("buy", "sword"), "You need more");
});

test("a pumpkin is ripe the next day, for its farmer", (realm) => {
  let ada = joinWith(realm, "Ada", { pumpkin_seed: 2 });
  ada.walkTo(BESIDE_GRASS);
  ada.send("plant", { item: "pumpkin_seed", ...GRASS });
  throws(() => ada.send("plant", { item: "pumpkin_seed", ...GRASS }), "open grass");
  const crop = ada.find("crop")!.id;
  throws(() => ada.send("harvest", crop), "not ripe");
  ada.walkTo(HOUSE_DOOR);

  realm.restart(24 * HOUR);
  const bo = realm.join("Bo");
  bo.walkTo(BESIDE_GRASS);
  throws(() => bo.send("harvest", crop), "Ada's");
  ada = realm.join("Ada");
  ada.send("to the square");
  ada.walkTo(BESIDE_GRASS);
  ada.send("harvest", crop);
  equal(count(ada, "pumpkin"), 1);
});

test("each player furnishes a house of its own", (realm) => {
  const corner = { x: 4.5, y: 6.5 };
  const ada = joinWith(realm, "Ada", { bed: 1 });
  throws(() => ada.send("build", { item: "bed", x: 30, y: 27 }), "your house");
  ada.walkTo(HOUSE_DOOR);
  ada.send("build", { item: "bed", ...corner });

  realm.restart(24 * HOUR);
  const bo = realm.join("Bo");
  bo.walkTo(HOUSE_DOOR);
  equal([tileAt(realm, realm.join("Ada"), corner), tileAt(realm, bo, corner)], ["bed", ""]);
  bo.walkTo({ x: 5.5, y: 9.5 });
  equal(bo.me().at.map, "village");
});

for (const [where, place] of Object.entries({ "in the village": SHOP, "at home": HOUSE_DOOR, "in the cave": CAVE_MOUTH })) {
  test(`a character that is deleted ${where} leaves nothing behind`, (realm) => {
    const ada = joinWith(realm, "Ada", { wood: 1, radish_seed: 1 });
    ada.walkTo(HOUSE_DOOR);
    ada.send("to the square");
    ada.walkTo(BESIDE_GRASS);
    ada.send("build", { item: "wood", ...GRASS });
    ada.send("plant", { item: "radish_seed", x: 23, y: 28 });
    ada.walkTo(place);
    realm.at(ada.id()).do((tx) => addFame(tx.character("Ada")!, 1));
    realm.at(ada.id()).do((tx) => tx.character("Ada")!.remove());

    const bo = realm.join("Bo");
    bo.send("leaders");
    realm.wait(200);
    equal([tileAt(realm, bo, GRASS), bo.find("crop") === undefined, bo.received("leaders")[0].value.top], ["", true, []]);
    realm.on("house").do((tx) => equal(tx.instances("house"), []));
  });
}
