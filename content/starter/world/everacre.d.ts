// Written by Everacre from its Go API. Places are in tiles, and durations and times in milliseconds.
// After an upgrade, renew it with: everacre init --types

declare module "everacre/server" {
  /**
   * blocks makes an entity stop others, as a shut door or a crate does. Clients
   * that see the entity predict it.
   */
  export const blocks: Component<Block>;

  /** chat is the message of local chat, both ways. An NPC speaks by broadcasting it. */
  export const chat: Message<ChatLine>;

  /** component declares a component. Its name is how it is saved, so it must stay the same. */
  export function component<T = any>(name: string, visibility: "server" | "owner" | "everyone" | "members"): Component<T>;

  /** failed is sent to a player whose message was refused or made its hook fail. */
  export const failed: Message<Failure>;

  /**
   * game is a game's components, hooks and message handlers. The zero Game has
   * none. Fill it in before the server starts; mistakes in doing so panic.
   *
   * A shard's hooks run one at a time, in the order in which they were added. One
   * that returns an error or throws is undone and logged.
   */
  export const game: Game;

  /**
   * key declares a text in a component that no two entities may share. The field is
   * such as "name" or "crest.motto", or "" for the whole.
   */
  export function key<T = any>(component: Component<T>, field: string): Key;

  /** location is Entity.Place and Entity.Teleport, which throws on a failure. */
  export const location: Component<Place>;

  /**
   * look is an entity's own picture. Without it, an entity shows its map object's
   * tile, or else the look that is named like its kind.
   */
  export const look: Component<Appearance>;

  /** mainShard has the maps that no other shard names, new characters and the realm's own entity. */
  export const mainShard: string;

  /** maxEditsInHook bounds the cells that one hook sets, counting each layer's. */
  export const maxEditsInHook: number;

  /** message describes a message. Clients know it by its name. */
  export function message<T = any>(name: string): Message<T>;

  /** moved is sent to a player whom the server has had to move, or at its next login. */
  export const moved: Message<Relocation>;

  /** noWarps when true, keeps warps and map edges from moving a player. */
  export const noWarps: Component<boolean>;

  /**
   * onCreate adds a hook to a game for a new character, after its OnSpawn. The options
   * are the client's, or the zero T: they fit T, but are otherwise not to be trusted.
   * If the hook fails there is no character, and a Refusal's text reaches the client.
   */
  export function onCreate<T = any>(hook: (tx: Tx, entity: Entity, value: T) => void): void;

  /** playerKind is the kind of every character. */
  export const playerKind: string;

  /** post describes a post. Its name, of up to 48 bytes, is how it is saved. */
  export function post<T = any>(name: string): Post<T>;

  /**
   * ranking declares a ranking by a number in a component, highest first. The field is
   * such as "kills" or "duels.won", or "" for the whole.
   */
  export function ranking<T = any>(component: Component<T>, field: string): Ranking;

  /**
   * refusal makes an error to throw that is the player's fault. Like any other it undoes
   * the hook, but it is not logged, and the player is told its text.
   */
  export function refusal(text: string): Error;

  /** reverseRanking declares a ranking with the lowest first, as for a race. */
  export function reverseRanking<T = any>(component: Component<T>, field: string): Ranking;

  /**
   * say is a handler for Chat that passes a player's line on to all who see it:
   *
   * It refuses what CheckChat does.
   */
  export function say(tx: Tx, from: Entity, line?: Partial<ChatLine>): void;

  /**
   * stoppedBy names the collision classes that stop an entity. Without it, all
   * do but those that world.yaml calls walkable.
   */
  export const stoppedBy: Component<Array<string>>;

  /** table returns a table that world.yaml lists, by its file's name without folder or extension. */
  export function table<T = any>(name: string): Table<T>;

  /** timer describes a timer. Its name, of up to 48 bytes, is how it is saved. */
  export function timer<T = any>(name: string): Timer<T>;

  /** velocity is Entity.Velocity and Entity.Steer. */
  export const velocity: Component<Point>;

  /**
   * wander returns the behaviour of an NPC that strolls at a speed, with pauses,
   * within a radius in tiles of its map object, or else of wherever it is.
   */
  export function wander(radius: number, speed: number): Behavior;

  /** Block is the box, centred on an entity, with which it stops other bodies. */
  export interface Block {
    /** Width and Height are in tiles, up to 32. 0 is 1. */
    width: number;
    height: number;
    /** Class is a collision class. "" is "wall", as is one that the map lacks. */
    class: string;
  }

  /** ChatLine is something said. The server fills in Name. */
  export interface ChatLine {
    name?: string;
    text: string;
  }

  /**
   * Component is a kind of data that entities can have, of Go type T. It is stored
   * and sent as JSON, so only T's exported fields count.
   */
  export interface Component<T = any> {
    /**
     * get returns a copy of an entity's component, or the zero T and false. It
     * throws if what was saved does not fit T, rather than let it be overwritten.
     */
    get(e: Entity): T | undefined;
    /** name returns the component's stable name. */
    name(): string;
    /** remove takes the component from an entity. */
    remove(e: Entity): void;
    /**
     * set gives an entity the component, or changes it. It throws if the component
     * is not declared, is over 64 KiB as JSON, or holds a Key that is taken.
     */
    set(e: Entity, value?: T): void;
  }

