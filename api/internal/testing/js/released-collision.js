// Plays narrowDoor of the Go test with the released SDK, whose path is EVERACRE_SDK. It knows only whole cells.

import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { WebSocket } from "ws";
import { eventually } from "./server.js";

const { Client } = await import(pathToFileURL(process.env.EVERACRE_SDK));
const join = () => new Client(process.env.EVERACRE_URL, { WebSocket }).play();
const [ada, watcher] = [await join(), await join()];
let disagreed = 0;
ada.on("correction", (cause) => (disagreed += cause === "disagreed"));
const seenAt = (what, y) =>
  eventually(what, () => watcher.entities.has(ada.id) && watcher.sample(watcher.entities.get(ada.id)).position.y === y);

ada.steer({ x: 0, y: -5 });
await seenAt("she stops at the cells of the jambs", 2 + 77 / 256);
ada.steer({ x: 0, y: 5 });
await seenAt("she walks back", 5 - 77 / 256);
assert.equal(disagreed, 0);

ada.send("door", true);
await eventually("the door is there", () => [...ada.entities.values()].some(({ kind }) => kind === "door"));
ada.steer({ x: 0, y: -5 });
await seenAt("the door stops her at its cells", 3 + 77 / 256);
await eventually("she is corrected", () => disagreed > 0);
await Promise.all([ada.close(), watcher.close()]);
