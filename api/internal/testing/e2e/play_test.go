package e2e

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/everacre/everacre/api"
	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/move"
)

// sdkPlayer is a guest who plays through the Go SDK.
type sdkPlayer struct {
	*client.Conn
	t     testing.TB
	login *client.Client
}

func playAs(t testing.TB, login *client.Client, name string, cache *client.Cache) sdkPlayer {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), apptest.Patience)
	defer cancel()
	conn, err := login.Play(ctx, name, client.Options{Cache: cache, SkipAssets: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return sdkPlayer{conn, t, login}
}

// await reads events up to one that fits.
func (p sdkPlayer) await(what string, fits func(client.Event) bool) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.t.Context(), apptest.Patience)
	defer cancel()
	for {
		event, err := p.Next(ctx)
		if err != nil {
			p.t.Fatalf("waiting for %s: %v", what, err)
		}
		if fits(event) {
			return
		}
	}
}

func (p sdkPlayer) awaitZone(at patch.Coord) {
	p.t.Helper()
	p.await(fmt.Sprint("zone ", at), func(e client.Event) bool { return e.Kind == client.ZonesLoaded && slices.Contains(e.Zones, at) })
}

func (p sdkPlayer) awaitSightOf(other sdkPlayer, at world.Point) {
	p.t.Helper()
	apptest.Eventually(p.t, fmt.Sprint("the other player is seen at rest at ", at), func() bool {
		e, _ := p.Entity(other.ID())
		return e.Position == at && e.Velocity == world.Point{}
	})
}

// embed runs a server in this process until the test ends.
func embed(t *testing.T, dir string, game *world.Game) *api.Server {
	server, err := api.New(api.Config{
		Game: game, Dir: dir, DB: filepath.Join(t.TempDir(), "world.db"), HTTP: "127.0.0.1:0", UDP: "127.0.0.1:0",
		AdminToken: apptest.AdminToken, Log: slog.New(slog.DiscardHandler),
	})
	noError(t, err)
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- server.Run(ctx) }()
	t.Cleanup(func() {
		http.DefaultClient.CloseIdleConnections()
		cancel()
		noError(t, <-ended)
	})
	return server
}

func TestTwoPlayersOnTheStarterWorld(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "world")
	server := apptest.Start(t, "serve", dir)
	ada, bo := playAs(t, client.New(server.URL), "Ada", nil), playAs(t, client.New(server.URL), "Zoé", nil)
	start := ada.Me().Position
	ada.awaitSightOf(bo, start)
	bo.awaitSightOf(ada, start)

	// Ada keeps walking north, into the fountain.
	atTheWall, goal := world.Point{X: 30.5, Y: 25 + 77.0/256}, world.Point{X: 35.5, Y: 26.5}
	ada.Steer(world.Point{Y: -5})
	if !bo.WalkTo(goal, 2) {
		t.Fatal("there is no way across the square")
	}
	apptest.Eventually(t, "Ada sees the other under way, or there", func() bool {
		e, _ := ada.Entity(bo.ID())
		return e.Position.X > start.X
	})
	ada.awaitSightOf(bo, goal)
	bo.awaitSightOf(ada, atTheWall)
	if got := ada.Me().Position; got != atTheWall || ada.Stats().Corrections+bo.Stats().Corrections > 0 {
		t.Errorf("Ada is at %v, with %+v", got, ada.Stats())
	}

	old, _ := ada.Cache().Zone("village", patch.Coord{})
	ada.Events()
	bo.Events()
	setFirstTile(t, filepath.Join(dir, "village.tmx"), 0)
	for _, p := range []sdkPlayer{ada, bo} {
		p.awaitZone(patch.Coord{})
		if zone, stamp := p.Cache().Zone("village", patch.Coord{}); stamp.Version != 2 || zone.Planes[0].Cells[0] == old.Planes[0].Cells[0] {
			t.Errorf("the zone is at version %d, with the tile %v", stamp.Version, zone.Planes[0].Cells[0])
		}
	}

	noError(t, ada.Close())
	noError(t, bo.Close())
	noError(t, server.Stop())
	login := client.New(apptest.Start(t, "serve", dir).URL)
	login.SetToken(bo.login.Token())
	if back := playAs(t, login, "ZOE\u0301", nil); back.ID() != bo.ID() || back.Me().Position != goal {
		t.Errorf("character %d came back at %v", back.ID(), back.Me().Position)
	}
}

