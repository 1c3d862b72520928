import { equal, ok, test, throws, type Player, type Realm } from "everacre/test";
import { foes } from "../rules/slimes";
import { CAVE_MOUTH, count } from "./helpers";

function enter(realm: Realm, name: string): Player {
  const player = realm.join(name);
  player.walkTo(CAVE_MOUTH);
  return player;
}

/** Clears the cave, and puts one slime beside a player. */
function loneSlime(realm: Realm, player: Player, kind: string): number {
  realm.at(player.id()).do((tx) => {
    const at = tx.entity(player.id())!.place();
    for (const other of tx.onMap(at.map)) if (other.kind.endsWith("slime")) other.remove();
    tx.spawn({ kind, at: { ...at, x: at.x + 1.5 } });
  });
  return player.find(kind)!.id;
}

test("every slime can be reached", (realm) => {
  const ada = enter(realm, "Ada");
  realm.on("cave").do((tx) => {
    const at = tx.entity(ada.id())!.place();
    const slimes = tx.onMap(at.map).filter((other) => other.kind.endsWith("slime"));
    ok(slimes.length > 0 && slimes.every((slime) => slime.walkTo({ x: at.x, y: at.y })));
  });
});

test("loot and fame go to the one who fought", (realm) => {
  const [ada, bo] = [enter(realm, "Ada"), enter(realm, "Bo")];
  const slime = loneSlime(realm, ada, "slime");
  const cy = enter(realm, "Cy");
  realm.on("cave").do((tx) => foes.set(tx.entity(slime)!, [cy.id()]));
  cy.send("to the square"); // so it gets nothing
  throws(() => ada.send("hit", bo.id()), "You miss");
  ada.send("hit", slime);
  throws(() => ada.send("hit", slime), "Not so fast");
  while (ada.find("slime")) {
    realm.wait(500);
    ada.walkTo(ada.find("slime")!.at);
    ada.send("hit", slime);
  }
  realm.wait(200);
  equal([count(ada, "jelly"), count(bo, "jelly"), bo.find("loot") === undefined], [1, 0, true]);

  bo.send("leaders");
  realm.wait(200);
  equal(bo.received("leaders")[0].value.top[0].name, "Ada");
  realm.skip(60_000);
  ok(ada.find("slime"));
});

test("a player who faints wakes in the village", (realm) => {
  const ada = enter(realm, "Ada");
  loneSlime(realm, ada, "king_slime");
  realm.wait(30_000);
  equal(ada.me().at.map, "village");
});
