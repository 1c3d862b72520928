package e2e

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/everacre/everacre/api"
	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/world"
)

// runGame serves the starter world from a folder, until stop is called or the test ends.
func runGame(t *testing.T, dir string, game *world.Game) (server *api.Server, stop func()) {
	server, err := api.New(api.Config{
		Dir: filepath.Join(dir, "world"), DB: filepath.Join(dir, "world.db"), HTTP: "127.0.0.1:0", UDP: "127.0.0.1:0",
		Game: game, Log: slog.New(slog.DiscardHandler),
	})
	noError(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error, 1)
	go func() { ended <- server.Run(ctx); close(ended) }()
	stop = func() { cancel(); noError(t, <-ended) }
	t.Cleanup(stop)
	return server, stop
}

func TestRefusedCharactersAndJoinsReachTheClients(t *testing.T) {
	const closed = "Closed until <b>noon</b>."
	class, game := world.NewComponent[string]("class", world.Everyone), &world.Game{}
	game.Declare(class)
	world.OnCreate(game, func(_ *world.Tx, e *world.Entity, options struct{ Class string }) error {
		if options.Class == "king" || e.Name() == "King" {
			return world.Refusal("There is a king already.")
		}
		class.Set(e, options.Class)
		return nil
	})
	game.OnAdmit(func(_ *world.Tx, e *world.Entity) error {
		if chosen, _ := class.Get(e); chosen != "mage" {
			return world.Refusal(closed)
		}
		return nil
	})
	server, _ := runGame(t, t.TempDir(), game)

	t.Run("Go", func(t *testing.T) {
		ctx, ada := t.Context(), client.New(server.URL())
		noError(t, ada.Guest(ctx))
		for chosen, text := range map[any]string{"king": "There is a king already.", 7: "the right shape"} {
			_, err := ada.CreateCharacterWith(ctx, "Ada", map[string]any{"class": chosen})
			if got, ok := errors.AsType[*client.Problem](err); !ok || got.Code != "refused" || !strings.Contains(got.Detail, text) {
				t.Errorf("as a %v: got %v", chosen, err)
			}
		}
		if _, err := ada.Play(ctx, "Plain", client.Options{}); !errors.Is(err, client.ErrKicked) || !strings.HasSuffix(err.Error(), closed) {
			t.Errorf("got %v", err)
		}
		_, err := ada.CreateCharacterWith(ctx, "Ada", map[string]string{"class": "mage"})
		noError(t, err)
		conn, err := ada.Play(ctx, "Ada", client.Options{})
		noError(t, err)
		conn.Close()
	})
	t.Run("JavaScript", func(t *testing.T) {
		if output, err := nodeCommand(t, "lifecycle.js", "EVERACRE_URL="+server.URL(), needChromium(t)).CombinedOutput(); err != nil {
			t.Errorf("%v\n%s", err, output)
		}
	})
}

func TestADeletedAccountsPostAndTimerOutliveARestart(t *testing.T) {
	will, probate := world.NewPost[string]("will"), world.NewTimer[string]("probate")
	dir, game, read := t.TempDir(), &world.Game{}, make(chan string, 9)
	game.OnDelete(func(tx *world.Tx, e *world.Entity) error { will.Send(e, tx.Realm().ID(), e.Name()); return nil })
	will.Handle(game, func(_ *world.Tx, realm *world.Entity, _ world.ID, name string) error {
		probate.Start(realm, 300*time.Millisecond, name)
		return nil
	})
	probate.Handle(game, func(tx *world.Tx, _ *world.Entity, name string) error {
		tx.AfterSave(func(*world.Tx) error { read <- name; return nil })
		return nil
	})
	server, stop := runGame(t, dir, game)
	ada := client.New(server.URL())
	noError(t, ada.Guest(t.Context()))
	_, err := ada.CreateCharacter(t.Context(), "Ada")
	noError(t, err)
	noError(t, ada.DeleteAccount(t.Context(), ""))
	stop()

	_, stop = runGame(t, dir, game)
	select {
	case name := <-read:
		if stop(); name != "Ada" || len(read) > 0 {
			t.Errorf("the will of %q was read, and %d more", name, len(read))
		}
	case <-time.After(apptest.Patience):
		t.Error("the will was never read")
	}
}
