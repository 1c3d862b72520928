package world_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

func TestTheStartComesBeforeMapsAndJoins(t *testing.T) {
	g, d := newGame(), new(diary)
	g.OnStart(func(tx *world.Tx) error { return d.add("start with %v", tx.Maps()) })
	g.OnMapLoad(func(tx *world.Tx, name string) error { return d.add("%s has %d", name, len(tx.OnMap(name))) })
	g.OnJoin(func(*world.Tx, *world.Entity) error { return d.add("join") })
	r := newRig(t, g, flat("town"), flat("cave", patch.Entity{ID: "1", Type: "bat"}))
	r.join("Ada")
	r.SetMap(flat("cave", patch.Entity{ID: "1", Type: "bat"}, patch.Entity{ID: "2", Type: "bat"}))
	r.restart(flat("town"))
	r.ticks(3)
	wantLines(t, d.take(), "start with [cave town]", "cave has 1", "town has 0", "join", "cave has 3", "start with [town]", "town has 0")
}

func TestThereIsOneRealmEntity(t *testing.T) {
	r := newRig(t, newGame())
	_ = r.Run(func(tx *world.Tx) error { tx.Realm(); return errJammed })
	r.do(func(tx *world.Tx) { purse.Set(tx.Realm(), 7) })
	_ = r.Run(func(tx *world.Tx) error { tx.Realm().Remove(); tx.Realm(); return errJammed })
	for range 2 {
		r.do(func(tx *world.Tx) {
			want(t, "its purse", fmt.Sprint(purse.Get(tx.Realm())), "7 true")
			_, err := tx.Spawn(world.Spawn{Kind: tx.Realm().Kind()})
			want(t, "another is refused", err != nil, true)
		})
		r.restart()
	}
}

func TestACharacterIsCreatedWithOptionsOrNotAtAll(t *testing.T) {
	g := newGame()
	world.OnCreate(g, func(tx *world.Tx, e *world.Entity, options struct{ Hat string }) error {
		hat.Set(e, options.Hat)
		if _, err := tx.Spawn(world.Spawn{Kind: "sword"}); err != nil || options.Hat != "crown" {
			return err
		}
		return world.Refusal("not a crown")
	})
	r := newRig(t, g, flat("town"))
	r.do(func(tx *world.Tx) {
		for options, text := range map[string]string{`{"hat":"crown"}`: "not a crown", `{"hat":1}`: "the right shape"} {
			_, err := tx.CreateCharacterWith("a", "Ada", json.RawMessage(options))
			refusal, _ := errors.AsType[world.Refusal](err)
			want(t, "refused with "+text, strings.Contains(string(refusal), text), true)
		}
		want(t, "entities after refusals", len(tx.All()), 0)
		ada, err := tx.CreateCharacterWith("a", "Ada", json.RawMessage(`{"hat":"cap"}`))
		r.check(err)
		bob, err := tx.CreateCharacter("b", "Bob")
		r.check(err)
		want(t, "hats", fmt.Sprintf("%s", []any{ada.Components(), bob.Components()}), `[map[hat:"cap"] map[hat:""]]`)
	})
}

func TestADeletionIsAnnouncedOnceAndCannotBeStopped(t *testing.T) {
	g, d := newGame(), new(diary)
	g.OnDelete(func(tx *world.Tx, _ *world.Entity) error { hat.Set(tx.Realm(), "undone"); panic(errJammed) })
	g.OnDelete(func(tx *world.Tx, e *world.Entity) error {
		for _, item := range tx.OwnedBy(e) {
			item.SetOwner(tx.Character("Heir"))
		}
		e.Remove()
		return d.add("%s goes", e.Name())
	})
	r := newRig(t, g, flat("town"))
	ada, heir, ring := r.join("Ada"), r.character("Heir"), r.spawn("ring", world.Place{})
	r.do(func(*world.Tx) { ring.SetOwner(ada) })
	r.do(func(tx *world.Tx) {
		ada.Remove()
		ada.Remove()
		want(t, "the ring's owner", ring.Owner(), heir)
		ring.Remove()
		want(t, "what the failed hook left", len(tx.Realm().Components()), 0)
	})
	wantLines(t, d.take(), "Ada goes")
	want(t, "removed", ada.Removed(), true)
	want(t, "logged", strings.Contains(r.log.String(), "jammed"), true)
}

func TestOnlyOnAdmitKeepsAPlayerOut(t *testing.T) {
	g, d := newGame(), new(diary)
	g.OnAdmit(func(_ *world.Tx, e *world.Entity) error {
		return map[string]error{"Ada": world.Refusal("Closed until noon."), "Bob": errJammed}[e.Name()]
	})
	g.OnJoin(func(_ *world.Tx, e *world.Entity) error { _ = d.add("%s joins", e.Name()); return world.Refusal("no") })
	g.OnLeave(func(_ *world.Tx, e *world.Entity) error { return d.add("%s leaves", e.Name()) })
	r := newRig(t, g, flat("town"))
	for _, name := range []string{"Ada", "Bob", "Cy"} {
		e := r.character(name)
		err := r.Join(e.ID())
		_ = d.add("%v %t", err, e.Online())
		r.Leave(e.ID())
	}
	wantLines(t, d.take(), "Closed until noon. false", "The server could not let this character in; its log has the cause. false",
		"Cy joins", "<nil> true", "Cy leaves")
}
