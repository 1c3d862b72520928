/** @import { Character, Client } from "../sdk/client.js" */
/** @import { Wardrobe } from "../render/wardrobe.js" */
/** @import { Player } from "./memory.js" */
import { Card } from "./card.js";
import { counted, element, find } from "./dom.js";
import { isProblem, Login } from "./login.js";
import { browserMemory, isInAnotherTab, markPlaying, tabMemory } from "./memory.js";

const LOGGED_OUT = "You were logged out, as happens when the password is changed somewhere else. Log in again.";
const UNKNOWN_GUEST = "The server does not know this guest. One who stays away for long is deleted.";

/** @type {(selector: string) => HTMLInputElement} */
const field = (selector) => find(selector, HTMLInputElement);

/** @type {(player: Player) => string} */
const nameOf = (player) => player.name ?? "a guest";

const knownGuests = () => browserMemory.all().filter(({ guest, refused }) => guest && !refused);

/** The steps by which a player logs in and picks a realm and a character. */
export class Lobby {
  #client;
  #login;
  #wardrobe;
  #play;
  #card = new Card();
  #registering = false;
  #stopPlaying = () => {};
  #realms = find("#realms", HTMLSelectElement);
  #keptGuest = find("#kept-guest", HTMLSelectElement);

  /**
   * @param {Client} client
   * @param {Wardrobe} wardrobe
   * @param {(character: number) => Promise<void>} play resolves once the character is in the world
   */
  constructor(client, wardrobe, play) {
    this.#client = client;
    this.#login = new Login(client);
    this.#wardrobe = wardrobe;
    this.#play = play;

    this.#on("#play-guest", "click", () => this.#playAsNewGuest());
    this.#on("#show-login", "click", async () => this.#showCredentials(false));
    this.#on("#show-register", "click", async () => this.#showCredentials(true));
    this.#on("#keep-guest", "click", async () => this.#showCredentials(true));
    this.#on("#credentials .back", "click", () => this.#showStart());
    this.#on("#credentials form", "submit", () => this.#submitCredentials());
    this.#on("#show-password", "click", async () => {
      this.#card.show("password");
      field("#password-owner").value = this.#login.account?.name ?? ""; // for a password manager
    });
    this.#on("#password .back", "click", () => this.#showStart());
    this.#on("#password form", "submit", () => this.#changePassword());
    this.#on("#realms", "change", () => {
      client.realm = this.#realms.value;
      return this.#showRoster();
    });
    this.#on("#roster form", "submit", async () => {
      const character = await client.createCharacter(field("#character-name").value);
      field("#character-name").value = "";
      await this.#showRoster();
      await this.#enter(character);
    });
    this.#on("#log-out", "click", async () => {
      await this.#login.logOut();
      this.#showWelcome();
    });
  }

  get visible() {
    return this.#card.step !== "";
  }

  /**
   * Begins a visit. After a reload, the tab's character goes straight back in.
   * @param {boolean} asGuest whether to enter with no click
   */
  start(asGuest) {
    return this.#attempt(async () => {
      const own = tabMemory.read();
      const player = own ?? (asGuest ? knownGuests().find((guest) => !isInAnotherTab(guest)) : undefined);
      try {
        if (player) await this.#login.resume(player);
      } catch (error) {
        if (!asGuest || !isProblem(error, "logged_out")) throw error;
        this.#login.refused(); // as after the server got a new database
      }
      if (!player || !this.#login.account) return asGuest ? this.#playAsNewGuest() : this.#showWelcome();
      if (asGuest || player.character) return this.#enterLast(player);
      return this.#showRoster();
    });
  }

  /** @param {Error} [reason] why the player left the world, unless by choice */
  comeBack(reason) {
    this.#stopPlaying();
    this.#login.remember();
    return this.#attempt(async () => {
      try {
        // The login may have ended with the session, or another tab may have registered this guest.
        await this.#login.resume({ token: this.#client.token, realm: this.#client.realm });
        await this.#showRoster();
      } catch (error) {
        if (!reason || isProblem(reason, "logged_out")) throw error;
        if (isProblem(error, "logged_out")) this.#showLoggedOut();
      }
      if (reason) throw reason;
    });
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
   * Runs an action, and shows why if it fails.
   * @param {() => Promise<void>} action
   */
  #attempt(action) {
    return this.#card.lockedFor(async () => {
      try {
        await action();
      } catch (error) {
        if (isProblem(error, "logged_out")) return this.#showLoggedOut();
        if (this.#card.step === "" || this.#card.step === "welcome") this.#showWelcome();
        this.#card.report(error);
      }
    });
  }

  #showLoggedOut() {
    const guest = browserMemory.find(this.#client.token)?.guest;
    this.#login.refused();
    this.#showWelcome();
    this.#card.report(new Error(guest ? UNKNOWN_GUEST : LOGGED_OUT));
  }

  async #showStart() {
    if (this.#login.account) await this.#showRoster();
    else this.#showWelcome();
  }

  #showWelcome() {
    this.#login.drop();
    const players = browserMemory.all();
    const returning = players.some(({ refused }) => !refused);
    find("#known").replaceChildren(...players.map((player, i) => this.#playerRow(player, returning && i === 0)));
    find("#known").hidden = players.length === 0;
    Object.assign(find("#play-guest"), {
      className: returning ? "" : "primary",
      textContent: returning ? "Play as a new guest" : "Play as a guest",
    });
    this.#card.show("welcome");
  }

  /**
   * @param {Player} player
   * @param {boolean} isDefault
   */
  #playerRow(player, isDefault) {
    const name = nameOf(player);
    const resume = async () => {
      await this.#login.resume(player);
      await (player.guest ? this.#enterLast(player) : this.#showRoster());
    };
    const forget = async () => {
      if (confirm(`Forget ${name}? A guest has no other way back.`)) browserMemory.forget(player.token);
      this.#showWelcome();
    };
    const button = element(
      "button",
      { className: isDefault ? "resume primary" : "resume", onclick: () => this.#attempt(resume) },
      "Continue as ",
      element("bdi", {}, name),
    );
    if (player.refused) button.append(element("small", {}, "unknown to the server when last tried"));
    if (player.guest && isInAnotherTab(player)) button.append(element("small", {}, "playing in another tab"));
    const row = element("li", {}, button);
    if (player.guest) row.append(this.#crossButton(`Forget ${name}`, forget));
    return row;
  }

  /** @param {boolean} registering */
  #showCredentials(registering) {
    this.#registering = registering;
    field("#account-password").autocomplete = registering ? "new-password" : "current-password";
    find("#credentials-submit").textContent = registering ? "Register" : "Log in";
    this.#card.show("credentials");

    // A guest who is logged in is the one that registers. Otherwise the browser's guests are offered.
    const guests = registering && !this.#login.account ? knownGuests() : [];
    find("#keeping").hidden = guests.length === 0;
    this.#keptGuest.replaceChildren(
      ...guests.map((guest) => element("option", { value: guest.token }, nameOf(guest))),
      element("option", { value: "" }, "None: start with no character"),
    );
  }

  async #submitCredentials() {
    const name = field("#account-name").value;
    const password = field("#account-password").value;
    const guestToken = this.#login.account ? this.#client.token : this.#keptGuest.value;
    await (this.#registering ? this.#login.register(name, password, guestToken) : this.#login.logIn(name, password));
    await this.#showRoster();
  }

  async #changePassword() {
    try {
      await this.#client.changePassword(field("#old-password").value, field("#new-password").value);
    } catch (error) {
      throw isProblem(error, "wrong_login") ? new Error("The current password is wrong.") : error;
    }
    this.#card.announce("Your password is changed, and your other logins have ended.");
    await this.#showRoster();
  }

  async #showRoster() {
    const client = this.#client;
    const { account } = this.#login;
    await this.#listRealms();
    find("#keep-guest").hidden = !account?.guest;
    find("#show-password").hidden = Boolean(account?.guest);
    find("#log-out").textContent = account?.guest ? "Back" : `Log out ${account?.name}`;
    find("#characters").replaceChildren();
    this.#login.remember();
    this.#card.show("roster"); // before the realm is asked, so that another can be picked if it is down
    find("#characters").replaceChildren(...(await client.characters()).map((character) => this.#characterRow(character)));
  }

  async #listRealms() {
    const client = this.#client;
    const realms = await client.realms();
    if (!realms.some(({ name }) => name === client.realm)) client.realm = realms[0]?.name ?? "";
    this.#realms.replaceChildren(
      ...realms.map(({ name, players }) => element("option", { value: name }, `${name} · ${counted(players, "player")}`)),
    );
    this.#realms.value = client.realm;
  }

  /** @param {Character} character */
  #characterRow(character) {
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
        this.#wardrobe.picture({ id, kind: "player" }),
        element("span", {}, name, element("small", {}, map)),
      ),
      this.#crossButton(`Delete ${name}`, remove),
    );
  }

  /**
   * @param {string} label
   * @param {() => Promise<void>} action
   */
  #crossButton(label, action) {
    return element("button", { className: "delete", ariaLabel: label, onclick: () => this.#attempt(action) }, "✕");
  }

  async #playAsNewGuest() {
    await this.#login.asNewGuest();
    await this.#enter(await this.#login.createAnyCharacter());
  }

  /** @param {Player} player who is logged in */
  async #enterLast(player) {
    const { realm } = this.#client;
    await this.#listRealms();
    // Its realm is offline, and the same id in another is another character.
    if (realm && realm !== this.#client.realm) return this.#showRoster();
    const characters = await this.#client.characters();
    const last = characters.find(({ id }) => id === player.character);
    if (last) return this.#enter(last);
    if (!this.#login.account?.guest || characters.length > 1) return this.#showRoster();
    return this.#enter(characters[0] ?? (await this.#login.createAnyCharacter()));
  }

  /** @param {Character} character */
  async #enter(character) {
    await this.#play(character.id);
    this.#login.remember(character);
    this.#stopPlaying = markPlaying(this.#client.token);
    this.#card.show("");
  }
}
