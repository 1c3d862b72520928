package e2e

import (
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/world"
)

var (
	shoot = world.NewMessage[struct{}]("shoot")
	hit   = world.NewMessage[struct{}]("hit")
	knock = world.NewMessage[world.Point]("knock")
	ride  = world.NewMessage[string]("ride")
)

// combatGame has a player shoot a dummy 2 tiles to its east, be knocked back for 400 ms,
// or ride a "horse" or a "boat".
func combatGame() *world.Game {
	game := &world.Game{}
	game.Define("arrow", world.Behavior{Sight: 0.01, Sees: []string{"dummy"}, OnSee: func(_ *world.Tx, arrow, dummy *world.Entity) error {
		hit.Broadcast(dummy, struct{}{})
		dummy.Remove()
		arrow.Remove()
		return nil
	}})
	shoot.Handle(game, func(tx *world.Tx, player *world.Entity, _ struct{}) error {
		target := player.Place()
		target.X += 2
		if _, err := tx.Spawn(world.Spawn{Kind: "dummy", At: target}); err != nil {
			return err
		}
		arrow, err := tx.Spawn(world.Spawn{Kind: "arrow", At: player.Place(), Transient: true})
		if err == nil {
			arrow.Steer(world.Point{X: 10})
		}
		return err
	})
	knock.Handle(game, func(_ *world.Tx, player *world.Entity, velocity world.Point) error {
		player.Push(velocity, 400*time.Millisecond)
		return nil
	})
	ride.Handle(game, func(tx *world.Tx, player *world.Entity, kind string) error {
		e, err := tx.Spawn(world.Spawn{Kind: kind, At: player.Place()})
		if err != nil {
			return err
		}
		if kind == "horse" {
			return player.Carry(e, world.Point{Y: 0.25})
		}
		e.SetSpeed(3)
		e.WalkToward(player.Position().Add(world.Point{X: 3}))
		return e.Carry(player, world.Point{Y: -0.25})
	})
	return game
}

// It judges frames by their times, so no other test runs beside it.
func TestCombatInABrowser(t *testing.T) {
	chromium := needChromium(t)
	if output, err := nodeCommand(t, "combat.js", chromium, "EVERACRE_URL="+serveGame(t, combatGame())).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestTheReleasedJavaScriptSDKIsPushedAndCarried(t *testing.T) {
	t.Parallel()
	needPackages(t)
	sdk := filepath.Join(releasedTree(t), "api", "internal", "web", "sdk", "everacre.js")
	script := nodeCommand(t, "released-combat.js", "EVERACRE_SDK="+sdk, "EVERACRE_URL="+serveGame(t, combatGame()))
	if output, err := script.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestCombatInTheGoSDK(t *testing.T) {
	conn, err := client.New(serveGame(t, combatGame())).Play(t.Context(), "Ada", client.Options{SkipAssets: true, Timeline: true})
	noError(t, err)
	defer conn.Close()
	conn.Events()
	noError(t, client.Send(conn, shoot, struct{}{}))
	var story []client.EventKind
	apptest.Eventually(t, "the arrow has gone", func() bool {
		for _, event := range conn.Events() {
			if event.Kind != client.ZonesLoaded {
				story = append(story, event.Kind)
			}
		}
		return len(story) >= 5
	})
	if want := []client.EventKind{client.Entered, client.Entered, client.Received, client.Left, client.Left}; !slices.Equal(story, want) {
		t.Errorf("got %v, want %v", story, want)
	}

	goal := conn.Me().Position.Add(world.Point{X: 3})
	noError(t, client.Send(conn, knock, world.Point{X: 7.5}))
	apptest.Eventually(t, "the push is over", func() bool { return conn.Me().Position == goal && !conn.Pushed() })
}
