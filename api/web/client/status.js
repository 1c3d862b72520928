/** @import { Session } from "../sdk/everacre.js" */
/** @import { MapRenderer } from "../render/map.js" */
/** @import { Stage } from "../render/stage.js" */
import { counted, find, setText } from "./dom.js";

const NOTICE_MS = 5000;
/** A map that loads sooner than this needs no word. */
const LOADING_MS = 1000;

/**
 * A map's "name" property, which builders write in any case, or else its file's name.
 * @param {Session["map"]} map
 */
function titleOf({ name, layout }) {
  const [, title] = Object.entries(layout?.props ?? {}).find(([key]) => key.toLowerCase() === "name") ?? [];
  return typeof title === "string" && title !== "" ? title : name;
}

/**
 * Keeps the words around the world's picture true: the map, the company, the
 * connection, and what a builder's save changed.
 * @param {Session} session
 */
export function showStatus(session) {
  const connection = find("#connection");
  const notice = find("#notice");
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let noticeTimer;
  let others = 0;
  let known = { map: session.map, revision: session.map.revision, ...session.map.downloaded };

  const refresh = () => {
    setText(find("#map-name"), titleOf(session.map));
    setText(find("#company"), `${others} nearby`);
    find("#company").hidden = others === 0;
    find("#alone").hidden = others > 0;
    connection.hidden = session.state !== "reconnecting";
    setText(connection, connection.hidden ? "" : "Connection lost. Reconnecting…");
  };
  for (const [type, change] of /** @type {const} */ ([
    ["enter", 1],
    ["leave", -1],
  ])) {
    session.on(type, ({ id, kind }) => {
      if (kind === "player" && id !== session.id) others += change;
      refresh();
    });
  }
  session.on("map", refresh);
  session.on("state", refresh);
  session.on("content", (map) => {
    const { revision, downloaded } = map;
    if (map === known.map && revision !== known.revision) {
      const zones = downloaded.patched + downloaded.fetched - known.patched - known.fetched;
      setText(
        notice,
        `Map saved: revision ${revision} · ${counted(zones, "zone")} changed · ${counted(downloaded.bytes - known.bytes, "byte")} of patch`,
      );
      notice.hidden = false;
      clearTimeout(noticeTimer);
      noticeTimer = setTimeout(() => (notice.hidden = true), NOTICE_MS);
    }
    known = { map, revision, ...downloaded };
    refresh();
  });
  notice.hidden = true;
  refresh();
}

/**
 * Says why the map's picture is absent or has gaps.
 * @param {Stage} stage
 * @returns {(renderer: MapRenderer | null, now: number) => void} call it in each frame
 */
export function showArtStatus(stage) {
  const line = find("#art");
  let drawnAt = performance.now();
  return (renderer, now) => {
    if (renderer) drawnAt = now;
    let text = "";
    if (stage.failing) text = "Some of this map's pictures could not be loaded. Trying again…";
    else if (renderer?.art.undecodable) text = "This browser cannot show some of this map's pictures.";
    else if (now - drawnAt > LOADING_MS) text = "Loading the map…";
    setText(line, text);
    if (line.hidden !== (text === "")) line.hidden = text === "";
  };
}
