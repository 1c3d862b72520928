// Traders turn coins into walls and gems, post them to each other, and travel between shards.
import { component, game, message, onCreate, post, type Entity, type Tx } from "everacre/server";

const purse = component<{ coins: number; sent: number; got: number; deeds: number[]; joins: number }>("purse", "owner");
const payment = post<number>("payment");
const done = message<number[]>("done");

onCreate((tx, trader) => {
  purse.set(trader, { coins: 1000, sent: 0, got: 0, deeds: [], joins: 0 });
  trader.joinGroup(trader.name);
});

game.onJoin((tx, trader) => spend(trader, (p) => p.joins++));

function spend(trader: Entity, change: (p: any) => void) {
  const p = purse.get(trader)!;
  change(p);
  purse.set(trader, p);
}

const deeds: Record<string, (tx: Tx, trader: Entity, deed: any) => void> = {
  // Each deed has a number of its own, so the sums of those sent and got match only if each arrives once.
  pay(tx, trader, { id, to }) {
    spend(trader, (p) => (p.coins--, (p.sent += id)));
    payment.sendToName(trader, to, id);
  },
  build(tx, trader, { x, y }) {
    const at = { map: trader.place().map, x, y };
    const wasWall = tx.solid(at);
    tx.setSolid(at, !wasWall);
    spend(trader, (p) => (p.coins += wasWall ? 1 : -1));
  },
  buy(tx, trader) {
    spend(trader, (p) => p.coins--);
    tx.spawn({ kind: "gem" }).setOwner(trader);
  },
  give(tx, trader) {
    const [gem] = tx.ownedBy(trader);
    const other = tx.players().find((player) => player !== trader);
    if (gem && other) return gem.setOwner(other);
    gem?.remove();
    spend(trader, (p) => (p.coins += gem ? 1 : 0));
  },
  go: (tx, trader, { to }) => trader.teleport({ map: to, x: 8.5, y: 11.5 }),
};

payment.handle((tx, trader, from, id) => spend(trader, (p) => (p.coins++, (p.got += id))));

message<{ id: number; kind: string }>("deed").handle((tx, trader, deed) => {
  deeds[deed.kind](tx, trader, deed);
  spend(trader, (p) => (p.deeds = [...p.deeds.slice(-199), deed.id]));
  const { name } = trader;
  const saved = purse.get(trader)!.deeds;
  tx.afterSave((tx) => done.sendToGroup(tx, name, saved));
});

const echo = message<number>("echo");
echo.handle((tx, trader, n) => echo.send(trader, n));

const walls = message<{ map: string; count: number }>("walls");
walls.handle((tx, trader) => {
  const { map } = trader.place();
  let count = 0;
  for (let cell = 0; cell < 16 * 8; cell++) if (tx.solid({ map, x: cell % 16, y: cell >> 4 })) count++;
  walls.send(trader, { map, count });
});
