// Two pages join a server that the Go test runs, with a Go client on it named
// Gopher. Each of the three walks to a place, and waits to see the others there.

import assert from "node:assert/strict";
import test from "node:test";
import { launch, onScreen, openGuest, positionOf, until } from "./browser.js";
import { eventually } from "./server.js";

/** Runs in the page. */
function seesAt({ name, x, y }) {
  const { session } = window.everacre;
  const entity = [...session.entities.values()].find((other) => other.name === name);
  const at = entity && session.sample(entity).position;
  return at?.x === x && at?.y === y;
}

const nameOf = (page) => page.evaluate(() => window.everacre.session.entities.get(window.everacre.session.id).name);

test("two pages and a Go client see each other move", async (t) => {
  const browser = await launch();
  const pages = [
    await openGuest(t, browser, process.env.EVERACRE_URL),
    await openGuest(t, browser, process.env.EVERACRE_URL),
  ];
  t.after(() => browser.close());
  const [clicker, typist] = pages;
  for (const page of pages) await until(page, "Gopher is at the start", seesAt, { name: "Gopher", x: 30.5, y: 26.5 });

  await clicker.mouse.click(...(await onScreen(clicker, 27.5, 25.5)));
  await until(typist, "the one who clicked has arrived", seesAt, { name: await nameOf(clicker), x: 27.5, y: 25.5 });

  await typist.keyboard.down("w");
  const { x, y } = await eventually("the fountain stops the one who types", async () => {
    const at = await positionOf(typist);
    return Math.abs(at.y - 25.3) < 0.001 && at;
  });
  assert.equal(x, 30.5);
  await until(clicker, "the one who types has stopped", seesAt, { name: await nameOf(typist), x, y });

  // Gopher sets out only once it has seen both of those.
  for (const page of pages) await until(page, "Gopher has arrived", seesAt, { name: "Gopher", x: 33.5, y: 27.5 });
});
