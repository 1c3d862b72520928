const LEAST = 100;
const FIRST = 250;
const MOST = 650;
const STEP = 10;

/** The share of legs that should arrive before they are played. */
const IN_TIME = 0.97;

// Old legs count half after each FORGET_WAIT, if enough remain to judge by.
const FORGET_WAIT = 2000;
const ENOUGH_LEGS = 100;
const JUDGE_WAIT = 250;

// Playback runs this much slower or faster while the delay changes.
const SLOW_DOWN = 0.25;
const SPEED_UP = 0.05;

/** How far behind the server's clock others are played. It adapts to how late their legs arrive. */
export class Delay {
  /** Counts legs by lateness. */
  #legs = new Float64Array(MOST / STEP);
  #current;
  #target;
  #readAt = 0;
  #judgedAt = 0;
  #forgotAt = 0;

  /** @param {number} roundTrip others' networks are guessed to be like the player's */
  constructor(roundTrip) {
    const steps = Math.trunc(Math.min(FIRST + 1.5 * roundTrip, MOST) / STEP);
    this.#current = this.#target = steps * STEP;
    this.#legs[steps - 1] = 2; // so that the first few legs do not decide alone
  }

  /**
   * @param {number} now
   * @param {number} lateness
   */
  observe(now, lateness) {
    const legs = this.#legs;
    legs[Math.trunc(Math.min(Math.max(lateness / STEP, 0), legs.length - 1))]++;
    if (now - this.#judgedAt < JUDGE_WAIT) return;
    this.#judgedAt = now;
    const total = legs.reduce((sum, count) => sum + count, 0);
    let i = 0;
    for (let sum = legs[0]; sum < total * IN_TIME; sum += legs[i]) i++;
    this.#target = Math.max((i + 1) * STEP, LEAST);
    if (total > ENOUGH_LEGS && now - this.#forgotAt >= FORGET_WAIT) {
      this.#forgotAt = now;
      this.#legs = legs.map((count) => count / 2);
    }
  }

  /** @param {number} now */
  read(now) {
    const elapsed = now - this.#readAt;
    if (elapsed > 0) {
      this.#current += Math.min(Math.max(this.#target - this.#current, -SPEED_UP * elapsed), SLOW_DOWN * elapsed);
      this.#readAt = now;
    }
    return this.#current;
  }
}
