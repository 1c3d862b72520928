/** @import { Account, Character, Client } from "../sdk/client.js" */
/** @import { Player } from "./memory.js" */
import { Problem } from "../sdk/everacre.js";
import { browserMemory, tabMemory } from "./memory.js";

const GUEST_NAMES =
  "Alder Aster Birch Briar Cedar Clover Fern Finch Heath Holly Ivy Lark Moss Poppy Reed Robin Rowan Sage Sorrel Willow".split(
    " ",
  );
const NAME_ATTEMPTS = 5;

/** @type {(error: unknown, code: string) => boolean} */
export const isProblem = (error, code) => error instanceof Problem && error.code === code;

/** Who a tab is logged in as. It keeps the tab's and the browser's memory in step with that. */
export class Login {
  /** @type {Account | null} */
  account = null;
  #client;

  /** @param {Client} client */
  constructor(client) {
    this.#client = client;
  }

  /** @param {Player} player */
  async resume({ token, realm = "" }) {
    Object.assign(this.#client, { token, realm });
    this.account = await this.#client.account();
    this.#keep();
  }

  async asNewGuest() {
    this.#begin(await this.#client.guest());
  }

  /**
   * @param {string} name
   * @param {string} password
   */
  async logIn(name, password) {
    this.#begin(await this.#client.logIn(name, password));
  }

  /**
   * @param {string} name
   * @param {string} password
   * @param {string} guestToken of the guest who becomes the account, or ""
   */
  async register(name, password, guestToken) {
    const client = this.#client;
    client.token = guestToken;
    client.realm = browserMemory.find(guestToken)?.realm ?? client.realm;
    this.#begin(await client.register(name, password));
  }

  /** A guest has no password to come back with, so its session is kept. */
  async logOut() {
    const { token } = this.#client;
    if (!this.account?.guest) {
      await this.#client.logOut();
      browserMemory.forget(token);
    }
    tabMemory.clear();
    this.drop();
  }

  /** Takes the server's word that the token is no good. Only the player may throw a guest's away. */
  refused() {
    const { token } = this.#client;
    if (browserMemory.find(token)?.guest) browserMemory.keep({ token, refused: true });
    else browserMemory.forget(token);
    tabMemory.clear();
    this.drop();
  }

  /** Lets go of the player, and forgets nothing. */
  drop() {
    this.#client.token = "";
    this.account = null;
  }

  /** @param {Character} [character] the one that is in the world */
  remember(character) {
    const { token, realm } = this.#client;
    tabMemory.write({ token, realm, character: character?.id });
    if (!character) return;
    browserMemory.keep({ token, realm, character: character.id, ...(this.account?.guest && { name: character.name }) });
  }

  async createAnyCharacter() {
    /** @param {number} count */
    const pick = (count) => Math.floor(Math.random() * count);
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.#client.createCharacter(`${GUEST_NAMES[pick(GUEST_NAMES.length)]}${pick(10 ** (attempt + 1))}`);
      } catch (error) {
        if (attempt === NAME_ATTEMPTS || !isProblem(error, "name_taken")) throw error;
      }
    }
  }

  /** @param {Account} account */
  #begin(account) {
    this.account = account;
    this.#keep();
    this.remember();
  }

  #keep() {
    const { token } = this.#client;
    const { guest, name } = /** @type {Account} */ (this.account);
    browserMemory.keep({ token, guest, refused: false, ...(!guest && { name }) });
    if (guest) return;
    for (const other of browserMemory.all()) {
      if (other.guest === false && other.token !== token) browserMemory.forget(other.token);
    }
  }
}
