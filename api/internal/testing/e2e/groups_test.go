package e2e

import (
	"context"
	"log/slog"
	"path/filepath"
	"testing"

	"github.com/everacre/everacre/api"
	"github.com/everacre/everacre/world"
)

func TestJavaScriptGetsItsBagAndItsGuild(t *testing.T) {
	t.Parallel()
	needPackages(t)
	edge, motto := world.NewComponent[int]("edge", world.Owner), world.NewComponent[string]("motto", world.Members)
	newMotto, game := world.NewMessage[string]("motto"), &world.Game{}
	var guild *world.Entity
	game.Declare(edge, motto)
	game.Define(world.PlayerKind, world.Behavior{OnSpawn: func(tx *world.Tx, player *world.Entity) error {
		sword, _ := tx.Spawn(world.Spawn{Kind: "sword", Name: "Thorn"})
		sword.SetOwner(player)
		edge.Set(sword, 3)
		guild, _ = tx.Spawn(world.Spawn{Kind: "guild", Name: "Owls"})
		guild.ShareWith([]string{"owls"})
		motto.Set(guild, "Hoot")
		player.JoinGroup("owls")
		return nil
	}})
	newMotto.Handle(game, func(tx *world.Tx, _ *world.Entity, text string) error {
		motto.Set(guild, text)
		newMotto.SendToGroup(tx, "owls", text)
		return nil
	})
	world.NewMessage[world.ID]("resign").Handle(game, func(tx *world.Tx, player *world.Entity, sword world.ID) error {
		player.LeaveGroup("owls")
		tx.Entity(sword).Remove()
		return nil
	})
	server, err := api.New(api.Config{
		Dir: filepath.Join(t.TempDir(), "world"), Game: game, HTTP: "127.0.0.1:0", UDP: "127.0.0.1:0", Log: slog.New(slog.DiscardHandler),
	})
	noError(t, err)
	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- server.Run(ctx) }()
	defer func() { stop(); noError(t, <-ended) }()
	if output, err := nodeCommand(t, "groups.js", "EVERACRE_URL="+server.URL()).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}
