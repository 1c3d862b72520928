/** @import { Packet } from "./packet.js" */
import { Inbox } from "./inbox.js";
import { LOSSY_ACK_WAIT, Outbox } from "./outbox.js";
import { EMPTY_PACKET, expand, MAX_HEADER, MAX_PACKET, OFFSET_BITS } from "./packet.js";

/** The longest that an end stays silent, and how long it waits for the other. */
const KEEP_ALIVE = 1000;
export const TIMEOUT = 10_000;

/** How long a link counts as lossy after a missed packet. */
const LOSS_MEMORY = 20_000;
/** This much unacknowledged data is acknowledged at once. */
const ACK_BYTES = 6 << 10;
/** Allows for a server that sends only every few ticks. */
const FLUSH_SLACK = 250;
/** Keeps a wait from missing its poll by a millisecond. */
const POLL_SLACK = 10;

/**
 * Turns packets into one reliable stream of operations each way. A WebSocket
 * loses nothing, but a server drops what a slow client's queue cannot hold.
 * Times are whole milliseconds.
 */
export class Link {
  /** How long an acknowledgement waits for a packet to ride on. */
  ackWait = 0;
  roundTrip = 100;
  heardAt;
  outbox = new Outbox();
  inbox = new Inbox();

  #sentAt;
  /** @type {number | null} */
  #peerTime = null;
  #peerLossy = false;
  #missedUntil;
  #unacked = 0;
  #unackedSince = 0;

  /** @param {number} now */
  constructor(now) {
    this.heardAt = this.#missedUntil = now;
    this.#sentAt = now - KEEP_ALIVE;
  }

  /**
   * Whether about that long has passed since the last packet sent.
   * @param {number} now
   * @param {number} wait
   */
  waited(now, wait) {
    return now - this.#sentAt >= wait - POLL_SLACK;
  }

  /** @param {number} now */
  noteLoss(now) {
    this.#missedUntil = now + LOSS_MEMORY;
  }

  /** @param {number} now */
  lossy(now) {
    return this.#peerLossy || now < this.#missedUntil;
  }

  /**
   * @param {number} now
   * @param {Packet} packet
   * @returns {number} the round trip that it measures, or -1
   */
  receive(now, { time, echo, lossy, ack, gaps, offset, data }) {
    this.heardAt = now;
    this.#peerTime = time;
    this.#peerLossy = lossy;
    const sample = echo === null ? TIMEOUT : expand(now - echo, 16, 0);
    const roundTrip = sample < TIMEOUT ? Math.max(sample, 0) : -1;
    if (roundTrip >= 0) this.roundTrip += Math.trunc((roundTrip - this.roundTrip) / 4);
    this.outbox.acknowledge(now, expand(ack, OFFSET_BITS, this.outbox.acked), gaps, this.roundTrip);
    if (data.length > 0) {
      if (this.#unacked === 0) this.#unackedSince = now;
      this.#unacked += data.length;
      this.inbox.add(expand(offset, OFFSET_BITS, this.inbox.next), data);
    }
    return roundTrip;
  }

  /**
   * Whether a packet should be sent now.
   * @param {number} now
   */
  due(now) {
    const lossy = this.lossy(now);
    const ackWait = lossy ? Math.min(this.ackWait, LOSSY_ACK_WAIT) : this.ackWait;
    this.outbox.checkTimeout(now, ((this.roundTrip * 3) >> 1) + ackWait + FLUSH_SLACK);
    if (this.outbox.due(now, lossy) || this.waited(now, KEEP_ALIVE)) return true;
    if (this.#unacked === 0) return false;
    return this.#unacked >= ACK_BYTES || this.inbox.early.length > 0 || now - this.#unackedSince >= ackWait - POLL_SLACK;
  }

  /**
   * @param {number} now
   * @param {Uint8Array} rider
   * @returns {Packet}
   */
  next(now, rider) {
    this.#sentAt = now;
    this.#unacked = 0;
    return {
      ...EMPTY_PACKET,
      time: now,
      echo: this.#peerTime === null ? null : this.#peerTime + now - this.heardAt,
      lossy: now < this.#missedUntil,
      ack: this.inbox.next,
      gaps: this.inbox.gaps(),
      rider,
      ...this.outbox.next(now, MAX_PACKET - MAX_HEADER - rider.length, this.lossy(now)),
    };
  }
}
