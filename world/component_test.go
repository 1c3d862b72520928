package world_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/everacre/everacre/world"
)

func TestWhoIsSentAComponent(t *testing.T) {
	r := newRig(t, newGame(), flat("town"))
	r.join("Bo")
	ada := r.character("Ada")
	r.heard()
	dress := func(colour string, coins int) {
		r.do(func(*world.Tx) {
			hat.Set(ada, colour)
			purse.Set(ada, coins)
			secret.Set(ada, colour)
			r.check(ada.SetComponent("undeclared", fmt.Append(nil, coins)))
		})
	}
	dress("red", 1)
	wantLines(t, r.heard())
	r.check(r.Join(ada.ID()))
	wantLines(t, r.heard(), `all: 2 arrives hat="red"`, "to 2: owns 2 purse=1")
	dress("red", 2)
	wantLines(t, r.heard(), "to 2: owns 2 purse=2")
	dress("blue", 2)
	wantLines(t, r.heard(), `all: 2 has hat="blue"`)
	dress("green", 3)
	dress("blue", 2)
	wantLines(t, r.heard())
	r.do(func(*world.Tx) { hat.Remove(ada); purse.Remove(ada); secret.Remove(ada) })
	wantLines(t, r.heard(), "all: 2 has hat=gone", "to 2: owns 2 purse=gone")
}

func TestANewOwnerGetsThePrivateComponents(t *testing.T) {
	r := newRig(t, newGame(), flat("town"))
	ada, bo, cy, chest := r.join("Ada"), r.join("Bo"), r.character("Cy"), r.spawn("chest", at("town", 200, 200))
	r.heard()
	r.do(func(*world.Tx) { purse.Set(chest, 5); secret.Set(chest, "trap") })
	wantLines(t, r.heard())
	r.do(func(*world.Tx) { chest.SetOwner(ada) })
	wantLines(t, r.heard(), "to 1: owns 4 purse=5")
	r.do(func(*world.Tx) { chest.SetOwner(bo); purse.Set(chest, 6) })
	wantLines(t, r.heard(), "to 1: loses 4", "to 2: owns 4 purse=6")
	r.do(func(*world.Tx) { chest.SetOwner(cy) })
	wantLines(t, r.heard(), "to 2: loses 4")

	r.restart(flat("town"))
	r.check(r.Join(cy.ID()))
	wantLines(t, r.heard(), "all: 3 arrives", "to 3: owns 4 purse=6", "to 3: owns 3")
	r.do(func(tx *world.Tx) { tx.Entity(chest.ID()).Remove() })
	wantLines(t, r.heard(), "all: 4 leaves", "to 3: loses 4")
}

func TestDeletingACharacterTakesWhatItCarries(t *testing.T) {
	r := newRig(t, newGame(), flat("town"))
	ada, ring, house := r.join("Ada"), r.spawn("ring", world.Place{}), r.spawn("house", at("town", 5, 5))
	r.do(func(*world.Tx) { ring.SetOwner(ada); house.SetOwner(ada) })
	r.heard()
	r.do(func(*world.Tx) { ada.Remove() })
	wantLines(t, r.heard(), "all: 1 leaves", "to 1: kicked: This character was deleted.")
	want(t, "the ring is removed", ring.Removed(), true)
	want(t, "the house stands, with no owner", !house.Removed() && house.Owner() == nil, true)
	r.character("Ada")
}

func TestComponentsThatABuildDoesNotDeclareAreKept(t *testing.T) {
	r := newRig(t, newGame(), flat("town"))
	ada := r.character("Ada")
	r.do(func(*world.Tx) { hat.Set(ada, "red"); purse.Set(ada, 1<<60) })

	r.game = &world.Game{}
	r.game.Declare(secret)
	r.restart(flat("town"))
	r.check(r.Join(ada.ID()))
	r.do(func(tx *world.Tx) { secret.Set(tx.Entity(ada.ID()), "x") })
	wantLines(t, r.heard(), "all: 1 arrives", "to 1: owns 1")

	r.game = newGame()
	r.restart(flat("town"))
	r.check(r.Join(ada.ID()))
	wantLines(t, r.heard(), `all: 1 arrives hat="red"`, "to 1: owns 1 purse=1152921504606846976")

	err := r.Run(func(tx *world.Tx) error {
		world.NewComponent[[]int]("purse", world.Owner).Get(tx.Entity(ada.ID()))
		return nil
	})
	want(t, "another type asks for a migration", strings.Contains(fmt.Sprint(err), "add a migration"), true)
}

