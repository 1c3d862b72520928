// Crosses with the released SDK, whose path is EVERACRE_SDK: see TestTheReleasedClientsCross.

import { pathToFileURL } from "node:url";
import { WebSocket } from "ws";
import { eventually } from "./server.js";

const { Client } = await import(pathToFileURL(process.env.EVERACRE_SDK));
const session = await new Client(process.env.EVERACRE_URL, { WebSocket }).play();
session.steer({ x: 8, y: 0 });
await eventually("the player walks on in the east", () => session.map.name === "east" && session.me().position.x > 2);
session.steer({ x: 0, y: 8 });
await eventually("the player walks on in the north", () => session.map.name === "north" && session.me().position.y > 4);
await session.close();
console.log("done");
