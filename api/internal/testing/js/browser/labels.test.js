import assert from "node:assert/strict";
import test from "node:test";
import { launch, openPage } from "../browser.js";
import { Server } from "../server.js";

/** Runs in the page. Makes a label, and lists the pieces of text that it drew. */
async function drawnBy([label, text]) {
  const drawn = [];
  const { prototype } = OffscreenCanvasRenderingContext2D;
  const { fillText } = prototype;
  prototype.fillText = function (line, x, y, most = Infinity) {
    drawn.push({ line, direction: this.direction, squeezed: this.measureText(line).width > most });
    fillText.call(this, line, x, y);
  };
  (await import("/client/labels.js"))[label](text, "#fff");
  prototype.fillText = fillText;
  return drawn;
}

const FAMILY = "👨‍👩‍👧‍👦";

test("labels", async (t) => {
  const server = await Server.start(t);
  const browser = await launch();
  const page = await openPage(t, browser, `${server.url}/sdk/everacre.js`);
  t.after(() => browser.close());
  const draw = (label, text) => page.evaluate(drawnBy, [label, text]);

  await t.test("a long name is cut, not squeezed", async () => {
    const [{ line, squeezed }] = await draw("nameLabel", "W".repeat(64));
    assert.match(line, /^W{8,}…$/);
    assert.equal(squeezed, false);
    assert.equal((await draw("nameLabel", "Fern12"))[0].line, "Fern12");
  });

  await t.test("every line runs the way of the text's first letter", async () => {
    const directions = async (...label) => [...new Set((await draw(...label)).map(({ direction }) => direction))];
    assert.deepEqual(await directions("speechBubble", `1. שלום ${"Everacre ".repeat(6)}עולם!`), ["rtl"]);
    assert.deepEqual(await directions("speechBubble", "مرحبا!"), ["rtl"]);
    assert.deepEqual(await directions("speechBubble", "Say שלום!"), ["ltr"]);
    assert.deepEqual(await directions("nameLabel", "דנה (2)"), ["rtl"]);
  });

  await t.test("joined emoji stay whole", async () => {
    for (const label of ["speechBubble", "nameLabel"]) {
      for (const lead of ["", "i", "ii", "iii"]) {
        const lines = (await draw(label, lead + FAMILY.repeat(30))).map(({ line }) => line);
        for (const line of lines) assert.match(line, new RegExp(`^i*(${FAMILY})*…?$`, "u"));
      }
    }
    // Where a font has no joined picture, the parts are wide and a break may fall between them.
    const broken = await page.evaluate(async (text) => {
      const { wrap } = await import("/render/text.js");
      return wrap({ measureText: (line) => ({ width: [...line].length }) }, text, 10);
    }, FAMILY.repeat(2));
    assert.deepEqual(broken, [FAMILY, FAMILY]);
  });
});
