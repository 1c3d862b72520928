import { DamagedError } from "./errors.js";

/** How many bytes are kept. It is above what may wait here and at the server together. */
const LIMIT = 2 << 20;

/** The newest of a connection's messages, for the next to send if the player crosses before the game has them. */
export class SentLog {
  /** @type {Map<number, Uint8Array>} each one's operation, by how many came before it */
  #ops = new Map();
  #first = 0;
  #bytes = 0;

  /** @param {Uint8Array} op */
  add(op) {
    this.#ops.set(this.#first + this.#ops.size, op);
    this.#bytes += op.length;
    while (this.#bytes > LIMIT) this.#dropOldest();
  }

  /** @param {number} handled how many of the connection's messages the game has had */
  forget(handled) {
    if (handled > this.#first + this.#ops.size) throw new DamagedError("the server has had more messages than were sent");
    while (this.#first < handled) this.#dropOldest();
  }

  /** Empties it. */
  take() {
    const ops = [...this.#ops.values()];
    this.forget(this.#first + ops.length);
    return ops;
  }

  #dropOldest() {
    this.#bytes -= this.#ops.get(this.#first)?.length ?? 0;
    this.#ops.delete(this.#first++);
  }
}
