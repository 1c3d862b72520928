package e2e

import (
	"context"
	"fmt"
	"log/slog"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/everacre/everacre/api"
	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/world"
)

// numbered is one of a stream of messages. From a client, it may name a map to go to.
type numbered struct {
	N  int    `json:"n"`
	To string `json:"to,omitempty"`
}

var (
	// A step is answered with an echo, which says how many the game has had. It is
	// refused unless that is its own number.
	stepMessage = world.NewMessage[numbered]("step")
	echoMessage = world.NewMessage[numbered]("echo")
	// A beat is sent to each player in each tick, wherever it is.
	beatMessage = world.NewMessage[numbered]("beat")

	stepsHad  = world.NewComponent[int]("steps", world.Owner)
	beatsSent = world.NewComponent[int]("beats", world.Owner)
)

// crossingGame counts joins in visits.
func crossingGame(visits *atomic.Int32) *world.Game {
	game := &world.Game{}
	game.Declare(stepsHad, beatsSent)
	game.OnJoin(func(tx *world.Tx, player *world.Entity) error {
		visits.Add(1)
		coin, err := tx.Spawn(world.Spawn{Kind: "coin"})
		if err != nil {
			return err
		}
		coin.SetOwner(player)
		coin.ShareWith([]string{player.Name()})
		player.JoinGroup(player.Name())
		if player.Name() == "Hasty" {
			return player.Teleport(world.Place{Map: "east", Point: world.Point{X: 8.5, Y: 8.5}})
		}
		return nil
	})
	stepMessage.Handle(game, func(_ *world.Tx, from *world.Entity, step numbered) error {
		had, _ := stepsHad.Get(from)
		if had++; step.N != had {
			return world.Refusal(fmt.Sprintf("step %d came in place of %d", step.N, had))
		}
		stepsHad.Set(from, had)
		echoMessage.Send(from, numbered{N: had})
		if step.To == "" {
			return nil
		}
		return from.Teleport(world.Place{Map: step.To, Point: world.Point{X: 8.5, Y: 8.5}})
	})
	game.OnTick(func(tx *world.Tx) error {
		for _, player := range tx.Players() {
			sent, _ := beatsSent.Get(player)
			beatsSent.Set(player, sent+1)
			beatMessage.Send(player, numbered{N: sent + 1})
		}
		return nil
	})
	return game
}

// shardedFolder has four maps of 16 by 16 tiles. Players start at 8.5,8.5 of "west", whose
// eastern edge meets "east". A warp at 8,10 of that leads to "north". These three are in
// three shards, and "cellar" is in that of "west".
func shardedFolder(t testing.TB) string {
	dir := filepath.Join(t.TempDir(), "world")
	for _, name := range []string{"west", "east", "north", "cellar"} {
		m := apptest.NewMap(16, "Ground")
		if name == "east" {
			m.Extra = `<objectgroup id="2" name="Things"><object id="1" type="warp" x="0" y="160" width="256" height="16"><properties>
<property name="dest_map" value="north"/><property name="dest_x" value="8"/><property name="dest_y" value="2"/></properties></object></objectgroup>`
		}
		m.Save(t, dir, name)
	}
	apptest.WriteFile(t, filepath.Join(dir, "land.world"), []byte(`{"type": "world", "maps": [
{"fileName": "west.tmx", "x": 0, "y": 0, "width": 256, "height": 256},
{"fileName": "east.tmx", "x": 256, "y": 0, "width": 256, "height": 256}]}`))
	apptest.WriteFile(t, filepath.Join(dir, "world.yaml"), []byte("start: {map: west, x: 8, y: 8}\nshards:\n  east: [east]\n  north: [north]\n"))
	return dir
}

// serveShards runs crossingGame on a shardedFolder until the test ends.
func serveShards(t testing.TB) (server *api.Server, visits *atomic.Int32) {
	visits = new(atomic.Int32)
	return serveCrossings(t, shardedFolder(t), nil, visits), visits
}

// serveCrossings runs a lone server if cluster is nil.
func serveCrossings(t testing.TB, dir string, cluster api.Cluster, visits *atomic.Int32) *api.Server {
	server, err := api.New(api.Config{
		Game: crossingGame(visits), Dir: dir, DB: filepath.Join(t.TempDir(), "world.db"), Cluster: cluster,
		HTTP: "127.0.0.1:0", UDP: "127.0.0.1:0", AdminToken: apptest.AdminToken, Log: slog.New(slog.DiscardHandler),
	})
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- server.Run(ctx) }()
	t.Cleanup(func() {
		cancel()
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})
	return server
}

// traveller is a player of crossingGame, who checks each event that it reads.
type traveller struct {
	sdkPlayer
	steps, echoes, beats, itemNews int
}

func travel(t testing.TB, url, name string, timeline bool) *traveller {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), apptest.Patience)
	defer cancel()
	login := client.New(url)
	conn, err := login.Play(ctx, name, client.Options{SkipAssets: true, Timeline: timeline})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return &traveller{sdkPlayer: sdkPlayer{conn, t, login}}
}

func (p *traveller) step(to string) {
	p.t.Helper()
	p.steps++
	if err := client.Send(p.Conn, stepMessage, numbered{p.steps, to}); err != nil {
		p.t.Fatal(err)
	}
}

func (p *traveller) follow(what string, fits func(client.Event) bool) {
	p.t.Helper()
	p.await(what, func(e client.Event) bool {
		p.check(e)
		return fits(e)
	})
}

func (p *traveller) check(e client.Event) {
	p.t.Helper()
	if e.Kind == client.Reconnecting || e.Kind == client.Reconnected || e.Name == world.Failed.Name() || e.Kind == client.Left && e.Entity == p.ID() {
		p.t.Fatalf("the player was told %s %s %s", e.Kind, e.Name, e.JSON)
	}
	if e.Kind == client.ItemChanged || e.Kind == client.SharedChanged {
		if p.itemNews++; p.itemNews > 2 {
			p.t.Fatal("the coin in the bag has changed since it came, owned and shared")
		}
	}
	for message, count := range map[world.Message[numbered]]*int{echoMessage: &p.echoes, beatMessage: &p.beats} {
		if m, ok := client.Read(e, message); ok {
			if *count++; m.N != *count {
				p.t.Fatalf("%s %d came in place of %d", e.Name, m.N, *count)
			}
		}
	}
}

// arrive reads events until the player can move on a map.
func (p *traveller) arrive(name string) {
	p.t.Helper()
	p.follow("the map "+name, func(e client.Event) bool { return e.Kind == client.MapChanged && e.Name == name })
	p.follow("the zones of "+name, func(e client.Event) bool { return e.Kind == client.ZonesLoaded && e.Name == name })
}
