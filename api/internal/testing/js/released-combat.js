// Plays combatGame with the released SDK, whose path is EVERACRE_SDK. It knows nothing of pushes or carrying.

import { pathToFileURL } from "node:url";
import { WebSocket } from "ws";
import { eventually } from "./server.js";

const { Client } = await import(pathToFileURL(process.env.EVERACRE_SDK));
const join = () => new Client(process.env.EVERACRE_URL, { WebSocket }).play();
const [ada, watcher] = [await join(), await join()];
const { x } = ada.me().position;

const bothDrawAdaAt = (what, x) =>
  eventually(what, () =>
    [ada, watcher].every((session) => session.entities.has(ada.id) && session.sample(session.entities.get(ada.id)).position.x === x),
  );

ada.send("knock", { x: 7.5, y: 0 });
await bothDrawAdaAt("she has been pushed", x + 3);
ada.send("knock", { x: -7.5, y: 0 });
await bothDrawAdaAt("she has been pushed back", x);
ada.send("ride", "boat");
await bothDrawAdaAt("the boat has taken her along", x + 3);
await Promise.all([ada.close(), watcher.close()]);
