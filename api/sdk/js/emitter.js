/**
 * Calls listeners in order. One that throws stops neither the others nor the session.
 * @template {Record<string, unknown[]>} Events the arguments of each kind of event
 */
export class Emitter {
  /** @type {Map<keyof Events, Set<(...args: any) => void>>} */
  #listeners = new Map();
  /** @type {(() => void)[] | null} */
  #held = [];

  /**
   * @template {keyof Events} Type
   * @param {Type} type
   * @param {(...args: Events[Type]) => void} listener
   * @returns {() => void} removes it
   */
  on(type, listener) {
    const listeners = this.#listeners.get(type) ?? new Set();
    this.#listeners.set(type, listeners.add(listener));
    return () => void listeners.delete(listener);
  }

  /**
   * @template {keyof Events} Type
   * @param {Type} type
   * @param {Events[Type]} args
   */
  emit(type, ...args) {
    if (this.#held) {
      this.#held.push(() => this.emit(type, ...args));
      return;
    }
    for (const listener of [...(this.#listeners.get(type) ?? [])]) {
      try {
        listener(...args);
      } catch (error) {
        queueMicrotask(() => {
          throw error;
        });
      }
    }
  }

  /** Events are held until this is called, so that none comes before its listener. */
  release() {
    const held = this.#held ?? [];
    this.#held = null;
    for (const emit of held) emit();
  }
}
