import { Stage } from "../render/stage.js";
import { Wardrobe } from "../render/wardrobe.js";
import { Client } from "../sdk/everacre.js";
import { backdrop } from "./backdrop.js";
import { find } from "./dom.js";
import { readEdition } from "./edition.js";
import { Game } from "./game.js";
import { Lobby } from "./lobby.js";

const RETRY_MS = 2000;

const client = new Client(new URL(".", location.href));
const stage = new Stage(find("#world", HTMLCanvasElement));
const wardrobe = await loadWardrobe();
const drawBackdrop = backdrop(client, stage);

/** @type {Game | null} */
let game = null;

const lobby = new Lobby(client, wardrobe, async (character) => {
  const session = await client.enter(character, { timeline: true });
  setGame(new Game(session, stage, wardrobe));
  session.on("state", (state) => {
    if (state !== "closed") return;
    setGame(null);
    lobby.comeBack(session.error);
  });
});

/** Nothing can be shown without it, and the page says that it waits. */
async function loadWardrobe() {
  for (;;) {
    try {
      return await Wardrobe.load();
    } catch (error) {
      console.warn("The people's picture could not be loaded, and will be tried again.", error);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

/** @param {Game | null} next */
function setGame(next) {
  game = next;
  find("#game").hidden = !game;
  // To try the SDK from the browser's console: everacre.session.walkTo({x: 9, y: 9})
  Object.assign(window, { everacre: { client, game, session: game?.session } });
}

/** @param {number} time */
function frame(time) {
  requestAnimationFrame(frame);
  if (game) game.frame();
  else if (lobby.visible) drawBackdrop(time);
}

// For the lobby's portraits. A gateway has no game, and a session loads its own realm's.
readEdition(client.url)
  .then(({ looks }) => (looks && !game ? wardrobe.setLooks(client.url, looks) : undefined))
  .catch(() => {});
requestAnimationFrame(frame);
lobby.start(new URLSearchParams(location.search).has("guest"));
