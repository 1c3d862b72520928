/** @import { Span } from "./packet.js" */
import { ByteWriter } from "./bytes.js";

// The window is how many bytes may be on their way.
const LEAST_WINDOW = 4 << 10;
const FIRST_WINDOW = 24 << 10;
const MOST_WINDOW = 256 << 10;

/** How long an acknowledgement waits at most on a lossy link. */
export const LOSSY_ACK_WAIT = 100;

/** The sending side of a stream. Offsets count from its first byte. */
export class Outbox {
  acked = 0;
  /** The bytes from `acked` on. */
  backlog = new ByteWriter();
  #sent = 0;
  #highest = 0;
  #window = FIRST_WINDOW;
  /** @type {Span[]} that the other end reported */
  #holes = [];
  #repairedAt = 0;
  #repairedTo = 0; // how far that repair has come
  /** Where the last packet's new data began. A lossy link sends that once more. */
  #repeat = 0;
  #repeatAt = 0;
  #waitingSince = 0;
  #timeouts = 0;

  /**
   * @param {number} now
   * @param {number} ack
   * @param {Span[]} gaps
   * @param {number} roundTrip
   */
  acknowledge(now, ack, gaps, roundTrip) {
    if (ack < this.acked || ack > this.#highest) return;
    if (ack > this.acked) {
      if (this.backlog.length > this.#window >> 1) this.#window = Math.min(this.#window + ack - this.acked, MOST_WINDOW);
      this.backlog.drop(ack - this.acked);
      this.acked = ack;
      this.#sent = Math.max(this.#sent, ack);
      this.#repeat = Math.max(this.#repeat, ack);
      this.#waitingSince = now;
      this.#timeouts = 0;
    }
    // A repair needs a round trip to show, so reports before then are old news.
    const repair = gaps.length > 0 && now - this.#repairedAt > roundTrip + LOSSY_ACK_WAIT;
    if (repair) {
      this.#repairedAt = now;
      this.#repairedTo = ack;
      this.#window = Math.max((this.#window * 7) >> 3, Math.min(this.#window, FIRST_WINDOW));
    }
    if (repair || this.#holes.length > 0) {
      this.#holes = gaps
        .map(({ start, end }) => ({ start: Math.max(ack + start, this.#repairedTo), end: Math.min(ack + end, this.#sent) }))
        .filter(({ start, end }) => end > start);
    }
  }

  /**
   * Starts again from the acknowledged offset when that is stuck.
   * @param {number} now
   * @param {number} wait
   */
  checkTimeout(now, wait) {
    if (this.#sent <= this.acked || now - this.#waitingSince <= wait << Math.min(this.#timeouts, 2)) return;
    this.#sent = this.#repeat = this.acked;
    this.#holes = [];
    this.#window = Math.max(this.#window >> 1, LEAST_WINDOW);
    this.#timeouts++;
  }

  /**
   * @param {number} now
   * @param {boolean} lossy
   */
  due(now, lossy) {
    return this.#holes.length > 0 || this.#sendable() > this.#sent || this.#repeats(now, lossy);
  }

  /**
   * The stretch to send now, which may be empty.
   * @param {number} now
   * @param {number} room
   * @param {boolean} lossy
   */
  next(now, room, lossy) {
    const [hole] = this.#holes;
    let start = hole?.start ?? this.#sent;
    const end = Math.min(hole?.end ?? this.#sendable(), start + room);
    if (hole) {
      hole.start = end;
      this.#repairedTo = Math.max(this.#repairedTo, end);
      if (hole.start === hole.end) this.#holes.shift();
    } else {
      if (this.#repeats(now, lossy) && end - this.#repeat <= room) start = this.#repeat;
      if (this.#sent === this.acked) this.#waitingSince = now;
      this.#repeat = this.#sent;
      this.#repeatAt = now;
      this.#sent = end;
      this.#highest = Math.max(this.#highest, end);
    }
    return { offset: start, data: this.backlog.buffer.subarray(start - this.acked, end - this.acked) };
  }

  #sendable() {
    return Math.max(this.acked + Math.min(this.backlog.length, this.#window), this.#sent);
  }

  /**
   * @param {number} now
   * @param {boolean} lossy
   */
  #repeats(now, lossy) {
    return lossy && this.#repeat < this.#sent && now > this.#repeatAt;
  }
}
