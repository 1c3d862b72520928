package e2e

import (
	"context"
	"log/slog"
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/everacre/everacre/api"
	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

var visit = world.NewMessage[world.Instance]("visit")

// housing is a game whose players go to any instance that they describe.
func housing() *world.Game {
	game := &world.Game{}
	visit.Handle(game, func(tx *world.Tx, player *world.Entity, spec world.Instance) error {
		name, err := tx.Instance(spec)
		if err != nil {
			return err
		}
		start, _ := tx.Start(name)
		return player.Teleport(start)
	})
	return game
}

// serveHousing runs that game on a folder until stop is called, or the test ends.
func serveHousing(t testing.TB, dir string) (server *api.Server, stop func()) {
	t.Helper()
	server, err := api.New(api.Config{
		Game: housing(), Dir: dir, DB: dir + ".db", HTTP: "127.0.0.1:0", UDP: "127.0.0.1:0",
		AdminToken: apptest.AdminToken, Log: slog.New(slog.DiscardHandler),
	})
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- server.Run(ctx) }()
	stop = sync.OnceFunc(func() {
		http.DefaultClient.CloseIdleConnections()
		cancel()
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(stop)
	return server, stop
}

func (p sdkPlayer) visit(spec world.Instance) client.View {
	p.t.Helper()
	if err := client.Send(p.Conn, visit, spec); err != nil {
		p.t.Fatal(err)
	}
	p.await("another place", func(e client.Event) bool { return e.Kind == client.MapChanged && p.View().Instance != "" })
	p.await("its zones", func(e client.Event) bool { return e.Kind == client.ZonesLoaded })
	return p.View()
}

func TestAHouseIsThereAfterARestart(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "world")
	apptest.NewMap(20, "Ground").Save(t, dir, "house")
	server, stop := serveHousing(t, dir)
	ada := playAs(t, client.New(server.URL()), "Ada", nil)
	ada.await("the first zones", func(e client.Event) bool { return e.Kind == client.ZonesLoaded })
	first := ada.visit(world.Instance{Map: "house", Key: "Ada's <house>", Saved: true})
	field := ada.visit(world.Instance{Map: "house", Key: "Ada's field", Saved: true, Width: 100, Height: 8})
	if first.Map != "house" || len(first.Zones) == 0 || first.Generated != (patch.Rect{}) {
		t.Errorf("in a copy, the view is %+v", first)
	}
	if field.Instance == first.Instance || len(field.Zones) != 0 || field.Generated != (patch.Rect{Width: 100, Height: 8}) {
		t.Errorf("in a generated one, the view is %+v", field)
	}
	corner := world.Point{X: 55.5, Y: 6.5} // outside the builder's map
	ada.WalkTo(corner, 10)
	apptest.Eventually(t, "the server has her in the corner", func() (there bool) {
		noError(t, server.Apply(func(tx *world.Tx) error { there = tx.Character("Ada").Position() == corner; return nil }))
		return there
	})
	stop()

	server, _ = serveHousing(t, dir)
	noError(t, server.Apply(func(tx *world.Tx) error {
		if got := tx.Character("Ada").Place(); got != (world.Place{Map: field.Instance, Point: corner}) {
			t.Errorf("after a restart, Ada is at %v", got)
		}
		return nil
	}))
	admin := func(status int, route, body string) string {
		return apptest.Expect(t, status, server.URL(), route, apptest.AdminToken, body)
	}
	census := "GET /v1/admin/entities?map=" + first.Instance
	if answer := admin(200, census, ""); !strings.Contains(answer, `"total":0`) || !strings.Contains(answer, `"map":"house"`) {
		t.Errorf("of a closed and empty house, an admin is told %s", answer)
	}
	admin(201, "POST /v1/admin/entities", `{"kind":"gift","map":"`+first.Instance+`","x":1,"y":1}`)
	bo := playAs(t, client.New(server.URL()), "Bo", nil)
	if got := bo.visit(world.Instance{Map: "house", Key: "Ada's <house>", Saved: true}); got.Instance != first.Instance {
		t.Errorf("the key leads to %q, want %q", got.Instance, first.Instance)
	}
	apptest.Eventually(t, "Bo sees the gift", func() bool { return len(bo.Entities()) == 1 })
	noError(t, server.Apply(func(tx *world.Tx) error { tx.DeleteInstance(first.Instance); return nil }))
	bo.await("the way out", func(e client.Event) bool { return e.Kind == client.MapChanged && bo.View().Instance == "" })
	admin(404, census, "")
}

func TestJavaScriptInInstances(t *testing.T) {
	t.Parallel()
	needPackages(t)
	if output, err := nodeCommand(t, "instances.js", "EVERACRE_URL="+serveGame(t, housing())).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestTheConsoleShowsInstances(t *testing.T) {
	t.Parallel()
	script := nodeCommand(t, "instances-console.js", needChromium(t), "EVERACRE_URL="+serveGame(t, housing()))
	if output, err := script.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}