  /** Failure says why a player's message had no effect. */
  export interface Failure {
    /** its name */
    message: string;
    text: string;
  }

  /**
   * Game is a game's components, hooks and message handlers. The zero Game has
   * none. Fill it in before the server starts; mistakes in doing so panic.
   *
   * A shard's hooks run one at a time, in the order in which they were added. One
   * that returns an error or throws is undone and logged.
   */
  export interface Game {
    /**
     * declare makes components known to the game. A saved component that is not
     * declared is kept as the server's.
     */
    declare(...components: Array<Component>): void;
    /**
     * define gives a kind of entity its behaviour. An entity that a map object
     * spawns has the object's type as its kind. For PlayerKind, OnSpawn runs when a
     * character is created.
     */
    define(kind: string, b?: Partial<Behavior>): void;
    /**
     * index makes keys and rankings known to the game. Nothing of them is saved, so one
     * may be added to a world at any time.
     */
    index(...indexes: Array<Key | Ranking>): void;
    /**
     * onAdmit adds a hook for a character that is about to join, and is still offline.
     * If the hook fails it stays out, and a Refusal's text reaches the client.
     */
    onAdmit(hook: (tx: Tx, entity: Entity) => void): void;
    /**
     * onDelete adds a hook for a character that is about to be removed, by anyone. It
     * still has all that it owns. If the hook fails, it is undone and the character
     * goes all the same.
     */
    onDelete(hook: (tx: Tx, entity: Entity) => void): void;
    /**
     * onEnterArea adds a hook for a player whose centre has come inside a map
     * object's shape, by walking, teleport or joining.
     */
    onEnterArea(hook: (tx: Tx, entity: Entity, mapObject: MapObject) => void): void;
    /**
     * onInstance adds a hook for each instance that Tx.Instance makes, to fill it. It runs in
     * the instance's shard, after its objects have spawned. If it fails, there is no instance.
     */
    onInstance(hook: (tx: Tx, value: string) => void): void;
    /**
     * onJoin adds a hook for a player who has come into the world. Its failure keeps
     * nobody out; OnAdmit does that.
     */
    onJoin(hook: (tx: Tx, entity: Entity) => void): void;
    /** onLeave adds a hook for a player who is about to go offline. A crash skips it. */
    onLeave(hook: (tx: Tx, entity: Entity) => void): void;
    /**
     * onLeaveArea adds a hook for a player who is no longer inside a map object's
     * shape, or is going offline inside it.
     */
    onLeaveArea(hook: (tx: Tx, entity: Entity, mapObject: MapObject) => void): void;
    /**
     * onMapLoad adds a hook for each map after OnStart, and for each map that is
     * published or changed later. It runs in the map's shard, and its objects have spawned by then.
     */
    onMapLoad(hook: (tx: Tx, value: string) => void): void;
    /**
     * onStart adds a hook for each start of the realm. It runs in the main shard once the
     * maps are loaded, before any player joins or timer fires.
     */
    onStart(hook: (tx: Tx) => void): void;
    /** onTick adds a hook for every tick of every shard, 20 times a second. */
    onTick(hook: (tx: Tx) => void): void;
  }

  /**
   * Key is a text in a component that no two entities may share, such as a guild's
   * name. Keys are compared as characters' names are. An empty one is no key.
   */
  export interface Key {
    /**
     * find returns the entity that has a key, or undefined. If several were saved with it
     * before the Key was declared, it returns the oldest.
     */
    find(tx: Tx, key: string): Entity | undefined;
  }

  /** Place is a position on a map. With no Map, it is nowhere, like an item in a bag. */
  export interface Place {
    map: string;
    x: number;
    y: number;
    z?: number;
  }

  /** Appearance chooses an entity's picture. What it leaves out stays as it would be. */
  export interface Appearance {
    /** Name is one of world.yaml's looks, or a tile's class or a tileset there or on the map. */
    name?: string;
    /** Tile is how many tiles further on the picture lies in its sheet, as for a crop's stages. */
    tile?: number;
    /** Animation is one of the look's, to play in place of "idle" and "walk". */
    animation?: string;
  }

  /**
   * Message is a kind of message, of Go type T, that a game and its clients send
   * each other as JSON. Messages arrive once and in order while a session lasts.
   */
  export interface Message<T = any> {
    /**
     * broadcast sends the message to all who see an entity, as an event about it. If
     * the entity is hidden when the hook ends, so is the event.
     */
    broadcast(about: Entity, message?: T): void;
    /**
     * handle makes a hook of a game take this message from players. What they send
     * fits T, but is otherwise not to be trusted.
     */
    handle(hook: (tx: Tx, entity: Entity, value: T) => void): void;
    /** name returns the message's name. */
    name(): string;
    /**
     * send sends the message to a player, unless that is offline or undefined. It throws if
     * the message is over 64 KiB as JSON.
     */
    send(to: Entity | undefined, message?: T): void;
    /**
     * sendToGroup sends the message to those of a group's members who are online when
     * the hook ends, in every shard. It is encoded once, however many they are.
     */
    sendToGroup(tx: Tx, group: string, message?: T): void;
  }

