// Fame ranks every character, online or not. A ranking sees only its own shard, so the
// main one keeps a plaque for each character. A post gets there from anywhere, exactly once.
import { component, game, key, message, post, ranking, type Entity } from "everacre/server";
import type { Leaders } from "../types";

const fame = component<number>("fame", "owner");
const plaque = component<{ of: string; score: number }>("plaque", "server");
const plaqueOf = key(plaque, "of");
const byScore = ranking(plaque, "score");

const engrave = post<number>("engrave");
const erase = post("erase");
const question = post("question");
const answer = post<Leaders>("answer");
const leaders = message<Leaders>("leaders");

export function addFame(player: Entity, points: number) {
  fame.set(player, (fame.get(player) ?? 0) + points);
  engrave.sendToRealm(player, points);
}

engrave.handle((tx, realm, from, points) => {
  const character = tx.locate(from);
  if (!character) return; // it has been deleted since
  const mine = plaqueOf.find(tx, `${from}`) ?? tx.spawn({ kind: "plaque", name: character.name });
  plaque.set(mine, { of: `${from}`, score: (plaque.get(mine)?.score ?? 0) + points });
});

game.onDelete((tx, player) => erase.sendToRealm(player));
erase.handle((tx, realm, from) => plaqueOf.find(tx, `${from}`)?.remove());

leaders.handle((tx, player) => question.sendToRealm(player));
question.handle((tx, realm, from) => {
  const mine = plaqueOf.find(tx, `${from}`);
  answer.send(realm, from, { top: byScore.top(tx, 10), rank: mine ? byScore.rank(mine) : 0 });
});
answer.handle((tx, player, from, board) => leaders.send(player, board));
