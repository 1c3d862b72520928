/** @import { Terrain } from "./body.js" */
/** @import { EditedZone, Edits, readEdits, readPlayed, TilesetRefs } from "./edits.js" */
/** @import { GameMap } from "./gamemap.js" */
import { OUTSIDE, stops } from "./blocks.js";
import { applyChanges, COLLISION_LAYER, digestOf, editAt, joinChanges, keyOf, NO_EDITS } from "./edits.js";

/** @typedef {{map: string, instance: string}} Place */

/**
 * Edits that the client has heard of, and the changes to them that it has heard since.
 * @typedef {{x: number, y: number, digest: string, since: Edits}} Lack
 */

/** @typedef {EditedZone & {version: number, lack?: Lack}} LiveZone while it lacks, its edits only stand in */

/** @type {(place: Place) => string} the name under which edits are fetched */
export const nameOf = ({ map, instance }) => instance || map;

/** What the server has said of the edits around the player. */
export class Played {
  /** @type {Place} */
  place = { map: "", instance: "" };
  /** @type {{place: Place, zones: ReadonlyMap<string, EditedZone>, tilesets: TilesetRefs}} as of the last whole tick */
  whole = { place: this.place, zones: new Map(), tilesets: [] };
  /** @type {Map<string, {place: Place, zone: LiveZone}>} what is worth caching; the caller empties it */
  unsaved = new Map();

  /** @type {Map<string, LiveZone>} each is replaced, not changed */
  #zones = new Map();
  /** @type {TilesetRefs} */
  #tilesets = [];
  #changedInTick = false;

  get lacks() {
    return [...this.#zones.values()].flatMap(({ lack }) => lack ?? []);
  }

  /** @param {Place} place */
  moveTo(place) {
    if (nameOf(place) !== nameOf(this.place)) this.#zones = new Map();
    this.place = place;
    this.#changedInTick = true;
  }

  /** @param {ReturnType<typeof readEdits>} operation */
  change({ x, y, changes }) {
    const { edits = NO_EDITS, version = 0, lack } = this.#zones.get(keyOf({ x, y })) ?? {};
    if (lack) lack.since = joinChanges(lack.since, changes);
    this.#set({ x, y, edits: applyChanges(edits, changes), version: version + 1, lack });
    this.#changedInTick = true;
  }

  /** @param {ReturnType<typeof readPlayed>} listed all the zones in view that have edits */
  keepOnly(listed) {
    const before = this.#zones;
    this.#zones = new Map();
    for (const { x, y, version, digest } of listed) {
      const key = keyOf({ x, y });
      const held = before.get(key);
      const stands = held && (held.lack ? held.version === version : digestOf(held.edits) === digest);
      if (stands) this.#zones.set(key, { ...held, version });
      else this.#set({ x, y, version, edits: held?.edits ?? NO_EDITS, lack: { x, y, digest, since: NO_EDITS } });
    }
    this.#changedInTick = true;
  }

  /** @param {TilesetRefs} tilesets those that edits use, and the layout lacks */
  setTilesets(tilesets) {
    this.#tilesets = tilesets;
    this.#changedInTick = true;
  }

  endTick() {
    if (this.#changedInTick) this.#publish();
    this.#changedInTick = false;
  }

  /**
   * Does nothing if the zone has meanwhile gone, or lacks something else.
   * @param {Lack} lack
   * @param {Edits} edits as they were then, or at any time since
   */
  supply(lack, edits) {
    const zone = this.#zones.get(keyOf(lack));
    if (zone?.lack !== lack) return;
    this.#set({ ...zone, edits: applyChanges(edits, lack.since), lack: undefined });
    if (!this.#changedInTick) this.#publish();
  }

  /**
   * Shows what a lost connection held, until the present edits are found.
   * @param {Played} old
   */
  succeed(old) {
    if (nameOf(old.place) !== nameOf(this.place)) return;
    for (const [key, zone] of this.#zones) {
      const edits = old.#zones.get(key)?.edits;
      if (!zone.lack || !edits) continue;
      const lack = digestOf(edits) === zone.lack.digest ? undefined : zone.lack;
      this.#set({ ...zone, edits: applyChanges(edits, zone.lack.since), lack });
    }
    this.#publish();
  }

  /**
   * A map's walls with the edits as they come, so that a correction is replayed against those of its own tick.
   * @param {GameMap} map
   * @returns {Terrain}
   */
  over(map) {
    /** @type {(x: number, y: number) => number} */
    const block = (x, y) => {
      const base = map.baseBlock(x, y);
      const edit = base === OUTSIDE ? 0 : editAt(this.#zones, COLLISION_LAYER, x, y);
      return edit === 0 ? base : edit | 0;
    };
    return {
      get collision() {
        return map.collision;
      },
      block,
      solid: (x, y) => stops(block(x, y), map.collision),
    };
  }

  /** @param {LiveZone} zone */
  #set(zone) {
    this.#zones.set(keyOf(zone), zone);
    if (!zone.lack) this.unsaved.set(`${keyOf(zone)} ${nameOf(this.place)}`, { place: this.place, zone });
  }

  #publish() {
    this.whole = { place: this.place, zones: new Map(this.#zones), tilesets: this.#tilesets };
  }
}