  /** Relocation says why the server moved a player. */
  export interface Relocation {
    /** "withdrawn": its map is no longer published */
    reason: string;
    /** the map that it was on */
    from: string;
  }

  /**
   * Tx is a hook's handle on the world. It and the entities that it gives must be
   * used only in hooks; keep an entity's ID for later.
   */
  export interface Tx {
    /**
     * afterSave runs a hook once the changes made so far are on disk, and asks for
     * them to be written at once. It throws if 100,000 are waiting already.
     */
    afterSave(hook: (tx: Tx) => void): void;
    /**
     * all returns every entity of the shard, oldest first. In a large one, it is
     * too slow for each tick.
     */
    all(): Array<Entity>;
    /** character returns the character with a name, online or not, or undefined. */
    character(name: string): Entity | undefined;
    /** characters returns an account's characters, oldest first. */
    characters(account: string): Array<Entity>;
    /**
     * checkChat returns what a speaker typed as a clean line with its name, for any
     * channel. It refuses over 500 characters, and from a player over a line a second
     * after the first five, in all channels together.
     */
    checkChat(from: Entity, text: string): ChatLine;
    /**
     * clearEdits returns a rectangle to the builders' map, and counts the cells that had an
     * edit. The rectangle may reach outside the map.
     */
    clearEdits(mapName: string, cells?: Partial<Rect>): number;
    /**
     * closeInstance ends an instance now, and sends back what came into it. A saved one
     * keeps all that is in it, but for its players, who go to its exit.
     */
    closeInstance(name: string): void;
    /**
     * createCharacter makes an offline character for an account, at the world's
     * start. Without a name, it is called "Guest" and a number. A name is held to
     * the same rules as one that a player chooses.
     */
    createCharacter(account: string, name: string): Entity;
    /** createCharacterWith is CreateCharacter with options for the game's OnCreate hooks. */
    createCharacterWith(account: string, name: string, options?: any): Entity;
    /**
     * deleteInstance ends an instance for good, with all its maps and their edits. From a
     * saved one, characters go to its exit, online or not. What a character owns there
     * goes to its bag, and all else is removed. For any other, it is CloseInstance.
     */
    deleteInstance(name: string): void;
    /**
     * entity returns the entity with an id, or undefined. It finds offline characters too, and
     * fails for a character in another shard, as Character and Characters do.
     */
    entity(id: number): Entity | undefined;
    /** fillCollision is SetCollision for a rectangle. */
    fillCollision(mapName: string, cells: Partial<Rect>, a3: string): void;
    /** fillSolid is SetSolid for a rectangle. */
    fillSolid(mapName: string, cells: Partial<Rect>, solid: boolean): void;
    /** fillTiles is SetTile for a rectangle. */
    fillTiles(mapName: string, cells: Partial<Rect>, layer: string, tile?: Partial<Tile>): void;
    /**
     * findInstance returns the name of the instance with a map and a key, if there is
     * one. It does not open it, and fails for another shard's map.
     */
    findInstance(mapName: string, key: string): string | undefined;
    /**
     * instance opens the instance with a map and a key, which it makes if there is none,
     * and returns the name to Teleport to. It stays open for a minute at least, unless a
     * player comes and goes.
     *
     * One that exists gains any Maps that it lacks, and takes an Exit or Linger that is
     * given. It keeps its size.
     *
     * One with a key lives in its map's shard. In another, the name is good only in this
     * tick, for Teleport, Spawn, Start, CloseInstance and DeleteInstance, and the instance
     * opens when something arrives in it.
     *
     * It returns ErrNoMap for a map that is not published, and throws past a limit.
     */
    instance(spec?: Partial<Instance>): string;
    /** instanceAt describes the instance that a name, such as a Place's Map, is part of. */
    instanceAt(name: string): InstanceInfo | undefined;
    /**
     * instances returns the names of the instances that Instance made of a map, or for
     * "" of any map, open or closed, oldest first.
     */
    instances(mapName: string): Array<string>;
    /**
     * listen makes an unseen, transient entity at a place, with a behaviour of its
     * own that never sleeps. Remove it to stop listening.
     */
    listen(at: Place, b?: Partial<Behavior>): Entity;
    /**
     * locate finds a character in any shard. Unless its Shard is this one and it is not
     * Crossing, only a post can reach it.
     */
    locate(id: number): Presence | undefined;
    /** locateAccount is Locate for each of an account's characters, by rising id. */
    locateAccount(account: string): Array<Presence>;
    /** locateName is Locate for the character with a name. */
    locateName(name: string): Presence | undefined;
    /** map describes a published map or an open instance. */
    map(name: string): MapInfo | undefined;
    /** maps returns the names of the published maps, in order. */
    maps(): Array<string>;
    /** members returns a group's characters, online or not, oldest first. */
    members(group: string): Array<Entity>;
    /**
     * near returns the entities within a radius in tiles of a place, nearest first.
     * A crowd does not narrow it.
     */
    near(at: Place, radius: number): Array<Entity>;
    /**
     * now returns the time of this tick. It goes on across restarts and never goes
     * backward, so it suits deadlines that are kept in components.
     */
    now(): number;
    /**
     * objects returns a map's objects, the server's own among them. They must not
     * be changed.
     */
    objects(mapName: string): Array<MapObject>;
    /**
     * ofKind returns the entities of a kind, wherever they are, oldest first. The first
     * call for a kind reads every entity once.
     */
    ofKind(kind: string): Array<Entity>;
    /**
     * onMap returns the entities on a map or in an instance, oldest first. Like Near,
     * it leaves out offline characters and listeners.
     */
    onMap(name: string): Array<Entity>;
    /** online returns the characters that are online in all shards, by rising id. */
    online(): Array<Presence>;
    /**
     * openInstance makes a private copy of a map, with its own spawns, and returns
     * the name to Teleport to. It closes when its last player leaves, or if none
     * comes for a minute.
     *
     * Nothing in an instance is saved. What was made there ends with it; what came
     * from outside is saved at the place that it came from, and goes back there,
     * unless it came from a bag and has lost its owner.
     */
    openInstance(mapName: string): string;
    /** ownedBy returns the entities that a character owns, oldest first. */
    ownedBy(character: Entity): Array<Entity>;
    /** players returns the characters that are online in this shard. */
    players(): Array<Entity>;
    /** rand returns the world's source of random numbers. It is not for secrets. */
    rand(): Rand;
    /**
     * ray follows a straight line, and reports the first thing on it that blocks with
     * one of some collision classes: "wall" if none is named. A map's edge blocks too.
     * It throws for a class that the map lacks.
     */
    ray(from: Place, to: Point, ...classes: Array<string>): Hit | undefined;
    /**
     * realm returns the realm's own entity, for components and timers that belong to
     * no other. It is nowhere, and is made at the first call. Outside the main shard it
     * fails: use a post's SendToRealm.
     */
    realm(): Entity;
    /**
     * searchNames returns the ids of the characters whose names hold some text, online
     * or not, oldest first. It compares as Character does, and reads every name.
     */
    searchNames(text: string): Array<number>;
    /** setCollision is SetSolid for one of the map's collision classes, such as "water". */
    setCollision(at: Place, a2: string): void;
    /**
     * setSolid makes a cell a wall or free, whatever its tiles say, until a tile that blocks
     * is put there. Setting what the tiles say removes the edit.
     */
    setSolid(at: Place, solid: boolean): void;
    /**
     * setTile changes the tile at a place, for all players and for good. The cell then
     * blocks as it would in the builder's file. Setting the builder's tile removes the edit.
     */
    setTile(at: Place, layer: string, tile?: Partial<Tile>): void;
    /** shard returns the name of the shard in which the hook runs. */
    shard(): string;
    /** shardOf returns the name of the shard that has a map, and its instances with a key. */
    shardOf(mapName: string): string;
    /**
     * solid reports whether a place is outside its map, or in something that stops an
     * ordinary body.
     */
    solid(at: Place): boolean;
    /**
     * spawn makes an entity, and runs its kind's OnSpawn. If that fails, all that it
     * did is undone, even if the caller goes on.
     */
    spawn(s?: Partial<Spawn>): Entity;
    /**
     * start returns where players arrive on a map. For "", it is where new
     * characters begin.
     */
    start(mapName: string): Place | undefined;
    /** tile returns the tile at a place as played. Outside the map there is none. */
    tile(at: Place, layer: string): Tile;
    /**
     * tileProps returns the properties that a map's tileset gives a tile, the server's own
     * among them. They must not be changed.
     */
    tileProps(mapName: string, tile?: Partial<Tile>): Record<string, any>;
    /** withComponent is OfKind for the entities that have a component. */
    withComponent(c: Component): Array<Entity>;
  }