// syncMeter counts the bytes of the answers that carry zones.
type syncMeter struct{ bytes atomic.Int64 }

func (m *syncMeter) RoundTrip(r *http.Request) (*http.Response, error) {
	response, err := http.DefaultTransport.RoundTrip(r)
	if err == nil && (r.URL.Path == "/v1/sync" || strings.HasPrefix(r.URL.Path, "/v1/maps")) {
		response.Body = struct {
			io.Reader
			io.Closer
		}{io.TeeReader(response.Body, m), response.Body}
	}
	return response, err
}

func (m *syncMeter) Write(data []byte) (int, error) {
	m.bytes.Add(int64(len(data)))
	return len(data), nil
}

func TestAStaleZoneIsPatchedWhenThePlayerComesNear(t *testing.T) {
	t.Parallel()
	dir, cacheDir, far := t.TempDir(), t.TempDir(), patch.Coord{X: 3}
	plain, random := apptest.NewMap(128, "Ground"), rand.New(rand.NewPCG(1, 1))
	for i := range plain.Layers[0].Cells {
		plain.Layers[0].Cells[i] = 1 + random.IntN(4096) // so a whole zone takes 1,536 bytes at least
	}
	plain.Extra = `<objectgroup id="9" name="Things"><object id="1" type="start" x="880" y="80"/></objectgroup>`
	plain.Save(t, dir, "plain")
	server := apptest.Start(t, "serve", dir)
	runSync(t, server.URL, "--cache", cacheDir)
	plain.Set(0, 100, 5, 0).Save(t, dir, "plain")
	awaitRevision(t, server, "plain", 2)

	cache, err := client.OpenCache(cacheDir)
	noError(t, err)
	login, meter := client.New(server.URL), &syncMeter{}
	login.HTTP = &http.Client{Transport: meter}
	ada := playAs(t, login, "", cache)
	if _, stamp := cache.Zone("plain", far); stamp.Version != 1 {
		t.Fatalf("the far zone is at version %d before she comes near", stamp.Version)
	}
	meter.bytes.Store(0)
	ada.Steer(world.Point{X: 10})
	ada.awaitZone(far)
	if got := meter.bytes.Load(); got == 0 || got > 300 {
		t.Errorf("%d bytes were fetched for one tile", got)
	}
	noError(t, ada.Close())
	cache, err = client.OpenCache(cacheDir)
	noError(t, err)
	if zone, stamp := cache.Zone("plain", far); stamp.Version != 2 || zone.Planes[0].Cells[5*32+4] != (patch.Tile{}) {
		t.Errorf("on disk, the zone is at version %d", stamp.Version)
	}
}

func TestMessagesLargerThanADatagram(t *testing.T) {
	t.Parallel()
	ask, answer, shout := world.NewMessage[string]("ask"), world.NewMessage[string]("answer"), world.NewMessage[string]("shout")
	game := &world.Game{}
	ask.Handle(game, func(_ *world.Tx, from *world.Entity, text string) error {
		answer.Send(from, strings.ToUpper(text))
		shout.Broadcast(from, text)
		return nil
	})
	url := embed(t, filepath.Join(t.TempDir(), "world"), game).URL()
	ada, bo := playAs(t, client.New(url), "Ada", nil), playAs(t, client.New(url), "Bo", nil)

	var texts []string
	for i, size := range []int{1, 1199, 64<<10 - 2, 2, 5000, 64<<10 - 2} {
		text := make([]byte, size)
		for j := range text {
			text[j] = 'a' + byte((i+j*j/7)%26)
		}
		texts = append(texts, string(text))
		noError(t, client.Send(ada.Conn, ask, string(text)))
	}
	if err := client.Send(ada.Conn, ask, strings.Repeat("x", 64<<10-1)); err == nil {
		t.Error("a message over the limit was taken")
	}
	expect := func(p sdkPlayer, m world.Message[string], want string) {
		p.await(m.Name(), func(e client.Event) bool {
			got, ok := client.Read(e, m)
			if ok && got != want {
				t.Fatalf("%s: got %d bytes, want %d: %.20q", m.Name(), len(got), len(want), got)
			}
			return ok
		})
	}
	for _, text := range texts {
		expect(ada, answer, strings.ToUpper(text))
		expect(bo, shout, text)
	}
}

