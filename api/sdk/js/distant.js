/** @import { readOwned } from "./ops.js" */
/** @import { Entity } from "./roster.js" */
import { Components } from "./components.js";

/** Entities that the player gets at any distance: those that it owns, or those of its groups. */
export class Distants {
  /** @type {Map<number, Entity>} by id */
  entities = new Map();

  /**
   * @param {ReturnType<typeof readOwned>} change
   * @returns {boolean} whether the entity is, or was, one of them
   */
  apply({ id, lost, components, first }) {
    if (lost) return this.entities.delete(id);
    if (first) this.entities.set(id, { id, ...first, components: new Components() });
    const entity = this.entities.get(id);
    if (entity) entity.components = entity.components.with(components);
    return entity !== undefined;
  }

  /**
   * Takes over a lost connection's entities, so that each stays one object.
   * @param {Distants} old
   * @returns {number[]} the ids of those that came, changed or went meanwhile
   */
  succeed(old) {
    const ids = [...old.entities.keys()].filter((id) => !this.entities.has(id));
    for (const [id, fresh] of this.entities) {
      const entity = old.entities.get(id);
      if (!entity || entity.components.differences(fresh.components).length > 0) ids.push(id);
      if (entity) this.entities.set(id, Object.assign(entity, fresh));
    }
    return ids;
  }
}