  /**
   * Entity is a character, an NPC, an item or anything else that lives in a world.
   * Its methods may be called only in a hook.
   */
  export interface Entity {
    /** account returns the id of a character's account, and "" for other entities. */
    account(): string;
    /** cargo returns the entities that this one carries itself, oldest first. */
    cargo(): Array<Entity>;
    /** carrier returns the entity that carries this one, or undefined. */
    carrier(): Entity | undefined;
    /**
     * carry puts another entity at an offset from this one, and takes it along from then
     * on: over walls, through warps and teleports, and across restarts. The other cannot
     * move or be pushed meanwhile. The one that steers is the carrier, so a boat carries
     * its passengers, and a player its mount.
     *
     * It fails if this entity is not in the world, or if the other carries it.
     */
    carry(other: Entity, offset: Point): void;
    /** components returns all of the entity's components as JSON, declared or not. */
    components(): Record<string, any>;
    /**
     * distance returns the tiles to another entity. It is infinite unless both are
     * in the world, on the same map.
     */
    distance(other: Entity): number;
    /**
     * drop sets down an entity that this one carries, where it is. A character in a wall
     * goes to the nearest free tile. To set one down elsewhere, Teleport it.
     */
    drop(other: Entity): void;
    /** groups returns the groups that a character is a member of, in order. */
    groups(): Array<string>;
    /** hidden reports whether the entity is kept from any who are near it. */
    hidden(): boolean;
    /** home returns the middle of the map object that spawned the entity, if one did. */
    home(): Place | undefined;
    /** id returns the entity's id. */
    readonly id: number;
    /** inGroup reports whether a character is a member of a group. */
    inGroup(group: string): boolean;
    /**
     * inSight reports whether a Ray goes from the entity to another on its map. Their
     * own Blocks do not count.
     */
    inSight(other: Entity, ...classes: Array<string>): boolean;
    /**
     * joinGroup makes a character a member of a group, such as a party, a guild or a
     * channel of chat, until LeaveGroup. A group is any name of up to 128 bytes, and
     * a character can be in 64.
     */
    joinGroup(group: string): void;
    /**
     * kick ends a player's session, and tells it why. Its client does not come back
     * by itself.
     */
    kick(reason: string): void;
    /** kind returns what sort of entity it is. A character's is PlayerKind. */
    readonly kind: string;
    /** leaveGroup ends a character's membership of a group, if it has one. */
    leaveGroup(group: string): void;
    /** name returns the name that it was made with. */
    readonly name: string;
    /** object returns the map object that spawned the entity, if there is one. */
    object(): MapObject | undefined;
    /**
     * online reports whether it is a character that is being played. An offline
     * character can be read and changed, but nobody sees it.
     */
    online(): boolean;
    /**
     * owner returns the character that is sent the entity's Owner components, or
     * undefined. A character owns itself. It fails for one in another shard.
     */
    owner(): Entity | undefined;
    /** ownerID returns the id of its Owner, in any shard, or 0. */
    ownerID(): number;
    /**
     * place returns where the entity is. A player's is its confirmed position, which
     * never rewinds, and trails what the player sees by a second at most.
     */
    place(): Place;
    /** pose returns the entity's facing and animation. */
    pose(): Pose;
    /** position returns where on its map the entity is. */
    position(): Point;
    /**
     * push moves the entity at a velocity in tiles a second, for up to 5 s, as a knock-back
     * does. Walls stop it, but its Speed does not, nor does its player. It ends a walk and
     * replaces an earlier push, and a teleport ends it. It does nothing to an entity that
     * is carried, or is not in the world.
     */
    push(velocity: Point, duration: number): void;
    /** pushed reports whether a push has yet to end. */
    pushed(): boolean;
    /**
     * remove takes the entity out of the world for good. A map object does not spawn
     * it again. Removing a character ends its session, and removes the entities that
     * it owns that are nowhere.
     */
    remove(): void;
    /** removed reports whether the entity has been removed. */
    removed(): boolean;
    /**
     * seenBy returns where a player was seeing this entity when it last sent
     * anything, up to a second ago. Judge a shot by it in a message's handler.
     */
    seenBy(player: Entity): Point;
    /**
     * setComponent sets a component from JSON, or removes it if that is undefined. A
     * declared one must fit its type.
     */
    setComponent(name: string, value?: any): void;
    /**
     * setHeightRange sets the heights between which the entity moves. At first both
     * are 0, which keeps it on the ground.
     */
    setHeightRange(lowest: number, highest: number): void;
    /** setOwner gives the entity to a character, or to nobody if that is undefined. */
    setOwner(character: Entity | undefined): void;
    /**
     * setPose sets the entity's facing and animation. A player's lasts until its
     * client changes it.
     */
    setPose(pose?: Partial<Pose>): void;
    /** setSize sets the side of the entity's box: 0.6 tile at first, and up to 32. */
    setSize(tiles: number): void;
    /**
     * setSpeed sets the most tiles that the entity moves in a second: 10 at first,
     * and up to 2,559. The server holds a player to it.
     */
    setSpeed(tilesPerSecond: number): void;
    /**
     * setViewDistance sets how many tiles a player sees: 32 at first, and from 4 to
     * 128. It is not saved.
     */
    setViewDistance(tiles: number): void;
    /**
     * shareWith has the members of some groups get the entity at any distance: its
     * kind, its name, and its Members and Everyone components, even if it is hidden.
     * It replaces the groups of any earlier call.
     */
    shareWith(groups: Array<string>): void;
    /** sharedWith returns the groups that the entity is shared with, in order. */
    sharedWith(): Array<string>;
    /**
     * showOnlyTo hides the entity and its broadcasts from all but some characters, or
     * from all if there are none. A player always sees itself, and hooks see everything.
     * Like ShowOnlyToGroup and ShowToAll, it replaces any earlier choice.
     */
    showOnlyTo(characters: Array<Entity>): void;
    /**
     * showOnlyToGroup hides the entity and its broadcasts from all but a group's
     * members, whoever they are at the time.
     */
    showOnlyToGroup(group: string): void;
    /** showToAll shows the entity to all who are near it. */
    showToAll(): void;
    /** shownTo reports whether a character would see the entity if it were near. */
    shownTo(character: Entity): boolean;
    /** speed returns the most tiles that the entity moves in a second. */
    speed(): number;
    /**
     * steer sets the entity's velocity, in tiles a second and at most its Speed. It
     * slides along walls, and stops when one blocks it. It throws for a character,
     * which only its player steers.
     */
    steer(velocity: Point): void;
    /**
     * teleport puts the entity at a place, at rest. A character whose body would be
     * in a wall goes to the nearest free tile. Other entities can be put nowhere,
     * with the zero Place.
     *
     * To another shard's map, it goes with its bag and its cargo once the hook has ended.
     */
    teleport(to: Place): void;
    /** velocity returns how the entity is moving, in tiles a second. */
    velocity(): Point;
    /**
     * walkTo sets the entity walking round the walls to a position, at its Speed. If
     * it is too wide to stand there, it walks to where it covers that position. If
     * there is no way, it stops and WalkTo returns false. It throws for a character.
     *
     * When very many set out at once, some begin a few ticks later. If one of those Blocks,
     * WalkTo returns true, and it finds out only then whether there is a way.
     */
    walkTo(to: Point): boolean;
    /**
     * walkToward is WalkTo for a position that may be in a wall, or have no way to it.
     * The entity gets as near as it can.
     */
    walkToward(to: Point): void;
    /** walking reports whether the entity is still on the way that WalkTo or WalkToward found. */
    walking(): boolean;
  }