func TestAnOfflineCharacterCanBeEdited(t *testing.T) {
	r := newRig(t, newGame(), flat("cave"), flat("town"))
	r.join("Bo")
	r.Leave(r.join("Ada").ID())
	r.heard()
	r.do(func(tx *world.Tx) {
		ada := tx.Character("ada")
		want(t, "entities at the start", len(tx.Near(ada.Place(), 1)), 1)
		purse.Set(ada, 9)
		world.Location.Set(ada, at("town", 3, 4))
		note.Send(ada, "unheard")
		note.Broadcast(ada, "unheard")
	})
	wantLines(t, r.heard())
	r.restart(flat("cave"), flat("town"))
	r.check(r.Join(2))
	wantLines(t, r.heard(), "all: 2 arrives", "to 2: owns 2 purse=9")
	want(t, "place", r.all()[1].Place(), at("town", 3, 4))
}

func TestMessagesComeInOrderAndBadOnesAreRefused(t *testing.T) {
	g := newGame()
	note.Handle(g, func(_ *world.Tx, from *world.Entity, text string) error {
		if note.Send(from, text); text == "no" {
			return fmt.Errorf("wrapped: %w", world.Refusal("not that"))
		}
		return nil
	})
	r := newRig(t, g, flat("town"))
	ada := r.join("Ada")
	r.heard()
	for _, json := range []string{`"a"`, `"no"`, `{`, `"b"`} {
		r.send(ada, "note", json)
	}
	r.send(ada, "other", "1")
	wantLines(t, r.heard(), `to 1: note "a"`, `to 1: error {"message":"note","text":"not that"}`,
		`to 1: error {"message":"note","text":"it does not have the right shape: unexpected end of JSON input"}`,
		`to 1: note "b"`, `to 1: error {"message":"other","text":"this game has no such message"}`)
	want(t, "the log", r.log.String(), "")
}

func TestChatLimits(t *testing.T) {
	g := newGame()
	world.Chat.Handle(g, world.Say)
	r := newRig(t, g, flat("town"))
	ada := r.join("Ada")
	r.heard()
	r.send(ada, "chat", `{"name":"Admin","text":" a\nb\u001b "}`)
	wantLines(t, r.heard(), `near 1: chat {"name":"Ada","text":"a b"}`)
	passed := func(lines int, text string) int {
		for range lines {
			r.send(ada, "chat", `{"text":"`+text+`"}`)
		}
		return strings.Count(strings.Join(r.heard(), "\n"), "near 1")
	}
	want(t, "blank", passed(1, "  "), 0)
	want(t, "501 characters", passed(1, strings.Repeat("é", 501)), 0)
	want(t, "500 characters", passed(1, strings.Repeat("é", 500)), 1)
	r.ticks(1000)
	want(t, "a burst", passed(20, "x"), 5)
	r.ticks(19)
	want(t, "a second later", passed(20, "x"), 1)
}

func TestWhatGetReturnsIsAlwaysACopyOfTheNewest(t *testing.T) {
	type counts struct{ Flat [2]int }
	type bag struct{ Items []int }
	flat, deep := world.NewComponent[counts]("flat", world.Server), world.NewComponent[bag]("deep", world.Server)
	game := &world.Game{}
	game.Declare(flat, deep)
	r := newRig(t, game)
	e := r.spawn("chest", world.Place{})
	r.do(func(*world.Tx) { flat.Set(e, counts{[2]int{1, 2}}); deep.Set(e, bag{[]int{1}}) })
	_ = r.Run(func(*world.Tx) error {
		flat.Set(e, counts{})
		got, _ := flat.Get(e)
		want(t, "after a change", got, counts{})
		return world.Refusal("undone")
	})
	for range 2 {
		got, _ := flat.Get(e)
		want(t, "the flat one", got.Flat, [2]int{1, 2})
		got.Flat[0]++
	}
	for range 2 {
		got, _ := deep.Get(e)
		want(t, "the deep one", got.Items[0], 1)
		got.Items[0]++
	}
}
