// Watches the stock page draw the game that the Go test runs: see combatGame.

import assert from "node:assert/strict";
import test, { after } from "node:test";
import { inWorld, launch, openPage, playerOf, positionOf, until } from "./browser.js";

const browser = await launch();
after(() => browser.close());

/** Opens a page whose packets take `lag` milliseconds to arrive, and films what it draws in `window.film`. */
async function openFilmed(t, lag) {
  const page = await openPage(t, browser, "about:blank", { viewport: { width: 400, height: 300 }, everyFrame: true });
  if (lag > 0) {
    await page.routeWebSocket(/./, (socket) => {
      socket.connectToServer().onMessage((packet) => setTimeout(() => socket.send(packet), lag));
    });
  }
  await page.goto(`${process.env.EVERACRE_URL}/?guest`);
  await inWorld(page);
  await page.evaluate(() => {
    const { game, session } = window.everacre;
    const film = (window.film = []);
    const update = game.cast.update.bind(game.cast);
    game.cast.update = (now, renderer, visible) => {
      update(now, renderer, visible);
      const drawn = game.cast.shown.map(({ entity: { id, kind }, x, depth }) => ({
        id,
        kind,
        ...renderer.projection.toTile(x, depth),
      }));
      film.push({ now: Math.floor(now), drawn });
    };
    session.on("message", (name) => film.push({ event: name }));
    session.on("leave", ({ kind }) => film.push({ event: `${kind} left` }));
  });
  return page;
}

const send = (page, name, value) => page.evaluate((message) => window.everacre.session.send(...message), [name, value]);
const filmOf = (page) => page.evaluate(() => window.film.splice(0));

/** The frames that show an entity, each with its time and place. */
const framesOf = (film, is) => film.flatMap(({ now, drawn = [] }) => drawn.filter(is).map(({ x, y }) => ({ now, x, y })));

const drawsAt = (page, id, x) =>
  until(page, `${id} is drawn at ${x}`, ([id, x]) => window.film.at(-1)?.drawn?.some((e) => e.id === id && Math.abs(e.x - x) < 1e-6), [id, x]);

// A page's clock is steered by 5% and its playback by 5%, and it counts whole milliseconds.
const allowed = (speed, millis) => (speed * (millis + 1) * 1.1) / 1000;

/** A busy machine can stall the server for longer than a page's delay, which spoils one take. */
async function inThreeTakes(take) {
  for (let spoilt = 0; ; spoilt++) {
    try {
      return await take(spoilt);
    } catch (error) {
      if (spoilt === 2) throw error;
    }
  }
}

async function filmArrow(page) {
  const start = await positionOf(page);
  await filmOf(page);
  await until(page, "a frame is filmed", () => window.film.length > 0);
  await send(page, "shoot", {});
  await until(page, "a frame follows the arrow", () => window.film.some((e) => e.event === "arrow left") && window.film.at(-1).drawn);
  const film = await filmOf(page);
  assert.deepEqual(film.flatMap(({ event }) => event ?? []).slice(0, 1), ["hit"]);
  const hit = film.findIndex(({ event }) => event === "hit");
  const isArrow = ({ kind }) => kind === "arrow";
  assert.deepEqual(framesOf(film.slice(hit), isArrow), []);

  // Frames come as the machine allows. None that fell within the flight may lack the arrow.
  const frames = film.filter(({ drawn }) => drawn);
  const flight = framesOf(frames, isArrow);
  const first = frames.findIndex(({ drawn }) => drawn.some(isArrow));
  // Only a page that draws no frame in the flight's 200 ms may miss it.
  if (first < 0) return assert.ok(frames.some(({ now }, i) => now - frames[i - 1]?.now > 180), "it was never drawn");
  const [before, next] = [frames[first - 1], frames[first + flight.length]];
  assert.equal(next, film.slice(hit).find(({ drawn }) => drawn));
  assert.ok(flight[0].x - start.x <= allowed(10, flight[0].now - before.now), JSON.stringify(flight));
  assert.ok(start.x + 2 - flight.at(-1).x <= allowed(10, next.now - flight.at(-1).now), JSON.stringify(flight));
  assert.ok(flight.every(({ x }, i) => x <= start.x + 2 && !(x < flight[i - 1]?.x)), JSON.stringify(flight));
  assert.equal(framesOf(frames.slice(first), ({ kind }) => kind === "dummy").length, flight.length);
}

test("a 2-tile arrow is drawn for its whole flight, then hits, then goes", async (t) => {
  const page = await openFilmed(t, 0);
  await inThreeTakes(() => filmArrow(page));
});

/** `way` is 1 for east, and -1 for west. */
async function filmKnockBack(victim, watcher, way) {
  const [{ id }, start] = [await playerOf(victim), await positionOf(victim)];
  for (const page of [victim, watcher]) {
    await filmOf(page);
    await drawsAt(page, id, start.x);
  }
  await send(victim, "knock", { x: 7.5 * way, y: 0 });
  for (const page of [victim, watcher]) await drawsAt(page, id, start.x + 3 * way);
  for (const page of [victim, watcher]) {
    const frames = framesOf(await filmOf(page), (entity) => entity.id === id);
    for (let i = 1; i < frames.length; i++) {
      const [a, b] = [frames[i - 1], frames[i]];
      assert.ok(Math.hypot(b.x - a.x, b.y - a.y) <= allowed(7.5, b.now - a.now), JSON.stringify([page === victim, a, b]));
    }
  }
}

test("a knock-back moves no more in a frame than its speed allows", async (t) => {
  const [victim, watcher] = [await openFilmed(t, 100), await openFilmed(t, 0)];
  await inThreeTakes((take) => filmKnockBack(victim, watcher, take % 2 === 0 ? 1 : -1));
});

for (const kind of ["horse", "boat"]) {
  test(`a player and its ${kind} are drawn together`, async (t) => {
    const page = await openFilmed(t, 0);
    const [{ id }, start] = [await playerOf(page), await positionOf(page)];
    await send(page, "ride", kind);
    await until(page, "it is drawn", (kind) => window.film.at(-1)?.drawn?.some((e) => e.kind === kind), kind);
    await page.evaluate((to) => window.everacre.session.walkTo(to, 5), { x: start.x + 3, y: start.y });
    await drawsAt(page, id, start.x + 3);
    for (const { drawn = [] } of await filmOf(page)) {
      const [me, it] = [drawn.find((e) => e.id === id), drawn.find((e) => e.kind === kind)];
      if (it) assert.ok(Math.hypot(it.x - me.x, it.y - me.y - 0.25) < 1e-6, JSON.stringify([me, it]));
    }
  });
}