  /**
   * Post is a kind of durable message from one entity to another, of Go type T. Its
   * handler runs exactly once, in a later tick, whether or not either is online.
   *
   * A sender's posts arrive in order. One whose handler fails or is missing waits,
   * and holds back only the later ones of its name to its recipient. Only while either
   * end changes shards may a post pass another. An entity that is not saved, and has left
   * the shard that made it, gets only the posts that are sent in its new one.
   */
  export interface Post<T = any> {
    /**
     * handle makes a hook of a game take this post. If the hook fails, it is tried
     * again later. A Refusal undoes it too, but returns the post.
     */
    handle(hook: (tx: Tx, entity: Entity, value: number, other: T) => void): void;
    /**
     * handleReturn makes a hook of a game take back a post that was refused, or whose
     * recipient does not exist. Without one, or if the sender is gone too, such a post ends.
     */
    handleReturn(hook: (tx: Tx, entity: Entity, value: T, other: string) => void): void;
    /** name returns the post's name. */
    name(): string;
    /**
     * send posts a value to the entity with an id. It throws if the game has no handler
     * for it, the value is over 60 KiB as JSON, or 1,000,000 posts are waiting already.
     */
    send(from: Entity | undefined, to: number, value?: T): void;
    /** sendToName is Send to the character with a name. */
    sendToName(from: Entity, name: string, value?: T): void;
    /** sendToRealm is Send to the entity that Tx.Realm gives in the main shard. */
    sendToRealm(from: Entity, value?: T): void;
  }

