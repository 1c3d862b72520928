/** @import { Session } from "../../sdk/everacre.js" */

/** All that one run of a game's module has started, so that it can be ended without a trace. */
export class Scope {
  #ended = new AbortController();
  signal = this.#ended.signal;
  /** @type {Set<() => void>} */
  #undo = new Set();
  #report;

  /** @param {(error: unknown) => void} report takes the module's mistakes */
  constructor(report) {
    this.#report = report;
    const onPage = () => [...document.head.children, ...document.body.children];
    const before = new Set(onPage());
    this.keep(() => onPage().forEach((element) => before.has(element) || element.remove()));
  }

  end() {
    this.#ended.abort();
    for (const undo of this.#undo) undo();
    this.#undo.clear();
  }

  /**
   * @param {() => void} undo is called at the end, or at once if that is past
   * @returns {() => void} calls it early
   */
  keep(undo) {
    if (this.signal.aborted) undo();
    else this.#undo.add(undo);
    return () => void (this.#undo.delete(undo) && undo());
  }

  /**
   * Makes one of the module's functions safe to call.
   * @template {any[]} Args
   * @template Result
   * @param {(...args: Args) => Result} call
   * @param {() => void} [failed]
   * @returns {(...args: Args) => Result | undefined}
   */
  guard(call, failed) {
    return (...args) => {
      if (this.signal.aborted) return undefined;
      try {
        const result = call(...args);
        if (result instanceof Promise) result.catch(this.#report);
        return result;
      } catch (error) {
        failed?.();
        this.#report(error);
        return undefined;
      }
    };
  }

  /**
   * @param {Session} session
   * @returns {Session} the same, but its listeners end with the scope
   */
  session(session) {
    /** @type {Session["on"]} */
    const on = (type, listener) => this.keep(session.on(type, this.guard(listener)));
    return new Proxy(session, {
      get(target, key) {
        const value = key === "on" ? on : Reflect.get(target, key);
        return typeof value === "function" ? value.bind(target) : value;
      },
    });
  }

  /** What the bundler has put in place of the page's own timers and listeners. See api/script/client.go. */
  globals() {
    /**
     * @param {(call: (...args: any[]) => void, ...rest: any[]) => number} start
     * @param {(id: number) => void} cancel
     * @param {boolean} [repeats]
     */
    const timer = (start, cancel, repeats) => {
      /** @type {Set<number>} */
      const running = new Set();
      this.keep(() => running.forEach((id) => cancel(id)));
      /** @type {typeof start} */
      const set = (call, ...rest) => {
        if (this.signal.aborted) return 0;
        const id = start((...args) => {
          if (!repeats) running.delete(id);
          this.guard(call)(...args);
        }, ...rest);
        running.add(id);
        return id;
      };
      return { set, clear: (/** @type {number} */ id) => (running.delete(id), cancel(id)) };
    };
    /** @type {(target: EventTarget) => EventTarget["addEventListener"]} */
    const listenTo = (target) => (type, listener, options) => {
      const own = typeof options === "object" ? options : { capture: options };
      const signal = own.signal ? AbortSignal.any([own.signal, this.signal]) : this.signal;
      target.addEventListener(type, listener, { ...own, signal });
    };
    const timeouts = timer(setTimeout, clearTimeout);
    const intervals = timer(setInterval, clearInterval, true);
    const frames = timer(requestAnimationFrame, cancelAnimationFrame);
    return {
      setTimeout: timeouts.set,
      clearTimeout: timeouts.clear,
      setInterval: intervals.set,
      clearInterval: intervals.clear,
      requestAnimationFrame: frames.set,
      cancelAnimationFrame: frames.clear,
      addEventListener: listenTo(window),
      addDocumentListener: listenTo(document),
    };
  }
}
