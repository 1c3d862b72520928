// Plays while the node at EVERACRE_URL freezes: see TestBothSDKsLeaveAFrozenNode.

import assert from "node:assert/strict";
import { WebSocket } from "ws";
import { Client } from "../../../sdk/js/everacre.js";
import { eventually } from "./server.js";

const client = new Client(process.env.EVERACRE_URL, { WebSocket });
const session = await client.play("Bo");
const heard = [];
session.on("state", (state) => heard.push(state));
session.on("map", ({ name }) => heard.push(name));

console.log("now");
await eventually("the player is back", () => heard.includes("connected"));
session.steer({ x: 8, y: 0 });
await eventually("the next map has loaded", () => session.map.name === "east" && session.map.layout);
assert.deepEqual(heard, ["west", "reconnecting", "connected", "east"]);
assert.equal((await client.register("bo-b", "a long password")).name, "bo-b");
assert.notEqual(session.realmURL, client.url);
assert.notEqual((await client.pass()).url, client.url);
await session.close();
console.log("done");
