package world

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// realmKind is the kind of the entity that Tx.Realm gives.
const realmKind = "everacre.realm"

// lifecycle is how far the realm, and its characters, have come.
type lifecycle struct {
	started  bool
	realm    ID   // 0 until a hook asks for it
	deleting []ID // characters whose OnDelete hooks are running
}

// OnStart adds a hook for each start of the realm. It runs in the main shard once the
// maps are loaded, before any player joins or timer fires.
func (g *Game) OnStart(hook func(tx *Tx) error) { g.onStart = append(g.onStart, hook) }

// OnMapLoad adds a hook for each map after OnStart, and for each map that is
// published or changed later. It runs in the map's shard, and its objects have spawned by then.
func (g *Game) OnMapLoad(hook func(tx *Tx, mapName string) error) {
	g.onMapLoad = append(g.onMapLoad, hook)
}

// OnCreate adds a hook to a game for a new character, after its OnSpawn. The options
// are the client's, or the zero T: they fit T, but are otherwise not to be trusted.
// If the hook fails there is no character, and a Refusal's text reaches the client.
func OnCreate[T any](g *Game, hook func(tx *Tx, character *Entity, options T) error) {
	g.onCreate = append(g.onCreate, func(tx *Tx, character *Entity, data json.RawMessage) error {
		var options T
		if len(data) > 0 {
			if err := json.Unmarshal(data, &options); err != nil {
				return Refusal(fmt.Sprintf("the options do not have the right shape: %.200v", err))
			}
		}
		return hook(tx, character, options)
	})
}

// OnDelete adds a hook for a character that is about to be removed, by anyone. It
// still has all that it owns. If the hook fails, it is undone and the character
// goes all the same.
func (g *Game) OnDelete(hook func(tx *Tx, character *Entity) error) {
	g.onDelete = append(g.onDelete, hook)
}

// OnAdmit adds a hook for a character that is about to join, and is still offline.
// If the hook fails it stays out, and a Refusal's text reaches the client.
func (g *Game) OnAdmit(hook func(tx *Tx, character *Entity) error) {
	g.onAdmit = append(g.onAdmit, hook)
}

// Realm returns the realm's own entity, for components and timers that belong to
// no other. It is nowhere, and is made at the first call. Outside the main shard it
// fails: use a post's SendToRealm.
func (tx *Tx) Realm() *Entity {
	if tx.Shard() != MainShard {
		panic(fmt.Errorf("the realm's entity cannot be reached here: %w, %q; send it a post with SendToRealm", ErrElsewhere, MainShard))
	}
	life := &tx.w.lifecycle
	if e := tx.w.entity(life.realm); e != nil {
		return e
	}
	e, err := tx.bear(&Entity{kind: realmKind}, nil, Point{}.Vec())
	must(err)
	before := life.realm
	life.realm = e.id
	tx.onUndo = append(tx.onUndo, func() { life.realm = before })
	return e
}

// Start runs the hooks of the realm's start, unless they have run. The first Tick
// or Join calls it.
func (w *World) Start() {
	if w.lifecycle.started {
		return
	}
	w.lifecycle.started = true
	w.warnOfUnhandled()
	if w.border.shard == MainShard {
		for _, hook := range w.game.onStart {
			w.hook("start", hook)
		}
	}
	w.findStrays()
	w.sendAbroad()
	for _, name := range w.tx.Maps() {
		w.announceMap(name)
	}
}

func (w *World) announceMap(name string) {
	if w.lifecycle.started && w.foreignShard(name) == "" {
		for _, hook := range w.game.onMapLoad {
			_ = w.hookOf("loading the map ", name, func(tx *Tx) error { return hook(tx, name) })
		}
	}
}

// CreateCharacterWith is CreateCharacter with options for the game's OnCreate hooks.
func (tx *Tx) CreateCharacterWith(account, name string, options json.RawMessage) (*Entity, error) {
	var e *Entity
	err := tx.attempt(func() (err error) {
		if e, err = tx.createCharacter(account, name); err != nil {
			return err
		}
		for _, hook := range tx.w.game.onCreate {
			if err := hook(tx, e, options); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return e, nil
}

// admit returns a Refusal, unless the game lets a character join.
func (w *World) admit(e *Entity) error {
	if len(w.game.onAdmit) == 0 {
		return nil
	}
	err := w.hookOf("admitting a player", "", func(tx *Tx) error {
		for _, hook := range w.game.onAdmit {
			if err := hook(tx, e); err != nil || !e.exists {
				return err
			}
		}
		return nil
	})
	switch refusal, refused := errors.AsType[Refusal](err); {
	case refused:
		return refusal
	case err != nil:
		return Refusal("The server could not let this character in; its log has the cause.")
	case !e.exists:
		return Refusal("This character was deleted.")
	}
	return nil
}

// announceDeletion runs the OnDelete hooks within the hook that removes a character.
func (w *World) announceDeletion(e *Entity) {
	life := &w.lifecycle
	if len(w.game.onDelete) == 0 || slices.Contains(life.deleting, e.id) {
		return
	}
	tx := w.current()
	life.deleting = append(life.deleting, e.id)
	defer func() { life.deleting = without(life.deleting, e.id) }()
	for _, hook := range w.game.onDelete {
		if !e.exists {
			return
		}
		err := tx.attempt(func() (err error) {
			defer recoverInto(&err)
			return hook(tx, e)
		})
		if err != nil {
			w.logFault("deleting a character", err)
		}
	}
}
