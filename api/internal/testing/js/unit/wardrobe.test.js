import assert from "node:assert/strict";
import { register } from "node:module";
import { test } from "node:test";

// The renderer imports the SDK from where the server puts it.
register(`data:text/javascript,export const resolve = (name, context, next) => next(name.replace("../sdk/", "../../sdk/js/"), context);`);
const { Art } = await import("../../../../web/render/art.js");
const { Wardrobe } = await import("../../../../web/render/wardrobe.js");

test("a look that does not exist is warned of once, when the looks have come", async (t) => {
  const warn = t.mock.method(console, "warn", () => {});
  const wardrobe = new Wardrobe(null);
  const layout = { tile_width: 16, tile_height: 16, orientation: "orthogonal", tilesets: [] };
  const dress = (name) => wardrobe.dress({ id: 1, kind: "slime", look: { name } });
  wardrobe.setMap("yard", { layout, art: new Art() });
  dress("early");
  await wardrobe.setLooks("");
  for (const name of ["wich", "token", "wich", undefined]) dress(name);
  assert.equal(warn.mock.callCount(), 1);
  assert.match(warn.mock.calls[0].arguments[0], /"wich"/);
});
