/** @import { Tracked } from "./roster.js" */
/** @import { Sample } from "./track.js" */
import { FOLLOW_MOVEMENT, sameFacing } from "./facing.js";

/** The public component of an entity that another carries. */
const CARRIED = "everacre.carried";
/** Bounds a chain of entities that carry each other. */
const MAX_CARRIERS = 8;

/**
 * Nothing, unless an entity is carried by one in view.
 * @param {Map<number, Tracked>} entities
 * @param {Tracked | undefined} entity
 */
export function carrierOf(entities, entity) {
  const carried = entity?.latest.get(CARRIED);
  const carrier = carried && entities.get(carried.by);
  return carrier && { carrier, offset: carried.offset };
}

/**
 * Moves an entity's sample to where its carrier is drawn, if it has one. Their own
 * tracks would part them, since the player is drawn ahead of all others.
 * @param {Map<number, Tracked>} entities
 * @param {Tracked | undefined} entity
 * @param {Sample} sample
 * @param {(entity: Tracked) => Sample} playAlone
 * @returns {Sample}
 */
export function aboard(entities, entity, sample, playAlone) {
  let link = carrierOf(entities, entity);
  if (!entity || !link) return sample;
  let root = entity;
  let [x, y, z] = [0, 0, 0];
  for (let n = 0; link && n < MAX_CARRIERS; n++) {
    root = link.carrier;
    x += link.offset?.x ?? 0;
    y += link.offset?.y ?? 0;
    z += link.offset?.z ?? 0;
    link = carrierOf(entities, root);
  }
  const { position, velocity, facing } = playAlone(root);
  return {
    position: { x: position.x + x, y: position.y + y, z: position.z + z },
    velocity,
    facing: sameFacing(entity.track.last.facing, FOLLOW_MOVEMENT) ? facing : sample.facing,
    animation: sample.animation,
  };
}
