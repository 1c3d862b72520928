import { expand } from "./packet.js";

/** How fast an old reading loses its worth: above the rate at which two clocks may run apart. */
const DRIFT = 0.015;
/** How fast the clock is steered, and how far off it must be to be set at once. */
const SLEW = 0.05;
const STEP = 400;
/** More than rounding and drift can add to a round trip. */
const JUMP = 100;

/**
 * Follows the server's clock. The least delayed packet of late says most about
 * it, and half of the shortest round trip makes up for that packet's delay.
 */
export class Clock {
  /** The shortest round trip of late. */
  trip = 0;
  #heard = false;
  /** The server's time less the local time, on arrival. */
  #lead = 0;
  #leadAt = 0;
  #tripAt = 0;
  /** What is added to the local time. */
  #offset = 0;
  #readAt = 0;

  /**
   * @param {number} now
   * @param {number} low the low bits of the server's clock
   * @param {number} roundTrip or -1
   */
  hear(now, low, roundTrip) {
    const lead = expand(low, 16, now + Math.trunc(this.#lead)) - now;
    if (!this.#heard) {
      this.#heard = true;
      this.#lead = lead;
      this.trip = Math.max(roundTrip, 0);
      this.#offset = lead + this.trip / 2;
      this.#leadAt = this.#tripAt = this.#readAt = now;
      return;
    }
    this.#lead = Math.max(lead, this.#lead - DRIFT * (now - this.#leadAt));
    this.#leadAt = now;
    if (roundTrip >= 0) {
      this.trip = Math.min(roundTrip, this.trip + DRIFT * (now - this.#tripAt));
      this.#tripAt = now;
      // No packet takes longer than its round trip, so the local clock has jumped.
      if (this.#lead > lead + roundTrip + JUMP) this.#lead = lead;
    }
  }

  /**
   * Supplies the high bits.
   * @param {number} now
   * @param {number} serverTime within 32 s of the truth
   */
  anchor(now, serverTime) {
    const guess = now + Math.trunc(this.#lead);
    const shift = expand(guess, 16, serverTime) - guess;
    this.#lead += shift;
    this.#offset += shift;
  }

  /** @param {number} now */
  read(now) {
    if (now > this.#readAt) {
      const off = this.#lead + this.trip / 2 - this.#offset;
      const most = SLEW * (now - this.#readAt);
      this.#offset += Math.abs(off) < STEP ? Math.min(Math.max(off, -most), most) : off;
      this.#readAt = now;
    }
    return now + this.#offset;
  }
}
