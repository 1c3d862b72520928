/** @import { Admin } from "./admin.js" */
import { counted, element, find, setText } from "../client/dom.js";
import { explain, hasStatus } from "./admin.js";
import { confirmThen } from "./dialog.js";
import { List } from "./list.js";
import { Poll } from "./poll.js";

/** @typedef {{name: string, url: string, up: boolean, leaving?: boolean, players: number, lag: number, error?: string}} Member */
/** @typedef {{name: string, node: string, pinned?: boolean}} Role */
/** @typedef {{node: string, nodes: Member[] | null, roles: Role[] | null, error?: string}} Status */

const REFRESH_MS = 1000;
const MOVE_EFFECT = "A shard's players pause for a moment. The role stays there until that node stops or you move it again.";

/** @type {Record<string, string>} any other role is a shard */
const DUTIES = { gateway: "accounts and logins", publisher: "publishes the content folder" };

/** @type {(node: Member) => [text: string, style: string]} */
function stateOf({ up, leaving, error }) {
  if (leaving) return [up ? "Leaving" : "Stopped", "warning"];
  if (!up) return ["Down", "error"];
  return error ? ["Ailing", "error"] : ["Up", "live"];
}

/**
 * Shows a cluster's nodes and roles. On a lone server, it asks once and shows nothing.
 * @param {Admin} admin
 * @param {() => void} found called once, if the server is in a cluster
 */
export function showCluster(admin, found) {
  /** @type {Member[]} */
  let nodes = [];
  let answering = "";

  /** @type {List<Member>} */
  const nodeList = new List("#node-list", {
    name: "node",
    empty: "No node has been heard from.",
    key: ({ name, url }) => `${name} ${url}`,
    row({ name, url }) {
      // A node chooses its own URL.
      const link = element("a", /^https?:\/\//.test(url) ? { href: `${url}/console#cluster` } : {}, name);
      const who = element("div", { className: "who" }, link, element("small", {}, name === answering ? `${url} · this console` : url));
      const [figures, state, fault] = [element("span", { className: "hint" }), element("span", {}), element("p", { className: "error" })];
      return {
        node: element("li", {}, who, figures, element("div", { className: "actions" }, state), fault),
        update(node) {
          const [text, style] = stateOf(node);
          setText(state, text);
          state.className = `badge ${style}`;
          setText(figures, node.up ? `${counted(node.players, "player")} · ${counted(node.lag, "write")} behind` : "");
          setText(fault, node.error ?? "");
        },
      };
    },
  });

  /** @type {List<Role>} */
  const roleList = new List("#role-list", {
    name: "role",
    empty: "The realm has no roles yet.",
    key: (role) => JSON.stringify(role),
    row(role) {
      const duty = Object.hasOwn(DUTIES, role.name) ? DUTIES[role.name] : "a shard";
      const holder = role.node ? `On ${role.node}${role.pinned ? ", put there by an operator" : ""}` : "Waiting for a node";
      const move = element("button", { type: "button", disabled: !role.node, onclick: () => askMove(role) }, "Move");
      return {
        node: element(
          "li",
          {},
          element("div", { className: "who" }, element("strong", {}, role.name), element("small", {}, duty)),
          element("span", { className: role.node ? "hint" : "error" }, holder),
          element("div", { className: "actions" }, move),
        ),
      };
    },
  });

  /** @param {Role} role */
  function askMove(role) {
    const others = nodes.filter(({ name, up, leaving }) => up && !leaving && name !== role.node);
    const choice = Object.assign(document.createElement("select"), { required: true });
    for (const { name } of others) choice.add(new Option(name, name));
    const effect = others.length > 0 ? MOVE_EFFECT : "No other node is up.";
    confirmThen({ verb: "Move", subject: role.name, effect, fields: [element("label", {}, "To the node", choice)] }, async () => {
      await admin.text("PUT", `/v1/admin/cluster/roles/${encodeURIComponent(role.name)}`, { node: choice.value });
      poll.now();
      return `Moved ${role.name} to ${choice.value}.`;
    });
  }

  async function load() {
    /** @type {Status} */
    const status = await (await admin.ask("/v1/admin/cluster")).json();
    const isFirst = !answering;
    answering = status.node;
    nodes = status.nodes ?? [];
    nodeList.show(nodes);
    roleList.show(status.roles ?? []);
    showError(status.error ?? "");
    const troubled = nodes.filter((node) => stateOf(node)[1] === "error").length;
    Object.assign(find("#node-trouble"), { textContent: String(troubled), hidden: troubled === 0 });
    if (isFirst) found();
    return REFRESH_MS;
  }

  /** @type {(error: unknown) => undefined} */
  const unlessAlone = (error) => {
    if (answering || !hasStatus(error, 404)) throw error;
  };
  const poll = new Poll(
    () => load().catch(unlessAlone),
    (error) => showError(explain(error)),
  );
  poll.now();
}

/** @param {string} text */
function showError(text) {
  setText(find("#cluster-error"), text);
  find("#cluster-error").hidden = !text;
}
