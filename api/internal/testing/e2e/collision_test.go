package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/world"
)

var shutDoor = world.NewMessage[bool]("door")

// narrowDoor serves that case at a precision of 4. Players start below its jambs,
// and can put a door in front of them. Unless warps is set, the warp between them is off.
func narrowDoor(t *testing.T, warps bool) string {
	dir := filepath.Join(t.TempDir(), "world")
	noError(t, os.CopyFS(dir, os.DirFS(filepath.Join(apptest.Root(), "content", "testdata", "cases", "narrow-door"))))
	noError(t, os.WriteFile(filepath.Join(dir, "world.yaml"), []byte("start: a\ncollision: {precision: 4}\n"), 0o644))
	game := &world.Game{}
	game.OnJoin(func(_ *world.Tx, player *world.Entity) error {
		world.NoWarps.Set(player, !warps)
		return nil
	})
	shutDoor.Handle(game, func(tx *world.Tx, _ *world.Entity, shut bool) error {
		at := world.Place{Map: "a", Point: world.Point{X: 3, Y: 2.25}}
		if !shut {
			tx.Near(at, 0)[0].Remove()
			return nil
		}
		door, err := tx.Spawn(world.Spawn{Kind: "door", At: at})
		if err == nil {
			world.Blocks.Set(door, world.Block{Width: 2, Height: 0.5})
		}
		return err
	})
	return serveFolder(t, dir, game)
}

func TestTheGoSDKPassesBetweenJambs(t *testing.T) {
	for _, warps := range []bool{false, true} {
		conn, err := client.New(narrowDoor(t, warps)).Play(t.Context(), "Ada", client.Options{SkipAssets: true})
		noError(t, err)
		defer conn.Close()
		conn.Steer(world.Point{Y: -10})
		apptest.Eventually(t, "she is through", func() bool {
			if warps {
				return conn.View().Map == "b"
			}
			return conn.Me().Position == world.Point{X: 3, Y: 77.0 / 256}
		})
		for _, event := range conn.Events() {
			if event.Kind == client.Corrected {
				t.Errorf("with warps %t, she was corrected", warps)
			}
		}
	}
}

func TestDoorsAndJambsInABrowser(t *testing.T) {
	t.Parallel()
	chromium := needChromium(t)
	if output, err := nodeCommand(t, "collision.js", chromium, "EVERACRE_URL="+narrowDoor(t, false)).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestTheReleasedJavaScriptSDKPlaysOnWholeCells(t *testing.T) {
	t.Parallel()
	needPackages(t)
	sdk := filepath.Join(releasedTree(t), "api", "internal", "web", "sdk", "everacre.js")
	if output, err := nodeCommand(t, "released-collision.js", "EVERACRE_SDK="+sdk, "EVERACRE_URL="+narrowDoor(t, false)).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}