func TestARecordedPathAPoseAndACrash(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "world")
	server := apptest.Start(t, "serve", dir)
	ada, bo := playAs(t, client.New(server.URL), "Ada", nil), playAs(t, client.New(server.URL), "Bo", nil)
	start, began := ada.Me().Position, time.Now()
	goal := start.Add(world.Point{X: 2})
	ada.SetPose(move.Pose{Animation: 7})
	seen := func() bool {
		ada.Record(start.Add(world.Point{X: min(4*time.Since(began).Seconds(), 2)}))
		e, _ := bo.Entity(ada.ID())
		place, _ := client.Get(e, world.Location)
		return place.Map == "village" && place.Distance(goal) < 0.1 && e.Animation == 7
	}
	apptest.Eventually(t, "Bo sees her pose at the end of the path", seen)

	// Nobody says goodbye, so the clients must notice the silence.
	server.Kill()
	ada.await("the loss", func(e client.Event) bool { return e.Kind == client.Reconnecting })
	if err := client.Send(ada.Conn, world.Chat, world.ChatLine{Text: "hello?"}); !errors.Is(err, client.ErrReconnecting) {
		t.Errorf("sending with no server: %v", err)
	}
	apptest.Start(t, "serve", dir, "--http", strings.TrimPrefix(server.URL, "http://"))
	for _, p := range []sdkPlayer{ada, bo} {
		p.await("the return", func(e client.Event) bool { return e.Kind == client.Reconnected })
	}
	apptest.Eventually(t, "Bo sees the same again", seen)
}

func TestATakeoverInAnInstanceAndAKick(t *testing.T) {
	t.Parallel()
	server := embed(t, filepath.Join(t.TempDir(), "world"), nil)
	ada, bo := playAs(t, client.New(server.URL()), "Ada", nil), playAs(t, client.New(server.URL()), "Bo", nil)
	inside := world.Point{X: 26.5, Y: 26.5}
	bo.awaitSightOf(ada, ada.Me().Position)
	noError(t, server.Do(t.Context(), func(tx *world.Tx) error {
		name, err := tx.OpenInstance("village")
		return errors.Join(err, tx.Entity(ada.ID()).Teleport(world.Place{Map: name, Point: inside}))
	}))
	bo.await("Ada to go", func(e client.Event) bool { return e.Kind == client.Left && e.Entity == ada.ID() })

	again := playAs(t, ada.login, "Ada", nil)
	if _, sees := again.Entity(bo.ID()); sees || again.Me().Position != inside || again.View().Map != "village" {
		t.Errorf("she is at %v on %s; sees Bo: %v", again.Me().Position, again.View().Map, sees)
	}
	noError(t, server.Apply(func(tx *world.Tx) error { tx.Entity(ada.ID()).Kick("bedtime"); return nil }))
	apptest.Eventually(t, "both sessions end", func() bool { return ada.Err() != nil && again.Err() != nil })
	if !errors.Is(ada.Err(), client.ErrReplaced) || !errors.Is(again.Err(), client.ErrKicked) || !strings.Contains(again.Err().Error(), "bedtime") {
		t.Errorf("they ended with %v, and %v", ada.Err(), again.Err())
	}
	bo.awaitSightOf(playAs(t, ada.login, "Ada", nil), bo.Me().Position)
}
