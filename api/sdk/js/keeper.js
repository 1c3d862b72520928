/** @import { Client } from "./client.js" */
import { Connection } from "./connection.js";
import { Problem } from "./errors.js";
import { RETRIED_TIMEOUT_MS, TIMEOUT_MS } from "./http.js";
import { FEATURES, PROTOCOL, Reason } from "./packet.js";

// The waits between attempts to come back double from the first to the longest.
const FIRST_WAIT = 200;
const LONGEST_WAIT = 3000;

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

/** Keeps a character in the world, by entering again whenever its connection is lost. */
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
  /** @type {number | null} null until a connection has worked, before which a failure is final */
  #failures = null;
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
    const timeout = this.#failures === null ? TIMEOUT_MS : RETRIED_TIMEOUT_MS;
    try {
      const body = { protocol: PROTOCOL, resume: this.#session, features: FEATURES };
      const entry = await client.callRealm("POST", `/v1/characters/${this.#character}/enter`, body, { timeout });
      const { url: realmURL } = await client.pass({ timeout });
      if (this.#stopped) return;
      const url = new URL(entry.websocket, `${realmURL}/`);
      url.protocol = url.protocol.replace("http", "ws");
      url.searchParams.set("ticket", entry.ticket);
      const connection = new Connection(new client.WebSocket(url.href), this.traffic, () =>
        this.#changed(connection, entry.session, realmURL),
      );
      this.#connection = connection;
    } catch (error) {
      this.#failed(error);
    }
  }

  /**
   * @param {Connection} connection
   * @param {number} session
   * @param {string} realmURL
   */
  #changed(connection, session, realmURL) {
    const { closed, closedText, mirror } = connection.replica;
    if (this.#stopped) return;
    if (connection.endedAt !== undefined) {
      const keptOut = closed === Reason.kicked && !mirror.ready;
      const [code, detail] = keptOut ? KEPT_OUT : (FINAL[closed] ?? []);
      const refusal = code && new Problem({ status: 409, code, detail: closedText ? `${detail}: ${closedText}` : detail });
      this.#failed(refusal || new Error("the live connection to the server failed"));
    } else if (mirror.ready) {
      this.#session = session;
      this.#failures = 0;
      this.#handlers.news(connection, realmURL);
    }
  }

  /** @param {unknown} error */
  #failed(error) {
    if (this.#stopped) return;
    if (this.#failures === null || isFinal(error)) return this.#handlers.ended(error);
    // Chance spreads out the clients of a server that restarts.
    const wait = Math.min(FIRST_WAIT * 2 ** this.#failures++, LONGEST_WAIT) * (0.5 + Math.random());
    this.#timer = setTimeout(() => this.#connect(), Math.max(wait, error instanceof Problem ? error.retryAfter * 1000 : 0));
    this.#handlers.lost();
  }
}
