import assert from "node:assert/strict";
import { createServer } from "node:http";
import test from "node:test";
import { isDeepStrictEqual } from "node:util";
import { colorAt, launch, openGuest, openPage, positionOf, until } from "../browser.js";
import { DESKTOP, openConsoleAt } from "../console.js";
import { example, FIELD, save, sheet } from "../folder.js";
import { eventually, Server } from "../server.js";

const [RED, GREEN, BLUE, CYAN, PINK, WHITE] = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [0, 255, 255], [255, 0, 255], [255, 255, 255]];
const [GOLD, GROUND] = [[0xf2, 0xb9, 0x3b], [0, 0, 0]];

const tileset = (name) =>
  `<tileset name="${name}" tilewidth="16" tileheight="16"><image source="${name}.png"/><tile id="1" type="${name}-one"/></tileset>`;

const settings = (hero) => `start: {map: yard, x: 6.5, y: 5.5}
script: main.ts
spawn: {types: ["*"]}
looks:
  crops: crops.tsx
  player: {image: ${hero}, tile_width: 16, directions: [down, right], animations: {idle: 0, walk: 1, "7": 2}}
`;

const FILES = {
  "world.yaml": settings("hero.png"),
  "hero.png": sheet([RED, GREEN, WHITE], [BLUE, CYAN, WHITE]),
  "crops.png": sheet([GROUND, PINK, GREEN]),
  "crops.tsx": tileset("crops"),
  "props.png": sheet([WHITE, BLUE, RED]),
  "props.tsx": tileset("props"),
  "cave.yaml": FIELD,
  "yard.yaml": `${FIELD}tilesets: {props: props.tsx}
entities:
  - {type: pet, x: 2, y: 1, width: 2, height: 2, tile: 0}
  - {type: props-one, x: 5, y: 1}
  - {type: crops-one, x: 7, y: 1}
  - {type: ghost, x: 9, y: 1}
`,
  "main.ts": `import { look, message } from "everacre/server";
const first = (tx, kind) => tx.onMap("yard").find((e) => e.kind === kind);
message("look").handle((tx, player, [kind, value]) => look.set(first(tx, kind), value));
message("haunt").handle((tx) => first(tx, "ghost").steer({ x: 0, y: 0.2 }));
message("descend").handle((tx, player) => {
  first(tx, "pet").teleport({ map: "cave", x: 3, y: 2 });
  first(tx, "crops-one").teleport({ map: "cave", x: 7.5, y: 1.5 });
  player.teleport({ map: "cave", x: 6.5, y: 5.5 });
});
`,
};

test("looks", async (t) => {
  const site = createServer((_, reply) => {
    const code = example("page.js").replaceAll("http://localhost:8080", server.url);
    reply.setHeader("Content-Type", "text/html").end(`<canvas style="width: 600px; height: 460px"></canvas><script type="module">${code}</script>`);
  });
  await new Promise((resolve) => site.listen(0, "127.0.0.1", resolve));
  t.after(() => site.close().closeAllConnections());
  const origin = `http://127.0.0.1:${site.address().port}`;
  const server = await Server.startWith(t, (dir) => save(dir, FILES), "--allow-origin", origin);
  const browser = await launch();
  const page = await openGuest(t, browser, server.url);
  t.after(() => browser.close());
  const send = (...message) => page.evaluate((parts) => window.everacre.session.send(...parts), message);
  const colorIs = async (color, x, y) => isDeepStrictEqual(await colorAt(page, x, y).catch(() => null), color);
  const shows = (color, x, y) => eventually(`${x}, ${y} is ${color}`, () => colorIs(color, x, y));
  const playerIs = (color) =>
    eventually(`the player is ${color}`, async () => {
      const { x, y } = await positionOf(page);
      return colorIs(color, x, y);
    });

  await t.test("an object keeps its tile and size, and a kind finds its class on the map or in world.yaml", async () => {
    await shows(WHITE, 2.1, 1.1);
    await shows(WHITE, 3.9, 2.9);
    await shows(GROUND, 4.1, 2);
    await shows(BLUE, 5.5, 1.5);
    await shows(PINK, 7.1, 1.1);
    await shows(PINK, 7.9, 1.9);
  });

  await t.test("the console shows the same", async (t) => {
    const admin = await openConsoleAt(t, browser, `${server.url}/console`, DESKTOP);
    await admin.getByText("yard").first().click();
    await until(admin, "the crop is drawn", () => {
      const canvas = document.querySelector("#figures");
      return new Uint32Array(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer).includes(0xffff00ff);
    });
  });

  await t.test("a page of another origin draws them as the docs say", async (t) => {
    const own = await openPage(t, browser, origin);
    await until(own, "the player is red", () => String(document.querySelector("canvas").getContext("2d").getImageData(300, 230, 1, 1).data) === "255,0,0,255");
  });

  await t.test("a token stays one when it moves", async () => {
    await send("haunt");
    await eventually("it is drawn further down", async () => {
      const { x, y } = await page.evaluate(() => {
        const { session } = window.everacre;
        return session.sample([...session.entities.values()].find(({ kind }) => kind === "ghost")).position;
      });
      return y > 1.6 && colorIs(GOLD, x + 0.1, y - 0.2);
    });
  });

  await t.test("a sheet turns, walks, mirrors and poses", async () => {
    await page.evaluate(() => window.everacre.session.steer({ x: 0, y: 0.1 }));
    await playerIs(GREEN);
    await page.evaluate(() => window.everacre.session.steer({ x: -0.1, y: 0 }));
    await playerIs(CYAN);
    await page.evaluate(() => window.everacre.session.steer({ x: 0, y: 0 }));
    await playerIs(BLUE);
    await page.evaluate(() => window.everacre.session.setPose({ animation: 7 }));
    await playerIs(WHITE);
  });

  await t.test("a hook changes one entity's", async () => {
    await send("look", ["crops-one", { tile: 1 }]);
    await shows(GREEN, 7.5, 1.5);
    await send("look", ["props-one", { name: "Props", tile: 2 }]);
    await shows(RED, 5.5, 1.5);
    await send("look", ["props-one", { name: "nothing" }]);
    await shows(BLUE, 5.5, 1.5);
  });

  await t.test("they hold on a map that lists no tileset, and follow a save", async () => {
    await send("descend");
    await until(page, "the cave is drawn", () => window.everacre.session.map.name === "cave" && Boolean(window.everacre.game.drawn));
    await shows(WHITE, 3, 2);
    await shows(GREEN, 7.5, 1.5);
    save(server.world, { "crops.png": sheet([GROUND, PINK, CYAN]) });
    await shows(CYAN, 7.5, 1.5);
    save(server.world, { "witch.png": sheet([PINK, PINK, PINK], [PINK, PINK, PINK]), "world.yaml": settings("witch.png") });
    await playerIs(PINK);
    assert.equal(await page.evaluate(() => window.everacre.session.state), "connected");
  });
});