  /**
   * Ranking orders the entities that have a number in a component, highest first, and
   * the older of two equals first.
   */
  export interface Ranking {
    /** count returns how many entities are ranked. */
    count(tx: Tx): number;
    /** page returns up to so many lines from a rank on. One below 1 counts as 1. */
    page(tx: Tx, from: number, count: number): Array<Ranked>;
    /** rank returns an entity's rank, from 1, or 0 if it is not ranked. */
    rank(e: Entity): number;
    /** top returns the first so many lines. */
    top(tx: Tx, count: number): Array<Ranked>;
  }

  /**
   * table is a world.Table that needs no Tx, since a script is loaded afresh with
   * each change of a table.
   */
  export interface Table<T = any> {
    /** get returns a copy of the row with a key, which is text or a number. */
    get(key: string | number): T | undefined;
    /** keys returns the rows' keys, in the order of the file. */
    keys(): Array<string>;
    /** name returns the table's name. */
    name(): string;
    /** rows returns copies of all rows, in the order of the file. */
    rows(): Array<T>;
    /** share lets anyone download all but the columns that start with _, and returns the table. */
    share(): Table<T>;
  }

  /**
   * Timer is a kind of timer that entities can have, one each, with a value of Go
   * type T. It is saved with its entity, and fires exactly once, whether that is
   * awake, asleep or offline. It ends with its entity.
   */
  export interface Timer<T = any> {
    /** cancel stops the entity's timer, if it has one. */
    cancel(e: Entity): void;
    /**
     * handle makes a hook of a game run when the timer fires. If the hook fails, it is
     * tried again later. A Refusal undoes it too, but counts as the firing.
     */
    handle(hook: (tx: Tx, entity: Entity, value: T) => void): void;
    /** left returns the time until the entity's timer is due, and whether it has one. */
    left(e: Entity): number | undefined;
    /** name returns the timer's name. */
    name(): string;
    /**
     * repeat is Start for a timer that goes on to fire once in each period. Periods
     * that were missed fire as one, and the next is on time.
     *
     * If it repeats with that period already, only its value changes. So a hook may
     * call Repeat at each start or join.
     */
    repeat(e: Entity, after: number, period: number, value?: T): void;
    /**
     * start has the timer fire once, after a time and never in this tick. It replaces
     * the one that the entity has. It throws if the game has no handler for it, or the
     * value is over 60 KiB as JSON.
     */
    start(e: Entity, after: number, value?: T): void;
  }

  /** Point is a position in tiles, or a velocity in tiles a second. */
  export interface Point {
    x: number;
    y: number;
    z?: number;
  }

