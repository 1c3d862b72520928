import { RETRIED_TIMEOUT_MS } from "./http.js";

// The waits between attempts to come back double from the first to the longest.
const FIRST_WAIT = 200;
const LONGEST_WAIT = 3000;
const FIRST_CLUSTER_WAIT = 70;
const LONGEST_CLUSTER_WAIT = 350;

/** For so long after a crossing, the waits stay short and the game is not told of failures. */
const GRACE_MS = 1000;
const CROSSING_WAIT = 70;

// In a cluster, an answer is soon given up while a role may be changing hands.
const HASTY_TIMEOUT_MS = 2000;
const HASTE_MS = 10_000;

/** Paces the attempts to enter again, from the end of a connection to the first state of another. */
export class Outage {
  #began = performance.now();
  #attempts = 0;
  #slowAttempts = 0;
  #crossed;
  #cluster;

  /**
   * @param {boolean} crossed
   * @param {boolean} cluster
   */
  constructor(crossed, cluster) {
    this.#crossed = crossed;
    this.#cluster = cluster;
  }

  /** Whether the player need not yet be told of it. */
  get isCrossing() {
    return this.#crossed && performance.now() - this.#began < GRACE_MS;
  }

  /** How many milliseconds to wait for each answer. */
  get timeout() {
    return this.#cluster && performance.now() - this.#began < HASTE_MS ? HASTY_TIMEOUT_MS : RETRIED_TIMEOUT_MS;
  }

  /**
   * How many milliseconds to wait before the next attempt.
   * @param {{status: number, retryAfter: number}} [refusal] of the last
   */
  nextWait(refusal) {
    if (this.#attempts++ === 0 && this.#crossed) return 0;
    const [first, longest] = this.#cluster ? [FIRST_CLUSTER_WAIT, LONGEST_CLUSTER_WAIT] : [FIRST_WAIT, LONGEST_WAIT];
    const wait = this.isCrossing ? CROSSING_WAIT : Math.min(first * 2 ** this.#slowAttempts++, longest);
    // Retry-After counts whole seconds, and a shard changes hands in less.
    const isMoving = refusal?.status === 503 && (this.#cluster || this.isCrossing);
    // Chance spreads out the clients of a server that restarts.
    return Math.max(wait * (0.5 + Math.random()), isMoving ? 0 : (refusal?.retryAfter ?? 0) * 1000);
  }
}
