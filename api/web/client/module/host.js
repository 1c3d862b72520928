/** @import { Game } from "../game.js" */
import { find } from "../dom.js";
import { el } from "./html.js";
import { placeOf } from "./mistakes.js";
import { Scope } from "./scope.js";
import { Additions, stageFor } from "./stage.js";

/**
 * A game's bundled module, which runs anew at each call.
 * @typedef {{url: string, run: (given: object) => Promise<void>}} Bundle
 */

/**
 * The module everacre/client, whose names api/script/client.go lists too.
 * @param {Game} game
 * @param {Additions} additions
 * @param {Scope} scope
 */
export function exportsFor(game, additions, scope) {
  return {
    session: scope.session(game.session),
    stage: stageFor(game, additions, scope),
    signal: scope.signal,
    el,
    /** @param {string} rules */
    css(rules) {
      // The page's policy forbids a style element, but not a sheet that a script makes.
      const sheet = new CSSStyleSheet();
      sheet.replaceSync(rules);
      document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
      scope.keep(() => (document.adoptedStyleSheets = document.adoptedStyleSheets.filter((other) => other !== sheet)));
    },
  };
}

const MOST_SHOWN = 100;
const LONGEST_SHOWN = 500;

/** A browser remembers that an import failed, so each try after that has a URL of its own. */
let failures = 0;

/** Runs the game's client module for one session, and swaps it for each new version. */
export class ModuleHost {
  additions = new Additions();
  /** @type {Scope | null} */
  #scope = null;
  /** @type {Bundle | null} */
  #running = null;
  /** @type {Bundle | null} the last whose top level ran to its end */
  #good = null;
  #version = "";
  #shown = new Set();
  #notice = find("#mistake");
  #game;
  #closed;

  /**
   * @param {Game} game
   * @param {AbortSignal} closed
   */
  constructor(game, closed) {
    this.#game = game;
    this.#closed = closed;
    /** @type {(event: Event, error: unknown) => void} */
    const catchStray = (event, error) => {
      if (!this.#running || !(error instanceof Error && error.stack?.includes(this.#running.url))) return;
      event.preventDefault();
      this.#report(this.#running.url, error);
    };
    addEventListener("error", (event) => catchStray(event, event.error), { signal: closed });
    addEventListener("unhandledrejection", (event) => catchStray(event, event.reason), { signal: closed });
    this.#notice.addEventListener("click", () => (this.#notice.hidden = true), { signal: closed });
    closed.addEventListener("abort", () => this.#swap(null));
  }

  /**
   * It throws if the download fails.
   * @param {string} realmURL
   * @param {string} [version] the `client` of its /v1/game
   */
  async setVersion(realmURL, version = "") {
    if (version === this.#version) return;
    const url = `${realmURL}/v1/game/client.js?v=${version}&try=${failures}`;
    let bundle = null;
    try {
      if (version) bundle = { url, run: (await import(url)).default };
    } catch (error) {
      failures++;
      if (!(error instanceof SyntaxError)) throw error;
      this.#version = version; // this browser is too old for it
      return this.#report(url, error);
    }
    this.#version = version;
    if (!this.#closed.aborted) this.#swap(bundle);
  }

  /** @param {Bundle | null} bundle */
  #swap(bundle) {
    this.#scope?.end();
    this.#shown.clear();
    this.#notice.hidden = true;
    if (bundle) this.#start(bundle);
    else this.#good = null;
  }

  /** @param {Bundle} bundle */
  async #start(bundle) {
    const scope = new Scope((error) => this.#report(bundle.url, error));
    this.#scope = scope;
    this.#running = bundle;
    try {
      await bundle.run({ ...exportsFor(this.#game, this.additions, scope), ...scope.globals() });
      if (!scope.signal.aborted) this.#good = bundle;
    } catch (error) {
      if (scope.signal.aborted) return;
      scope.end();
      this.#report(bundle.url, error);
      if (this.#good && this.#good !== bundle) this.#start(this.#good);
    }
  }

  /**
   * Shows each mistake once, since a panel may make it ten times a second.
   * @param {string} url its bundle's
   * @param {unknown} error
   */
  async #report(url, error) {
    const key = (error instanceof Error && error.stack?.split("\n").find((line) => line.includes(url))) || String(error);
    if (this.#shown.has(key) || this.#shown.size >= MOST_SHOWN || this.#closed.aborted) return;
    this.#shown.add(key);
    console.error("The game's client module failed.", error);
    this.#notice.textContent = `The game's client module: ${String(error).slice(0, LONGEST_SHOWN)}`;
    this.#notice.hidden = false;
    const { textContent } = this.#notice;
    const place = await placeOf(error, url).catch(() => null);
    if (place && this.#notice.textContent === textContent) this.#notice.textContent = textContent.replace(/^[^:]*/, () => place);
  }
}
