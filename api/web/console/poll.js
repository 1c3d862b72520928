import { lifetime } from "./lifetime.js";

const RETRY_MS = 2000;

/**
 * Runs a task again and again, never twice at once. It rests while the page is
 * hidden, so a forgotten tab costs the server nothing.
 */
export class Poll {
  #task;
  #failed;
  #timer = 0;
  #running = false;
  #again = false;

  /**
   * @param {() => Promise<number | void>} task gives the milliseconds until its next run, or nothing to wait for `now`
   * @param {(error: unknown) => void} [failed] after which the task is tried again
   */
  constructor(task, failed = console.warn) {
    this.#task = task;
    this.#failed = failed;
    document.addEventListener("visibilitychange", this.now);
  }

  /** Runs the task at once, or as soon as its present run ends. */
  now = async () => {
    clearTimeout(this.#timer);
    this.#again = this.#running;
    if (this.#running || document.hidden || lifetime.signal.aborted) return;
    this.#running = true;
    const wait = await this.#task().catch((error) => {
      if (!lifetime.signal.aborted) this.#failed(error);
      return RETRY_MS;
    });
    this.#running = false;
    if (this.#again || wait !== undefined) this.#timer = setTimeout(this.now, this.#again ? 0 : Number(wait));
  };
}
