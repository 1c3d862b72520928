import { TIMEOUT } from "./link.js";
import { Reason } from "./packet.js";
import { Replica } from "./replica.js";
import { TICK_MS } from "./vec.js";

/** After a longer gap between two polls, what the server sent meanwhile may be yet to be read. */
const STALL_MS = 1500;
const CATCH_UP_MS = 500;

/** @type {(now?: number) => number} */
export const localTime = (now = performance.now()) => Math.floor(now);

/** One WebSocket, and the replica that it feeds. */
export class Connection {
  replica = new Replica(localTime());
  /** @type {number | undefined} when it ended, on the local clock */
  endedAt;
  /** The milliseconds of silence after which it ends, unless the page itself has been asleep. */
  patience = TIMEOUT;
  #polledAt = localTime();
  #wokeAt = -Infinity;
  #socket;
  #traffic;
  #onChange;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /**
   * @param {WebSocket} socket one that is still opening
   * @param {{received: number, sent: number}} traffic counts bytes
   * @param {() => void} onChange called after each packet, and for the last time when replica.closed is set
   */
  constructor(socket, traffic, onChange) {
    this.#socket = socket;
    this.#traffic = traffic;
    this.#onChange = onChange;
    socket.binaryType = "arraybuffer";
    socket.onopen = () => this.poll();
    socket.onclose = socket.onerror = () => this.#end(Reason.timedOut);
    socket.onmessage = ({ data }) => this.#receive(new Uint8Array(data));
    this.#schedule();
  }

  /** Sends what is due. */
  poll() {
    if (this.endedAt !== undefined) return;
    const now = localTime();
    if (now - this.#polledAt > STALL_MS) this.#wokeAt = now;
    this.#polledAt = now;
    this.replica.patience = now - this.#wokeAt < CATCH_UP_MS ? TIMEOUT : this.patience;
    for (const packet of this.replica.poll(now)) this.#send(packet);
    if (this.replica.crossed) this.#send(this.replica.goodbye());
    if (this.replica.closed !== 0) this.#end(this.replica.closed);
  }

  close() {
    if (this.endedAt === undefined) this.#send(this.replica.goodbye());
    this.#end(Reason.left);
  }

  /** @param {Uint8Array} packet */
  #receive(packet) {
    if (this.endedAt !== undefined) return;
    this.#traffic.received += packet.length;
    try {
      this.replica.receive(localTime(), packet);
    } catch (error) {
      console.error("Everacre: the server broke the protocol.", error);
      return this.#end(Reason.violation);
    }
    this.#onChange();
    // A hidden page's timers may run once a minute, but its socket is still read.
    this.poll();
  }

  /** @param {Uint8Array} packet */
  #send(packet) {
    if (this.#socket.readyState !== this.#socket.OPEN) return;
    this.#traffic.sent += packet.length;
    this.#socket.send(/** @type {Uint8Array<ArrayBuffer>} */ (packet));
  }

  /** Polls just after each tick begins, so that a new leg leaves at once. */
  #schedule() {
    const intoTick = this.replica.mirror.ready ? this.replica.serverTime(localTime()) % TICK_MS : 0;
    const onTick = () => {
      this.#schedule();
      this.poll();
    };
    this.#timer = setTimeout(onTick, TICK_MS - intoTick + 1);
  }

  /** @param {number} reason unless the server gave one */
  #end(reason) {
    if (this.endedAt !== undefined) return;
    this.endedAt = localTime();
    this.replica.closed ||= reason;
    clearTimeout(this.#timer);
    this.#socket.close();
    this.#onChange();
  }
}
