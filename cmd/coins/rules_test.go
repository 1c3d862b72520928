package main

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/everacre/everacre/api/gametest"
	"github.com/everacre/everacre/world"
)

func TestATrade(t *testing.T) {
	t.Parallel()
	realm := gametest.New(t, newGame(), gametest.Options{Dir: "maps"})
	ada, bo := realm.Join("Ada"), realm.Join("Bo")
	ruby := ada.Find("Ruby").ID
	ada.WalkTo(world.Point{X: 2.5, Y: 2.5})
	bo.WalkTo(world.Point{X: 5.5, Y: 5.5})
	bo.WalkTo(world.Point{X: 2.5, Y: 5.5})
	if bo.Find("Ruby") != nil || bo.Find("Ada").Components["purse"] != nil {
		t.Error("one player knows what another carries")
	}

	buy := func(price int) string { return fmt.Sprintf("/accept %d %d", ruby, price) }
	for _, turn := range []struct {
		speaker *gametest.Player
		text    string
		refusal error
	}{
		{ada, "/sell 3 bo", nil},
		{bo, buy(3), world.Refusal("You do not have enough coins.")},
		{bo, buy(0), world.Refusal("You have no such offer.")},
		{ada, "/sell -1 Bo", world.Refusal("A price cannot be negative.")},
		{ada, "/sell 2 Bo", nil},
		{bo, buy(2), nil},
		{bo, buy(2), world.Refusal("You have no such offer.")},
		{ada, "/purse", nil},
		{ada, "thank you", nil},
	} {
		if got := turn.speaker.Send("chat", world.ChatLine{Text: turn.text}); !errors.Is(got, turn.refusal) {
			t.Errorf("%s: got %v, want %v", turn.text, got, turn.refusal)
		}
	}
	if bo.Send("offer", Deal{Seller: ada.ID(), Buyer: bo.ID(), Gem: ruby}) == nil {
		t.Error("Bo made an offer in Ada's name")
	}
	wantHeard(t, ada, "Bo has bought the Ruby for 2.", "Coins: 2. Gems: 0.")
	wantHeard(t, bo, "Ada offers the Ruby for 3. Type "+buy(3), "Bo has bought the Ruby for 2.", "thank you")
	stone, _ := gametest.Get(bo.Owned()[0], gem)
	held, _ := gametest.Get(bo.Me(), purse)
	if stone != (Gem{Carats: 3, Sales: 1}) || held.Coins != 0 || len(ada.Owned()) != 0 {
		t.Errorf("Bo has %+v and %d coins, and Ada %d gems", stone, held.Coins, len(ada.Owned()))
	}
}

func TestTheGuardFollowsAndGoesBack(t *testing.T) {
	t.Parallel()
	realm := gametest.New(t, newGame(), gametest.Options{Dir: "maps"})
	ada := realm.Join("Ada")
	post := ada.Find("Rook").At.Point
	wantGuardNear := func(goal world.Point, reach float64) {
		t.Helper()
		realm.Wait(10 * time.Second)
		if at := ada.Find("Rook").At; at.Distance(goal) > reach {
			t.Errorf("the guard is at %v, far from %v", at, goal)
		}
	}
	for _, goal := range []world.Point{{X: 16, Y: 3.5}, {X: 13, Y: 3.5}} {
		ada.WalkTo(goal)
		wantGuardNear(goal, 2)
	}
	wantHeard(t, ada, "I am watching you, Ada.")
	ada.WalkTo(world.Point{X: 3, Y: 7})
	wantGuardNear(post, 0.6)
}

func wantHeard(t *testing.T, player *gametest.Player, texts ...string) {
	t.Helper()
	lines := gametest.Read(player, world.Chat)
	for _, text := range texts {
		if !slices.ContainsFunc(lines, func(line world.ChatLine) bool { return line.Text == text }) {
			t.Errorf("%q is not among %v", text, lines)
		}
	}
}
