package e2e

import (
	"bytes"
	"context"
	"log/slog"
	"math"
	"path/filepath"
	"slices"
	"testing"

	"github.com/everacre/everacre/api"
	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/world"
)

func TestTwoPagesAndAGoClientSeeEachOtherMove(t *testing.T) {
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

	server, err := api.New(api.Config{
		Dir: filepath.Join(t.TempDir(), "world"), HTTP: "127.0.0.1:0", UDP: "127.0.0.1:0",
		Game: game, Log: slog.New(slog.DiscardHandler),
	})
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	stopped := make(chan error, 1)
	go func() { stopped <- server.Run(ctx) }()
	defer func() {
		stop()
		if err := <-stopped; err != nil {
			t.Error(err)
		}
	}()

	if output, err := nodeCommand(t, "game.js", "EVERACRE_URL="+server.URL()).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}
