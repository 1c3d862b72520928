package gametest_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/everacre/everacre/api/gametest"
	"github.com/everacre/everacre/world"
)

const day = 24 * time.Hour

const yard = `legend:
  ".": {color: "#7fa65a"}
  "#": {color: "#5b5348", solid: true}
  "@": {color: "#c9b98a", entity: start}
rows: |
  ##########
  #@.#...#.#
  #......#.#
  ##########
`

var (
	coins = world.NewComponent[int]("coins", world.Owner)
	title = world.NewComponent[string]("title", world.Everyone)
	plot  = world.NewComponent[string]("plot", world.Server)
	earn  = world.NewMessage[int]("earn")
	note  = world.NewMessage[string]("note")
	bell  = world.NewTimer[int]("bell")

	errJammed = errors.New("it is jammed")
)

func newGame() *world.Game {
	game := &world.Game{}
	game.Declare(coins, title, plot)
	earn.Handle(game, func(tx *world.Tx, from *world.Entity, amount int) error {
		switch amount {
		case -1:
			return world.Refusal("no debts")
		case 13:
			panic(errJammed)
		}
		held, _ := coins.Get(from)
		coins.Set(from, held+amount)
		tx.AfterSave(func(*world.Tx) error { earn.Send(from, amount); return nil })
		return nil
	})
	note.Handle(game, func(_ *world.Tx, from *world.Entity, text string) error {
		for range 20 {
			note.Broadcast(from, text)
		}
		return nil
	})
	bell.Handle(game, func(tx *world.Tx, e *world.Entity, _ int) error {
		note.Send(e, tx.Now().UTC().Format("2 15:04"))
		return nil
	})
	return game
}

func folder(t testing.TB, text string) gametest.Options {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "yard.yaml"), []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return gametest.Options{Dir: dir}
}

func want(t testing.TB, what string, got any, wanted string) {
	t.Helper()
	if text := fmt.Sprint(got); text != wanted {
		t.Errorf("%s: got %.300s, want %s", what, text, wanted)
	}
}

func TestEachPlayerHasOnlyWhatItWasSent(t *testing.T) {
	realm := gametest.New(t, newGame(), folder(t, yard))
	ada, bo := realm.Join("Ada"), realm.Join("Bo")
	want(t, "a message", ada.Send("earn", 3), "<nil>")
	want(t, "a refusal", ada.Send("earn", -1), "no debts")
	want(t, "a misspelt message", ada.Send("eran", 1), "this game has no such message")
	want(t, "answers after the save", fmt.Sprint(gametest.Read(ada, earn), gametest.Read(ada, earn), gametest.Read(bo, earn)), "[3] [] []")
	want(t, "the other messages", len(ada.Received("")), "2")
	bo.Events()

	_ = realm.Do(func(tx *world.Tx) error {
		her := tx.Character("ada")
		title.Set(her, "Dame")
		plot.Set(her, "spy")
		key, _ := tx.Spawn(world.Spawn{Kind: "key"})
		key.SetOwner(her)
		loot, err := tx.Spawn(world.Spawn{Kind: "loot", At: her.Place()})
		loot.ShowOnlyTo([]*world.Entity{her})
		return err
	})
	want(t, "Ada of herself", fmt.Sprintf("%s", ada.Me().Components), `map[coins:3 title:"Dame"]`)
	want(t, "Bo of her", fmt.Sprintf("%s", bo.Find("Ada").Components), `map[title:"Dame"]`)
	want(t, "who sees the loot", fmt.Sprint(ada.Find("loot") != nil, bo.Find("loot") != nil), "true false")
	want(t, "bags", fmt.Sprint(ada.Owned()[0].Kind, " ", bo.Owned()), "key []")
	ada.Leave()
	want(t, "Bo's events", bo.Events(), "[{changed 1 title} {left 1 }]")
}

func TestTheLargestMessagesArriveWithinTheirTick(t *testing.T) {
	realm := gametest.New(t, newGame(), folder(t, yard))
	ada, text := realm.Join("Ada"), strings.Repeat("x", 65_000)
	for range 3 {
		want(t, "refusal", ada.Send("note", text), "<nil>")
		got := gametest.Read(ada, note)
		want(t, "echoes", len(got) == 20 && got[19] == text, "true")
	}
}

func TestAPlayerWalksRoundWallsBeforeAndAfterASkip(t *testing.T) {
	realm := gametest.New(t, newGame(), folder(t, yard))
	ada, bo := realm.Join("Ada"), realm.Join("Bo")
	for _, skip := range []time.Duration{0, 100 * time.Millisecond, 5 * time.Second, 40 * time.Second, day, 400 * day} {
		for _, to := range []world.Point{{X: 5.5, Y: 1.5}, {X: 1.5, Y: 2.5}} {
			realm.Skip(skip)
			ada.WalkTo(to)
			place := fmt.Sprint(world.Place{Map: "yard", Point: to})
			want(t, "her own place", ada.Me().At, place)
			want(t, "where Bo sees her", bo.Find("Ada").At, place)
			_ = realm.Do(func(tx *world.Tx) error { want(t, "the server's", tx.Entity(ada.ID()).Place(), place); return nil })
		}
	}
	ada.Steer(world.Point{X: 2.5})
	realm.Wait(time.Second)
	realm.Skip(day)
	if x := ada.Me().At.X; x < 3.9 || x > 4.2 {
		t.Errorf("after a second at 2.5 tiles a second from 1.5, she is at %g", x)
	}
}

