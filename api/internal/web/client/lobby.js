/** @import { Account, Character, Client } from "../sdk/client.js" */
/** @import { CharacterSheet } from "../render/characters.js" */
import { Problem } from "../sdk/everacre.js";
import { counted, element, find } from "./dom.js";
import { browserMemory, tabMemory } from "./memory.js";

const GUEST_NAMES =
  "Alder Aster Birch Briar Cedar Clover Fern Finch Heath Holly Ivy Lark Moss Poppy Reed Robin Rowan Sage Sorrel Willow".split(
    " ",
  );
const NAME_ATTEMPTS = 5;

/** The card on which a player logs in and picks a realm and a character. */
export class Lobby {
  #client;
  #sheet;
  #play;
  /** @type {Account | null} */
  #account = null;
  #registering = false;
  #root = find("#lobby");
  #error = find("#lobby-error");
  #realms = find("#realms", HTMLSelectElement);
  #password = find("#account-password", HTMLInputElement);

  /**
   * @param {Client} client
   * @param {CharacterSheet} sheet
   * @param {(character: number) => Promise<void>} play resolves once the character is in the world
   */
  constructor(client, sheet, play) {
    this.#client = client;
    this.#sheet = sheet;
    this.#play = play;

    const characterName = find("#character-name", HTMLInputElement);
    this.#on("#play-guest", "click", () => this.#playAsGuest());
    this.#on("#resume", "click", () => this.#resume(browserMemory.read()).then(() => this.#showRoster()));
    this.#on("#show-login", "click", async () => this.#showCredentials(false));
    this.#on("#show-register", "click", async () => this.#showCredentials(true));
    this.#on("#keep-guest", "click", async () => this.#showCredentials(true));
    this.#on("#credentials-back", "click", () => this.#showStart());
    this.#on("#credentials form", "submit", async () => {
      const name = find("#account-name", HTMLInputElement).value;
      const password = this.#password.value;
      this.#account = await (this.#registering ? client.register(name, password) : client.logIn(name, password));
      this.#password.value = "";
      await this.#showRoster();
    });
    this.#on("#realms", "change", () => {
      client.realm = this.#realms.value;
      return this.#showRoster();
    });
    this.#on("#roster form", "submit", async () => {
      const character = await client.createCharacter(characterName.value);
      characterName.value = "";
      await this.#showRoster();
      await this.#enter(character);
    });
    this.#on("#log-out", "click", async () => {
      // A guest has no password to come back with, so its session is kept.
      if (!this.#account?.guest) await client.logOut();
      this.#forget(!this.#account?.guest);
      await this.#showStart();
    });
  }

  get visible() {
    return !this.#root.hidden;
  }

  /**
   * Begins a visit. After a reload, the tab's character goes straight back in.
   * @param {boolean} asGuest whether to enter with no click
   */
  start(asGuest) {
    return this.#attempt(async () => {
      const memory = tabMemory.read();
      try {
        if (memory.token) await this.#resume(memory);
      } catch (error) {
        if (!isLoggedOut(error)) throw error;
        this.#forget(true); // as after the server got a new database
      }
      const characters = this.#account && memory.character ? await this.#client.characters() : [];
      const last = characters.find(({ id }) => id === memory.character);
      await (last ? this.#enter(last) : asGuest ? this.#playAsGuest() : this.#showStart());
    });
  }

  /** @param {Error} [reason] why the player left the world, unless by choice */
  async comeBack(reason) {
    this.#remember();
    await this.#attempt(() => this.#showStart());
    if (reason) this.#report(reason);
  }

  /**
   * @param {string} selector
   * @param {string} type
   * @param {() => Promise<void>} action
   */
  #on(selector, type, action) {
    find(selector).addEventListener(type, (event) => {
      event.preventDefault();
      this.#attempt(action);
    });
  }

  /**
   * Runs an action with the card locked, and shows why if it fails.
   * @param {() => Promise<void>} action
   */
  async #attempt(action) {
    const steps = this.#root.querySelectorAll("fieldset");
    this.#error.hidden = true;
    steps.forEach((step) => (step.disabled = true));
    try {
      await action();
    } catch (error) {
      if (isLoggedOut(error)) this.#forget(true);
      if (this.#root.hidden || isLoggedOut(error)) this.#showWelcome();
      this.#report(error);
    }
    steps.forEach((step) => (step.disabled = false));
    /** @type {HTMLElement | null} */ (this.#root.querySelector("fieldset:not([hidden]) :is(input, button)"))?.focus();
  }

  /** @param {unknown} error */
  #report(error) {
    // A fetch that fails says no more than "Failed to fetch".
    if (error instanceof TypeError) console.error(error);
    this.#error.textContent =
      error instanceof Error && !(error instanceof TypeError) ? error.message : "The server cannot be reached.";
    this.#error.hidden = false;
  }

  /** @param {string} id */
  #show(id) {
    this.#root.hidden = false;
    this.#root.querySelectorAll("fieldset").forEach((step) => (step.hidden = step.id !== id));
  }

  async #showStart() {
    if (this.#account) await this.#showRoster();
    else this.#showWelcome();
  }

  #showWelcome() {
    const { token, name } = browserMemory.read();
    Object.assign(find("#resume"), { hidden: !token, textContent: `Continue as ${name}` });
    this.#show("welcome");
  }

  /** @param {boolean} registering */
  #showCredentials(registering) {
    this.#registering = registering;
    this.#password.autocomplete = registering ? "new-password" : "current-password";
    find("#credentials-submit").textContent = registering ? "Register" : "Log in";
    this.#show("credentials");
  }

  async #showRoster() {
    const client = this.#client;
    const realms = await client.realms();
    if (!realms.some(({ name }) => name === client.realm)) client.realm = realms[0]?.name ?? "";
    this.#realms.replaceChildren(
      ...realms.map(({ name, players }) => element("option", { value: name }, `${name} · ${counted(players, "player")}`)),
    );
    this.#realms.value = client.realm;
    find("#keep-guest").hidden = !this.#account?.guest;
    find("#log-out").textContent = this.#account?.guest ? "Back" : `Log out ${this.#account?.name}`;
    find("#characters").replaceChildren();
    this.#remember();
    this.#show("roster"); // before the realm is asked, so that another can be picked if it is down
    find("#characters").replaceChildren(...(await client.characters()).map((character) => this.#row(character)));
  }

  /** @param {Character} character */
  #row(character) {
    const { id, name, map } = character;
    const remove = async () => {
      if (!confirm(`Delete ${name} for good?`)) return;
      await this.#client.deleteCharacter(id);
      await this.#showRoster();
    };
    return element(
      "li",
      {},
      element(
        "button",
        { className: "enter", onclick: () => this.#attempt(() => this.#enter(character)) },
        this.#sheet.portrait(id),
        element("span", {}, name, element("small", {}, map)),
      ),
      element("button", { className: "delete", ariaLabel: `Delete ${name}`, onclick: () => this.#attempt(remove) }, "✕"),
    );
  }

  /** @param {{token?: string, realm?: string}} memory */
  async #resume({ token = "", realm = "" }) {
    Object.assign(this.#client, { token, realm });
    this.#account = await this.#client.account();
  }

  async #playAsGuest() {
    this.#account ??= await this.#client.guest();
    await this.#enter((await this.#client.characters())[0] ?? (await this.#createAnyCharacter()));
  }

  async #createAnyCharacter() {
    /** @param {number} count */
    const pick = (count) => Math.floor(Math.random() * count);
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.#client.createCharacter(`${GUEST_NAMES[pick(GUEST_NAMES.length)]}${pick(10 ** (attempt + 1))}`);
      } catch (error) {
        if (attempt === NAME_ATTEMPTS || !(error instanceof Problem && error.code === "name_taken")) throw error;
      }
    }
  }

  /** @param {Character} character */
  async #enter(character) {
    await this.#play(character.id);
    this.#remember(character);
    this.#root.hidden = true;
  }

  /** @param {Character} [character] the one that is in the world */
  #remember(character) {
    const { token, realm } = this.#client;
    const guest = this.#account?.guest;
    const kept = browserMemory.read();
    const name = guest ? (character?.name ?? (kept.token === token ? kept.name : "a guest")) : this.#account?.name;
    tabMemory.write({ token, realm, character: character?.id });
    if (!guest || !kept.token || kept.guest) browserMemory.write({ token, realm, name, guest });
  }

  /** @param {boolean} everywhere */
  #forget(everywhere) {
    const { token } = browserMemory.read();
    if (everywhere && (token === this.#client.token || token === tabMemory.read().token)) browserMemory.write({});
    tabMemory.write({});
    this.#client.token = "";
    this.#account = null;
  }
}

/** @type {(error: unknown) => boolean} */
const isLoggedOut = (error) => error instanceof Problem && error.code === "logged_out";
