package e2e

import (
	"bytes"
	"log/slog"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/everacre/everacre/api"
	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/world"
)

func TestTwoPagesAndAGoClientSeeEachOtherMove(t *testing.T) {
	t.Parallel()
	chromium := needChromium(t)
	server := apptest.Start(t, "serve")
	gopher, err := client.New(server.URL).Play(t.Context(), "Gopher", client.Options{SkipAssets: true})
	if err != nil {
		t.Fatal(err)
	}
	defer gopher.Close()

	var output bytes.Buffer
	pages := nodeCommand(t, "meet.js", chromium, "EVERACRE_URL="+server.URL)
	pages.Stdout, pages.Stderr = &output, &output
	ended := make(chan error, 1)
	go func() { ended <- pages.Run() }()

	seesPlayerAt := func(x, y float64) bool {
		return slices.ContainsFunc(gopher.Entities(), func(e client.Entity) bool {
			return e.Kind == "player" && math.Hypot(e.Position.X-x, e.Position.Y-y) < 0.01
		})
	}
	apptest.Eventually(t, "the Go client has seen both pages walk", func() bool {
		return len(ended) > 0 || seesPlayerAt(27.5, 25.5) && seesPlayerAt(30.5, 25.3)
	})
	gopher.WalkTo(world.Point{X: 33.5, Y: 27.5}, 5)
	if err := <-ended; err != nil {
		t.Errorf("%v\n%s", err, &output)
	}
}

func TestJavaScriptComponentsAndMessages(t *testing.T) {
	t.Parallel()
	needPackages(t)
	hat := world.NewComponent[string]("hat", world.Everyone)
	purse := world.NewComponent[int]("purse", world.Owner)
	game := &world.Game{}
	game.Declare(hat, purse)
	game.OnJoin(func(_ *world.Tx, player *world.Entity) error {
		purse.Set(player, 10)
		world.NewMessage[string]("welcome").Send(player, player.Name())
		return nil
	})
	world.NewMessage[string]("buy").Handle(game, func(_ *world.Tx, player *world.Entity, style string) error {
		if style == "" {
			hat.Remove(player)
			return nil
		}
		hat.Set(player, style)
		purse.Set(player, 7)
		return nil
	})

	if output, err := nodeCommand(t, "game.js", "EVERACRE_URL="+serveGame(t, game)).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestPagesInACrowdOrFarBehind(t *testing.T) {
	t.Parallel()
	chromium := needChromium(t)
	game := &world.Game{}
	world.Chat.Handle(game, world.Say)
	noise := world.NewMessage[string]("noise")
	world.NewMessage[int]("flood").Handle(game, func(_ *world.Tx, player *world.Entity, count int) error {
		for range count {
			noise.Broadcast(player, strings.Repeat("x", 60_000))
		}
		return nil
	})
	// The crowd gathers in an instance, and the player is then taken there.
	costume := world.NewComponent[string]("costume", world.Everyone)
	game.Declare(costume)
	world.NewMessage[int]("party").Handle(game, func(tx *world.Tx, player *world.Entity, count int) error {
		hall, err := tx.OpenInstance("village")
		if err != nil {
			return err
		}
		for i := range count {
			at := world.Place{Map: hall, Point: world.Point{X: float64(15 + i%30), Y: float64(20 + i/30)}}
			reveller, err := tx.Spawn(world.Spawn{Kind: "reveller", At: at})
			if err != nil {
				return err
			}
			costume.Set(reveller, strings.Repeat("x", 1000))
		}
		return player.Teleport(world.Place{Map: hall, Point: world.Point{X: 30.5, Y: 26.5}})
	})
	script := nodeCommand(t, "behind.js", chromium, "EVERACRE_URL="+serveGame(t, game))
	if output, err := script.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

// serveGame runs a game on the starter world until the test ends, and returns its URL.
func serveGame(t *testing.T, game *world.Game) string {
	t.Helper()
	return serveFolder(t, filepath.Join(t.TempDir(), "world"), game)
}

func serveFolder(t *testing.T, dir string, game *world.Game) string {
	t.Helper()
	server, err := api.New(api.Config{
		Dir: dir, HTTP: "127.0.0.1:0", UDP: "127.0.0.1:0",
		Game: game, Log: slog.New(slog.DiscardHandler), AdminToken: "test-admin-token",
	})
	if err != nil {
		t.Fatal(err)
	}
	stopped := make(chan error, 1)
	go func() { stopped <- server.Run(t.Context()) }()
	t.Cleanup(func() {
		if err := <-stopped; err != nil {
			t.Error(err)
		}
	})
	return server.URL()
}