func TestSkipFiresEachTimerOnTimeAndPlaysFewTicks(t *testing.T) {
	game, ticks := newGame(), 0
	game.OnTick(func(*world.Tx) error { ticks++; return nil })
	realm := gametest.New(t, game, folder(t, yard))
	ada := realm.Join("Ada")
	_ = realm.Do(func(tx *world.Tx) error { bell.Repeat(tx.Entity(ada.ID()), time.Hour, 10*time.Hour, 0); return nil })
	before := realm.Now()
	realm.Skip(day)
	want(t, "skipped", realm.Now().Sub(before), "24h0m0s")
	want(t, "bells", gametest.Read(ada, note), "[1 01:00 1 11:00 1 21:00]")
	want(t, "few ticks", ticks < 30, "true")
	ticks = 0
	realm.Wait(time.Minute)
	want(t, "ticks of a wait", ticks, "1200")
}

func TestARestartKeepsWhatWasSaved(t *testing.T) {
	game, hooks := newGame(), ""
	game.OnStart(func(*world.Tx) error { hooks += "start "; return nil })
	game.OnLeave(func(*world.Tx, *world.Entity) error { hooks += "leave "; return nil })
	realm := gametest.New(t, game, folder(t, yard))
	ada := realm.Join("Ada")
	ada.WalkTo(world.Point{X: 5.5, Y: 1.5})
	for i, restart := range []func(time.Duration){realm.Restart, realm.Crash} {
		_ = realm.Do(func(tx *world.Tx) error {
			coins.Set(tx.Character("Ada"), i+1)
			_, err := tx.Spawn(world.Spawn{Kind: "spark", At: ada.Me().At, Transient: true})
			return err
		})
		restart(day)
		want(t, "online", ada.Online(), "false")
		ada = realm.Join("Ada")
		held, _ := gametest.Get(ada.Me(), coins)
		want(t, "after it", fmt.Sprint(held, ada.Me().At.X, ada.Entities(), realm.Now().Day()), fmt.Sprint(i+1, " 5.5 [] ", i+2))
	}
	want(t, "hooks", hooks, "start leave start start ")
}

func TestAGameCanRefuseKickAndTakeOver(t *testing.T) {
	game := newGame()
	world.OnCreate(game, func(_ *world.Tx, e *world.Entity, class string) error {
		if class == "god" {
			return world.Refusal("no gods")
		}
		title.Set(e, class)
		return nil
	})
	game.OnAdmit(func(_ *world.Tx, e *world.Entity) error {
		if e.Name() == "Eve" {
			return world.Refusal("not today")
		}
		return nil
	})
	realm := gametest.New(t, game, folder(t, yard))
	want(t, "creating", fmt.Sprint(realm.Create("Ada", "god"), realm.Create("Ada", "bard")), "no gods<nil>")
	want(t, "kept out", realm.Join("Eve").Kicked(), "not today")
	first, second := realm.Join("Ada"), realm.Join("Ada")
	want(t, "a takeover", fmt.Sprintf("%t %s", first.Online(), second.Me().Components), `false map[title:"bard"]`)
	_ = realm.Do(func(tx *world.Tx) error { tx.Character("Ada").Kick("bye"); return nil })
	want(t, "kicked", fmt.Sprint(second.Online(), " ", second.Kicked()), "false bye")
	want(t, "back", realm.Join("Ada").Me().Name, "Ada")
}

func TestNoFailurePassesUnnoticed(t *testing.T) {
	game, jammed := newGame(), false
	game.OnTick(func(*world.Tx) error {
		if jammed {
			jammed = false
			return errJammed
		}
		return nil
	})
	realm, err := gametest.Open(game, folder(t, yard))
	if err != nil {
		t.Fatal(err)
	}
	defer realm.Close()
	ada, gone := realm.Join("Ada"), realm.Join("Bo")
	gone.Leave()
	for _, c := range []struct {
		cause string
		call  func()
	}{
		{`"message earn" failed: panic: it is jammed`, func() { _ = ada.Send("earn", 13) }},
		{`"message earn" failed`, func() { _ = ada.Send("earn", 13) }}, // which the log would skip
		{`"tick" failed`, func() { jammed = true; realm.Wait(day) }},
		{`"tick" failed`, func() { jammed = true; realm.Skip(day) }},
		{"it is jammed", func() { _ = realm.Do(func(*world.Tx) error { return errJammed }) }},
		{"no way from (1.5, 1.5) to (8.5, 1.5)", func() { ada.WalkTo(world.Point{X: 8.5, Y: 1.5}) }},
		{"the limit is 65536", func() { _ = ada.Send("note", strings.Repeat("x", 1<<16)) }},
		{"is offline", func() { gone.Entities() }},
		{"cannot make the character", func() { realm.Join("\a") }},
	} {
		func() {
			defer func() {
				if err, _ := recover().(error); err == nil || !strings.Contains(err.Error(), c.cause) {
					t.Errorf("got %.200v, want %q", err, c.cause)
				}
			}()
			c.call()
		}()
		want(t, "the realm goes on", ada.Send("earn", 1), "<nil>")
	}
}

func TestARealmDoesNotStartBroken(t *testing.T) {
	failing := newGame()
	failing.OnStart(func(*world.Tx) error { return errJammed })
	for cause, options := range map[string]gametest.Options{
		"no content folder": {Dir: filepath.Join(t.TempDir(), "none")},
		"yard.yaml:8":       folder(t, strings.Replace(yard, "#......", "#..?...", 1)),
		"it is jammed":      folder(t, yard),
	} {
		if _, err := gametest.Open(failing, options); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

// An op is a day with four players, and a timer that fires each minute.
func BenchmarkSkipADay(b *testing.B) {
	realm := gametest.New(b, newGame(), folder(b, yard))
	for i := range 4 {
		realm.Join(fmt.Sprint("Player ", i))
	}
	_ = realm.Do(func(tx *world.Tx) error { bell.Repeat(tx.Realm(), 0, time.Minute, 0); return nil })
	for b.Loop() {
		realm.Skip(day)
	}
}
