// A small game in which players build, on a long meadow of plain colours.

import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { colorAt } from "./browser.js";
import { eventually, Server } from "./server.js";

export const [GRASS, WATER, STONE] = ["0,160,0", "0,0,200", "200,0,0"];
const [WIDTH, HEIGHT] = [320, 20];

const SCRIPT = `import { game, message } from "everacre/server";

const stone = { tileset: "stone", index: 0 };
message("build").handle((tx, player, cells) => tx.fillTiles(player.place().map, cells, "Walls", stone));
message("go").handle((tx, player, to) => player.teleport({ map: "meadow", ...to }));
message("visit").handle((tx, player, key) => {
  player.teleport({ map: tx.instance({ map: "meadow", key, saved: true }), x: 10.5, y: 10.5 });
});
message("descend").handle((tx, player) => {
  const map = tx.instance({ map: "meadow", width: 40, height: 16 });
  tx.fillTiles(map, { width: 40, height: 16 }, "Ground", { tileset: "ground", index: 1 });
  tx.setTile({ map, x: 12, y: 10 }, "Walls", stone);
  player.teleport({ map, x: 10.5, y: 10.5 });
});
game.onJoin((tx, player) => player.place().x > 20 && player.teleport({ map: "meadow", x: 10.5, y: 10.5 }));
`;

/** Runs in a page. A row of plain tiles, as a PNG in base64. */
function paintTiles(colors) {
  const canvas = Object.assign(document.createElement("canvas"), { width: 16 * colors.length, height: 16 });
  colors.forEach((color, i) => Object.assign(canvas.getContext("2d"), { fillStyle: `rgb(${color})` }).fillRect(16 * i, 0, 16, 16));
  return canvas.toDataURL().split(",")[1];
}

/** Saves the map, with the gid that `gidAt` gives for each layer and cell. It lists the stone, and has none. */
export function saveMeadow(folder, gidAt = (layer) => Number(layer === "Ground")) {
  const layer = (name, i) => {
    const gids = Array.from({ length: WIDTH * HEIGHT }, (_, cell) => gidAt(name, cell % WIDTH, Math.floor(cell / WIDTH)));
    return `<layer id="${i + 1}" name="${name}" width="${WIDTH}" height="${HEIGHT}"><data encoding="csv">${gids}</data></layer>`;
  };
  const path = join(folder, "meadow.tmx");
  writeFileSync(
    `${path}.saving`,
    `<map version="1.8" orientation="orthogonal" width="${WIDTH}" height="${HEIGHT}" tilewidth="16" tileheight="16">
      <tileset firstgid="1" name="ground" tilewidth="16" tileheight="16" tilecount="2" columns="2">
        <image source="ground.png" width="32" height="16"/>
      </tileset>
      <tileset firstgid="3" name="stone" tilewidth="16" tileheight="16" tilecount="1" columns="1">
        <image source="stone.png" width="16" height="16"/>
        <tile id="0"><objectgroup><object id="1" x="0" y="0" width="16" height="16"/></objectgroup></tile>
      </tileset>
      ${["Ground", "Walls"].map(layer).join("\n")}
    </map>`,
  );
  renameSync(`${path}.saving`, path);
}

export async function startBuilding(t, browser) {
  const page = await browser.newPage();
  const [ground, stone] = [await page.evaluate(paintTiles, [GRASS, WATER]), await page.evaluate(paintTiles, [STONE])];
  await page.close();
  return Server.startWith(t, (folder) => {
    writeFileSync(join(folder, "ground.png"), ground, "base64");
    writeFileSync(join(folder, "stone.png"), stone, "base64");
    writeFileSync(join(folder, "main.ts"), SCRIPT);
    writeFileSync(join(folder, "world.yaml"), "script: main.ts\n");
    saveMeadow(folder);
  });
}

export const send = (page, name, value) => page.evaluate((args) => window.everacre.session.send(...args), [name, value]);

/** Waits until a page shows a colour in the middle of a cell. A page that is between two maps shows none. */
export const sees = (page, color, x, y) =>
  eventually(`${x}, ${y} is ${color}`, async () => String(await colorAt(page, x + 0.5, y + 0.5).catch(() => "")) === color);