  /**
   * Behavior is what the entities of one kind do. Every field is optional.
   *
   * An entity sleeps while no player is near enough to see it: it neither thinks
   * nor looks, and costs nothing.
   */
  export interface Behavior {
    /** OnSpawn runs once in an entity's life, when it is made. */
    onSpawn?: (tx: Tx, entity: Entity) => void;
    /** Think runs once in each ThinkEvery, or at every tick when that is 0. */
    think?: (tx: Tx, entity: Entity) => void;
    thinkEvery: number;
    /**
     * OnSee runs when another entity comes within Sight tiles, walls or not,
     * and OnLose when that entity has gone a little further, gone offline or
     * been removed. An entity that falls asleep loses sight of all.
     */
    sight: number;
    onSee?: (tx: Tx, entity: Entity, other: Entity) => void;
    onLose?: (tx: Tx, entity: Entity, other: Entity) => void;
    /**
     * Sees names the kinds that OnSee and OnLose are for, such as PlayerKind.
     * Others then cost it nothing. With none, it sees all.
     */
    sees: Array<string>;
  }

  /** Entity is an object that a builder placed on a map. */
  export interface MapObject {
    /** unique in its map, and the same on every reading */
    id: string;
    layer: number;
    type: string;
    name: string;
    /**
     * X and Y are the top-left corner in tiles, for tile objects too. Rotation
     * is in degrees, clockwise about that corner.
     */
    x: number;
    y: number;
    width: number;
    height: number;
    rotation: number;
    /**
     * Shape is "" for a rectangle, or "point", "ellipse", "capsule", "polygon",
     * "polyline" or "text".
     */
    shape: string;
    /** from X and Y */
    points: Array<MapPoint>;
    tile: ObjectTile;
    hidden: boolean;
    /** Order ranks an entity in a layer that is drawn in the builder's order. */
    order: number;
    /**
     * Look holds what else an editor says about drawing, such as a text
     * object's words and font. Props holds the builder's own properties. Values
     * are undefined, bool, float64, string, []any or map[string]any.
     */
    look: Record<string, any>;
    props: Record<string, any>;
  }

  /** Rect is a rectangle of whole tiles or pixels. */
  export interface Rect {
    x: number;
    y: number;
    width: number;
    height: number;
  }

  /**
   * Tile names a tile by Tileset and Index, or else by Class, which Tileset may narrow.
   * The zero Tile is an empty cell. One that is read has all three.
   */
  export interface Tile {
    tileset: string;
    index: number;
    class: string;
    flip: number;
  }

  /** Instance describes a private copy of one or more maps, for Tx.Instance. */
  export interface Instance {
    /**
     * Map and Key name it. The key is any text of up to 256 bytes, and no client is
     * sent it. Without one, each call makes another instance.
     */
    map: string;
    key: string;
    /** Maps are its other maps. Warps and edges between its maps stay inside it. */
    maps: Array<string>;
    /** Saved keeps it, with its edits and entities, until DeleteInstance. It needs a key. */
    saved: boolean;
    /**
     * Exit is where characters go from a saved instance that is closed or deleted
     * under them. Without it, they go to where new characters begin.
     */
    exit: Place;
    /** Linger is how long it stays open after its last player has gone. */
    linger: number;
    /**
     * Width and Height, in tiles, make its copy of Map an empty one of that size,
     * with the map's layers and tilesets, for the game to fill.
     */
    width: number;
    height: number;
  }

  /** InstanceInfo is the state of an instance. */
  export interface InstanceInfo {
    /** of its copy of Map */
    name: string;
    map: string;
    key: string;
    /** Names holds the name of each of its copies, by the map's. */
    names: Record<string, string>;
    saved: boolean;
    /** its copy of Map has a size of its own */
    generated: boolean;
    open: boolean;
    players: number;
  }

  /** Presence says where a character is. For one in another shard, it is a moment late. */
  export interface Presence {
    id: number;
    name: string;
    account: string;
    place: Place;
    online: boolean;
    shard: string;
    /** Crossing says that it is on its way to that shard, and so in none. */
    crossing: boolean;
  }

  /** MapInfo describes a map or an instance. */
  export interface MapInfo {
    bounds: Rect;
    /** those of tiles, from the bottom up */
    layers: Array<string>;
    tilesets: Array<string>;
    /** they must not be changed */
    props: Record<string, any>;
  }

  export interface Rand {
    expFloat64(): number;
    float32(): number;
    float64(): number;
    int(): number;
    int32(): number;
    int32N(a1: number): number;
    int64(): number;
    int64N(a1: number): number;
    intN(a1: number): number;
    normFloat64(): number;
    perm(a1: number): Array<number>;
    shuffle(a1: number, a2: (value: number, other: number) => void): void;
    uint(): number;
    uint32(): number;
    uint32N(a1: number): number;
    uint64(): number;
    uint64N(a1: number): number;
    uintN(a1: number): number;
  }

  /** Hit is where a ray ends. */
  export interface Hit {
    at: Point;
    /** the one that blocks there, if one does */
    entity?: Entity;
  }

