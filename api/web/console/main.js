import { find } from "../client/dom.js";
import { showBans } from "./bans.js";
import { showCluster } from "./cluster.js";
import { followEvents } from "./events.js";
import { lifetime } from "./lifetime.js";
import { MapsPage } from "./maps.js";
import { watchPlayers } from "./players.js";
import { showProblems } from "./problems.js";
import { takePulse } from "./pulse.js";
import { showRealms } from "./realms.js";
import { showScriptLog } from "./scriptlog.js";
import { signIn, signOut } from "./signin.js";
import { showTables } from "./tables.js";

const { admin, isRealm } = await signIn();
const pages = isRealm ? ["maps", "game", "problems", "players", "plots"] : ["players"];
find("#console").hidden = false;
find("#sign-out").addEventListener("click", signOut);
takePulse(admin, isRealm);
const refreshBans = showBans(admin);

const gameViews = isRealm ? [showScriptLog(admin), showTables(admin)] : [];
const maps = isRealm ? new MapsPage(admin) : null;
if (maps) {
  const refreshProblems = showProblems(admin);
  followEvents(admin.url, { revision: (map) => maps.revised(map), problems: refreshProblems });
  refreshProblems();
  watchPlayers(admin, (players) => maps.count(players));
  showCluster(admin, () => {
    pages.push("cluster");
    find('#top a[href="#cluster"]').hidden = false;
    if (location.hash === "#cluster") route();
  });
} else {
  showRealms(admin);
}

/** @param {string} part of an address, which may have been mistyped */
function decode(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

/** Shows what the address names: #PAGE, #maps/MAP or #maps/MAP/ENTITY. */
function route() {
  const [asked, map, entity] = location.hash.slice(1).split("/").map(decode);
  const page = pages.includes(asked) ? asked : pages[0];
  for (const name of pages) {
    find(`#page-${name}`).hidden = name !== page;
    find(`#top a[href="#${name}"]`).ariaCurrent = name === page ? "page" : null;
  }
  if (page === "maps") maps?.open(map, Number(entity) || 0);
  if (page === "game") gameViews.forEach((refresh) => refresh());
  if (page === "players") refreshBans();
}
addEventListener("hashchange", route, { signal: lifetime.signal });
route();
