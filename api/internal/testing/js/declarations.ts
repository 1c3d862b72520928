// "npm run types" fails here when everacre-client.d.ts promises what the page lacks,
// or when the page gains a name that is neither declared nor listed as left out.

import type * as Declared from "everacre/client";
import type * as SDK from "../../../sdk/js/everacre.js";
import type { exportsFor } from "../../../web/client/module/host.js";
import type { Side, Tap } from "../../../web/client/module/stage.js";
import type { Appearance } from "../../../web/render/wardrobe.js";

type Page = ReturnType<typeof exportsFor>;

/** TypeScript is lenient with methods' parameters, but not once they are taken apart. */
type Strict<T> = { [K in keyof T]: T[K] extends (...args: infer A) => infer R ? (...args: A) => R : T[K] };
type Fits<Real extends Promised, Promised> = Real;
type None<Names extends never> = Names;
type Undeclared<Real, Promised> = Exclude<keyof Real, keyof Promised>;

/** What the stock page does for a module, or only a page of one's own needs. */
type LeftOutOfSession = "error" | "view" | "stats" | "advance" | "walkTo" | "record" | "entityBlocks" | "realmURL" | "homeURL";
type LeftOutOfEvents = "correction" | "game";

/** These take the SDK's entity, whose components have private fields that no declaration can match. */
type TakesEntities = "picture" | "play" | "walkTo" | "sample";

export type Checks = [
  Fits<Page, typeof Declared>,
  Fits<Strict<Page["stage"]>, Strict<Omit<Declared.Stage, TakesEntities>>>,
  Fits<Strict<SDK.Session>, Strict<Omit<Declared.Session, TakesEntities | "on">>>,
  Fits<SDK.SessionEvents, Declared.SessionEvents>,
  Fits<Declared.Side, Side>,
  Fits<Side, Declared.Side>,
  Fits<Declared.Appearance, Appearance>,
  None<Undeclared<Page, typeof Declared>>,
  None<Undeclared<Page["stage"], Declared.Stage>>,
  None<Undeclared<Tap, Declared.Tap>>,
  None<Undeclared<Appearance, Declared.Appearance>>,
  None<Undeclared<SDK.Entity, Declared.Entity>>,
  None<Undeclared<SDK.Sample, Declared.Sample>>,
  None<Exclude<Undeclared<SDK.Session, Declared.Session>, LeftOutOfSession>>,
  None<Exclude<Undeclared<SDK.SessionEvents, Declared.SessionEvents>, LeftOutOfEvents>>,
];
