package realm

import (
	"errors"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/world"
)

func TestSlowHooksAreNamedWithoutFillingTheLog(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var logged logBook
		d := newWatchdog(slog.New(slog.NewTextHandler(&logged, nil)), 0)
		run := func(hook, subject string, took time.Duration) {
			d.watch(hook, subject)
			time.Sleep(took)
			d.watch("", "")
		}
		for range 60 { // steps of 229 ms, for 13.7 s
			d.work()
			run("tick", "", 120*time.Millisecond)
			run("message ", "trade", 49*time.Millisecond)
			for range 600 {
				run("Think of ", "wolf", 100*time.Microsecond)
			}
			d.rest()
		}
		for text, want := range map[string]int{"hook=tick took=120ms": 2, `hook="Think of wolf" took=60ms`: 2, "trade": 0, "stuck": 0} {
			if got := strings.Count(logged.String(), text); got != want {
				t.Errorf("%q is logged %d times, want %d:\n%s", text, got, want, logged.String())
			}
		}
	})
}

func waitForEver(release <-chan struct{}) { <-release }

// stick has a player's message block the world, and returns what lets it go.
func stick(t *testing.T) (r *rig, players []*player, release chan struct{}) {
	game := &world.Game{}
	release = make(chan struct{})
	world.NewMessage[int]("block").Handle(game, func(*world.Tx, *world.Entity, int) error { waitForEver(release); return nil })
	world.Chat.Handle(game, world.Say)
	r = start(t, Options{Game: game, stuckAfter: time.Second})
	players = []*player{r.play(false), r.play(true)}
	r.until("joining", players, func(p *player) bool { return p.Ready })
	if err := players[0].Send("block", []byte("0")); err != nil {
		t.Fatal(err)
	}
	r.until("the hook to be stuck", players, func(*player) bool { return r.Fault() != nil })
	return r, players, release
}

func TestStuckHookIsNamedWithItsStackWhileTheChannelGoesOn(t *testing.T) {
	r, players, release := stick(t)
	if log := r.logged.String(); !strings.Contains(log, `hook="message block"`) || !strings.Contains(log, "waitForEver") {
		t.Errorf("it logged %s", log)
	}
	if err := r.Apply(func(*world.Tx) error { panic("it ran") }); !errors.Is(err, ErrStuck) || !strings.Contains(r.Fault().Error(), "message block") {
		t.Errorf("a call got %v, and the fault is %v", err, r.Fault())
	}
	for _, p := range players {
		if err := p.Send(world.Chat.Name(), []byte(`{"text":"still there?"}`)); err != nil {
			t.Fatal(err)
		}
		p.Events = nil
	}
	r.until("the acknowledgements", players, (*player).Settled)
	close(release)
	r.until("the chat", players, func(p *player) bool { return len(p.Events) == len(players) })
	apptest.Eventually(t, "the fault to end", func() bool { return r.Fault() == nil })
	if err := r.Do(t.Context(), func(*world.Tx) error { return nil }); err != nil {
		t.Error(err)
	}
}

func TestStuckHookDoesNotHoldUpAShutdown(t *testing.T) {
	r, players, release := stick(t)
	defer close(release)
	swapped := make(chan struct{})
	go func() { r.WithdrawMap("field"); close(swapped) }()
	if err := r.stop(); !errors.Is(err, ErrStuck) || !strings.Contains(err.Error(), "message block") {
		t.Errorf("it stopped with %v", err)
	}
	<-swapped
	r.until("the goodbyes", players, func(p *player) bool { return p.Closed == wire.Stopping })
}
