// Written by Everacre, for the module that world.yaml names as its client.
// Places are in tiles, and lengths on the screen in CSS pixels.
// After an upgrade, renew it with: everacre init --types

/** Importing a style sheet adds it to the page. */
declare module "*.css" {}

declare module "everacre/client" {
  /** The player's session. */
  export const session: Session;

  /** The page on which the world is drawn. */
  export const stage: Stage;

  /** Aborts when the module is replaced or the player leaves. */
  export const signal: AbortSignal;

  /** Makes an element: `el("button", { onclick: buy }, "Buy")`. Strings become text, never markup. */
  export function el<Tag extends keyof HTMLElementTagNameMap>(
    tag: Tag,
    properties?: Partial<Omit<HTMLElementTagNameMap[Tag], "style">> & { style?: string },
    ...children: Content[]
  ): HTMLElementTagNameMap[Tag];

  /** Adds style rules to the page. */
  export function css(rules: string): void;

  /** Calling it takes back what was added. A save does that by itself. */
  export type Remove = () => void;

  export interface Stage {
    canvas: HTMLCanvasElement;
    /** Lies over the world, for elements that are not in a panel. Clicks pass through it. */
    html: HTMLElement;
    /** Shows what a function returns, ten times a second. While that is nothing, the panel is hidden. */
    panel(side: Side, show: () => Content): Remove;
    /** An entity's picture, or a look's, as an element of this size: 32 by default. */
    picture(of: Entity | string | Appearance, size?: number): HTMLCanvasElement;
    /** Draws for each entity on the screen, in each frame. (0, 0) is just above it and its name, and the size is its picture's. */
    overEntities(draw: (ctx: CanvasRenderingContext2D, entity: Entity, frame: Frame) => void): Remove;
    /** Draws over the world in each frame. The size is the screen's. */
    overAll(draw: (ctx: CanvasRenderingContext2D, frame: Frame) => void): Remove;
    /** Where a place is drawn. */
    toScreen(place: Point): Point;
    /** Plays one of an entity's animations through once, on this screen alone. */
    play(entity: Entity, animation: string): void;
    /** Handles clicks and taps on the world, before the player walks there. */
    onTap(handle: (tap: Tap) => unknown): Remove;
    /** Handles a key, such as "e", " " or "Escape", in place of the page, unless the player is typing. */
    onKey(key: string, handle: () => unknown): Remove;
    /**
     * Walks until within reach of a goal: 0.75 tiles by default. It gives false if there is no way, or the
     * player goes elsewhere. In a tap's handler, it takes the place of the tap's own walk.
     */
    walkTo(goal: Entity | Point, reach?: number): Promise<boolean>;
  }

  export type Side = "top-left" | "top" | "top-right" | "left" | "center" | "right" | "bottom-left" | "bottom" | "bottom-right";

  /** What is empty or false shows nothing. */
  export type Content = Node | string | number | false | null | undefined | Content[];

  export interface Frame {
    width: number;
    height: number;
    /** As performance.now(). */
    now: number;
  }

  export interface Tap extends Point {
    /** The one in front at that place, other than the player. */
    entity: Entity | undefined;
    /** Keeps the player from walking there. */
    preventDefault(): void;
  }

  /** The value of the server's component `look`. */
  export interface Appearance {
    name?: string;
    tile?: number;
    animation?: string;
  }

  export interface Session {
    /** The player's own entity. */
    readonly id: number;
    readonly state: "connected" | "reconnecting" | "closed";
    readonly map: GameMap;
    /** Those in view by id, the player's own too, with their public components. */
    readonly entities: ReadonlyMap<number, Entity>;
    /** The private components of the player and of what it owns, by id. */
    readonly owned: ReadonlyMap<number, Components>;
    /** The other entities that the player owns, with their private components. */
    readonly items: ReadonlyMap<number, Entity>;
    /** Those that are shared with the player's groups, at any distance. */
    readonly shared: ReadonlyMap<number, Entity>;
    /** The speed that the server allows, in tiles a second. */
    readonly speed: number;
    readonly walking: boolean;
    readonly pushed: boolean;
    on<Type extends keyof SessionEvents>(type: Type, listener: (...args: SessionEvents[Type]) => void): Remove;
    /** A table that the game shares. It stays current. */
    table<Row = any>(name: string): Promise<Table<Row>>;
    /** Sends a message as JSON. It throws while there is no connection. */
    send(name: string, value?: unknown): void;
    /** The player, as it is drawn. */
    me(now?: number): Sample;
    /** An entity, as it is drawn. */
    sample(entity: Entity, now?: number): Sample;
    /** Whether a box of this size, 0.6 by default, touches something that stops the player. */
    blocked(position: Point, size?: number): boolean;
    /** Moves the player until the next call, in tiles a second. */
    steer(velocity: Point & { z?: number }): void;
    /** A number above 0 shows the look's animation of that name to everyone. */
    setPose(pose: { facing?: Facing; animation?: number }): void;
    /** Leaves the world. */
    close(): Promise<void>;
  }

  export interface SessionEvents {
    /** An entity came into view. */
    enter: [entity: Entity];
    leave: [entity: Entity];
    /** One of its public components changed. */
    component: [entity: Entity, name: string];
    /** A private component changed. */
    owned: [id: number, name: string];
    /** One of `items` came, changed or went. */
    item: [id: number];
    shared: [id: number];
    /** `from` is the entity that it is about, or 0. */
    message: [name: string, value: any, from: number];
    /** The player is on another map, whose content is yet to load. */
    map: [map: GameMap];
    /** Play has changed these cells. Layer 0 is their collision. */
    cells: [cells: (Point & { layer: number })[], map: GameMap];
    /** The map's layout or tiles changed; perhaps only as `cells` has told. */
    content: [map: GameMap, onlyCells: boolean];
    /** One that `table` was asked for has changed. */
    table: [table: Table];
    state: [state: Session["state"]];
  }

  export interface Table<Row = any> {
    readonly name: string;
    readonly version: string;
    get(key: string | number): Readonly<Row> | undefined;
    /** In the order of the file. */
    keys(): string[];
    rows(): Readonly<Row>[];
  }

  export interface Entity {
    id: number;
    kind: string;
    name: string;
    components: Components;
  }

  export interface Components {
    /** A component's value, or undefined. */
    get(name: string): any;
    has(name: string): boolean;
    names(): string[];
  }

  export interface Point {
    x: number;
    y: number;
  }

  export type Facing = readonly [number, number, number, number];

  export interface Sample {
    position: Point & { z: number };
    /** In tiles a second. */
    velocity: Point & { z: number };
    facing: Facing;
    animation: number;
  }

  export interface GameMap {
    readonly name: string;
    /** The name of the copy of the map that this is, or "" for the map itself. */
    readonly instance: string;
    readonly layout: Layout | null;
    /** Whether a cell blocks movement. */
    solid(x: number, y: number): boolean;
    /** The tile in a cell of the layer with that id. */
    tile(layer: number, x: number, y: number): { tileset: number; index: number; flip?: number } | null;
  }

  export interface Layout {
    bounds: Point & { width: number; height: number };
    layers: { id: number; name: string }[];
    tilesets: { id: number; name: string }[];
    props?: Record<string, unknown>;
  }
}
