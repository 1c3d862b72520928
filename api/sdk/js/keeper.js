/** @import { Client } from "./client.js" */
import { Connection } from "./connection.js";
import { Problem } from "./errors.js";
import { TIMEOUT_MS } from "./http.js";
import { nodesOf } from "./nodes.js";
import { Outage } from "./outage.js";
import { FEATURES, PROTOCOL, Reason } from "./packet.js";

/** The silence after which a connection to a cluster counts as lost, since another node takes over. */
const CLUSTER_PATIENCE = 3000;

/** @type {Record<number, [code: string, detail: string]>} the ends after which a client stays away */
const FINAL = {
  [Reason.left]: ["left", "the session has ended"],
  [Reason.replaced]: ["replaced", "this character has entered the world from somewhere else"],
  [Reason.kicked]: ["kicked", "you were removed from the world"],
  [Reason.violation]: ["violation", "the server and this client do not understand each other"],
};

/** A kick before the first state, as when the game refuses a join. */
const KEPT_OUT = ["kicked", "you cannot enter the world"];

/** @type {(error: unknown) => boolean} */
const isFinal = (error) => error instanceof Problem && error.status < 500 && error.status !== 408 && error.status !== 429;

/** Keeps a character in the world, by entering again whenever it crosses to another shard or its connection is lost. */
export class Keeper {
  /** Bytes of the live channel, over all connections. */
  traffic = { received: 0, sent: 0 };
  /** @type {Connection | null} */
  #connection = null;
  #stopped = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  /**
   * The server's name for the last session that got its first state, which lets it refuse a
   * client that was replaced meanwhile. It would take one that never connected for a stranger's.
   */
  #session = 0;
  /** Until a connection has worked, a failure is final. */
  #hasWorked = false;
  /** @type {Outage | null} */
  #outage = null;
  #client;
  #character;
  #handlers;

  /**
   * @param {Client} client
   * @param {number} character
   * @param {object} handlers
   * @param {(connection: Connection, realmURL: string) => void} handlers.news after each packet of a connection that is ready
   * @param {() => void} handlers.lost
   * @param {(error: unknown) => void} handlers.ended
   */
  constructor(client, character, handlers) {
    if (!client.WebSocket)
      throw new Error("there is no WebSocket here: use Node 22, or pass the ws package's to new Client");
    this.#client = client;
    this.#character = character;
    this.#handlers = handlers;
    this.#connect();
  }

  stop() {
    this.#stopped = true;
    clearTimeout(this.#timer);
    this.#connection?.close();
  }

  async #connect() {
    const client = this.#client;
    const timeout = this.#outage?.timeout ?? TIMEOUT_MS;
    try {
      const body = { protocol: PROTOCOL, resume: this.#session, features: FEATURES };
      const entry = await client.callRealm("POST", `/v1/characters/${this.#character}/enter`, body, { timeout });
      const { url: realmURL } = await client.homePass(timeout);
      if (this.#stopped) return;
      nodesOf(realmURL).learn(entry.nodes);
      const url = new URL(entry.websocket, `${realmURL}/`);
      url.protocol = url.protocol.replace("http", "ws");
      url.searchParams.set("ticket", entry.ticket);
      const connection = new Connection(new client.WebSocket(url.href), this.traffic, () =>
        this.#changed(connection, entry, realmURL),
      );
      if (this.#hasWorked && entry.nodes) connection.patience = CLUSTER_PATIENCE;
      this.#connection = connection;
    } catch (error) {
      this.#failed(error);
    }
  }

  /**
   * @param {Connection} connection
   * @param {{session: number, websocket: string, nodes?: string[]}} entry
   * @param {string} realmURL
   */
  #changed(connection, entry, realmURL) {
    const { closed, closedText, crossed, mirror } = connection.replica;
    if (this.#stopped) return;
    if (connection.endedAt !== undefined) {
      const nodes = nodesOf(realmURL);
      if (closed === Reason.timedOut) nodes.noteSilence(entry.websocket);
      // A character that leaves a shard before its first state is told only that this stops.
      this.#outage ??= new Outage(crossed || (closed === Reason.stopping && !mirror.ready), nodes.isCluster);
      const keptOut = closed === Reason.kicked && !mirror.ready;
      const [code, detail] = keptOut ? KEPT_OUT : (FINAL[closed] ?? []);
      const refusal = code && new Problem({ status: 409, code, detail: closedText ? `${detail}: ${closedText}` : detail });
      this.#failed(refusal || new Error("the live connection to the server failed"));
    } else if (mirror.ready) {
      this.#session = entry.session;
      this.#hasWorked = true;
      this.#outage = null;
      if (entry.nodes) connection.patience = CLUSTER_PATIENCE;
      this.#handlers.news(connection, realmURL);
    }
  }

  /** @param {unknown} error */
  #failed(error) {
    if (this.#stopped) return;
    const outage = this.#outage;
    if (!outage || isFinal(error) || !(this.#hasWorked || outage.isCrossing)) return this.#handlers.ended(error);
    const wait = outage.nextWait(error instanceof Problem ? error : undefined);
    // A hidden page's timers may run once a minute.
    if (wait === 0) this.#connect();
    else this.#timer = setTimeout(() => this.#connect(), wait);
    if (!outage.isCrossing) this.#handlers.lost();
  }
}