  /**
   * Spawn describes an entity to make. Its Kind and Name never change, and all who
   * see it get them.
   */
  export interface Spawn {
    kind: string;
    name: string;
    at: Place;
    /** Transient entities are never saved. */
    transient: boolean;
  }

  /**
   * Pose is how an entity looks while it moves. Animation means what the game
   * says it does.
   */
  export interface Pose {
    facing: Array<number>;
    animation: number;
  }

  /** Ranked is a line of a Ranking. */
  export interface Ranked {
    /** from 1 */
    rank: number;
    id: number;
    name: string;
    score: number;
  }

  /** Point is a place in tiles. Y grows downward. */
  export interface MapPoint {
    x: number;
    y: number;
  }

  /** Tile is one picture of a tileset. The zero Tile is an empty cell. */
  export interface ObjectTile {
    tileset: number;
    flip: number;
    index: number;
  }
}

declare module "everacre/test" {
  import type { Place, Point, Tx } from "everacre/server";

  /** equal fails the test unless two values hold the same data. */
  export function equal(got: unknown, want: unknown): void;

  /** ok fails the test unless a value is one that an if takes as true. */
  export function ok(value: unknown): void;

  /** test declares a test. It gets a new realm with the folder's maps, script and tables. */
  export function test(name: string, run: (realm: Realm) => void): void;

  /**
   * throws fails the test unless a function throws an error that holds some text, as
   * a player's send does when the game refuses it.
   */
  export function throws(run: () => void, text: string): void;

  /** Realm is a game's world, with a database of its own in a temporary folder. */
  export interface Realm {
    /** at returns the Shard that has an entity, or main if none has. */
    at(entity: number): Shard;
    /**
     * crash is Restart for a server that is killed just after a save. No hook runs for
     * the players who were online.
     */
    crash(down: number): void;
    /**
     * create makes a character, with options for the game's OnCreate hooks. Its account
     * is "account of " and its name.
     */
    create(name: string, options?: any): void;
    /** do runs a hook in the main shard, to set a scene or look at the world, and then a tick. */
    do(hook: (tx: Tx) => void): void;
    /**
     * join brings a character online, and makes it first if there is none of that name.
     * One who is online already is taken over. If the game keeps it out, Kicked says why.
     */
    join(name: string): Player;
    /** now returns the game's time, as Tx.Now does. */
    now(): number;
    /** on returns the Shard that has a map or an instance. */
    on(mapName: string): Shard;
    /**
     * restart stops the server cleanly, and after some time starts it from what it saved
     * and from the folder as it is. Players have left, and must Join again.
     */
    restart(down: number): void;
    /**
     * skip jumps over some time. It plays the ticks at which timers and posts are due, so
     * each fires on time, and few others: Think and OnTick hardly run. Players stop.
     */
    skip(d: number): void;
    /** wait plays every tick of some time. For hours, use Skip. */
    wait(d: number): void;
  }

  /** Shard runs hooks where an entity or a map is at that moment. */
  export interface Shard {
    /** do is as for a Realm. */
    do(hook: (tx: Tx) => void): void;
  }

  /** Player is one session of a character. It knows only what a client would. */
  export interface Player {
    /** entities returns the other entities in view, oldest first. */
    entities(): Array<Seen>;
    /** events takes the events since the last call, oldest first. */
    events(): Array<Event>;
    /** find returns the oldest entity in view with a name or of a kind, or undefined. */
    find(nameOrKind: string): Seen | undefined;
    /** id returns the character's id. */
    id(): number;
    /** kicked returns the reason that the game gave for ending or refusing the session. */
    kicked(): string;
    /** leave ends the session. What it was sent can still be read. */
    leave(): void;
    /** me returns the player's own entity. */
    me(): Seen;
    /** online reports whether the session still lasts. */
    online(): boolean;
    /** owned returns the entities that the player owns, oldest first. */
    owned(): Array<Seen>;
    /**
     * received takes the messages of a name that the player has been sent, oldest first.
     * With "", it takes all.
     */
    received(name: string): Array<Received>;
    /**
     * send sends a message with a value as its JSON, and plays the tick that handles it.
     * It returns the text of a world.Failed that answers it, as a world.Refusal.
     */
    send(name: string, value?: any): void;
    /** shared returns the other entities that are shared with its groups, oldest first. */
    shared(): Array<Seen>;
    /** steer sets the player's velocity, in tiles a second, for the time that passes next. */
    steer(velocity: Point): void;
    /**
     * walkTo walks round the walls at full speed, and plays the ticks that it takes. It
     * ends early if a warp or a hook moves the player, and fails if there is no way.
     */
    walkTo(to: Point): void;
  }

  /** Entity is what a player knows of an entity at one moment. */
  export interface Seen {
    id: number;
    kind: string;
    name: string;
    /** zero if it is out of view */
    at: Place;
    components: Record<string, any>;
  }

  /** Event is a change in what a player knows of an entity. */
  export interface Event {
    /** "entered", "left" or "changed" */
    kind: string;
    entity: number;
    /** that changed */
    component: string;
  }

  /** Message is a message that a player was sent. */
  export interface Received {
    name: string;
    /** 0 unless it was broadcast */
    about: number;
    value: any;
  }
}
