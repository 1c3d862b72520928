package swarm_test

import (
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/everacre/everacre/api"
	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/api/swarm"
	"github.com/everacre/everacre/world"
)

const players = 20

// serve runs a server with two small maps, and returns a short swarm for it.
func serve(t *testing.T, config api.Config) (*api.Server, *relay, swarm.Options) {
	config.Dir, config.Game = filepath.Join(t.TempDir(), "world"), &world.Game{}
	config.HTTP, config.AdminToken, config.Log = "127.0.0.1:0", apptest.AdminToken, slog.New(slog.DiscardHandler)
	world.Chat.Handle(config.Game, world.Say)
	apptest.NewMap(30, "Ground").Save(t, config.Dir, "field")
	apptest.NewMap(15, "Ground").Save(t, config.Dir, "yard")
	r := newRelay(t, &config)
	server, err := api.New(config)
	if err != nil { // another test may have taken the port
		r = newRelay(t, &config)
		server, err = api.New(config)
	}
	if err != nil {
		t.Fatal(err)
	}
	var running sync.WaitGroup
	running.Go(func() {
		if err := server.Run(t.Context()); err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(running.Wait)
	return server, r, swarm.Options{URL: server.URL(), AdminToken: apptest.AdminToken, Map: "field", Players: players, Duration: time.Second}
}

// together runs tests that mostly wait all at once, however few the cores.
func together(t *testing.T, tests map[string]func(*testing.T)) {
	var running sync.WaitGroup
	for name, test := range tests {
		running.Go(func() { t.Run(name, test) })
	}
	running.Wait()
}

func runWell(t *testing.T, o swarm.Options) swarm.Result {
	t.Helper()
	r, err := swarm.Run(t.Context(), o)
	if err != nil || r.Players != o.Players || r.Samples == 0 || r.Disconnects+r.Ghosts+r.Missing > 0 {
		t.Fatalf("%+v, %v", r, err)
	}
	return r
}

func TestTransports(t *testing.T) {
	t.Parallel()
	tests := map[string]func(*testing.T){}
	for name, c := range map[string]struct {
		transport swarm.Transport
		secure    bool
		network   swarm.Network
	}{
		"udp":     {transport: swarm.UDP},
		"ws":      {transport: swarm.WebSocket},
		"wss":     {transport: swarm.WebSocket, secure: true},
		"slow ws": {transport: swarm.WebSocket, network: swarm.Network{RoundTrip: 200 * time.Millisecond, Jitter: 60 * time.Millisecond}},
	} {
		tests[name] = func(t *testing.T) {
			var config api.Config
			var trust tls.Config
			if c.secure {
				config.TLSCert, config.TLSKey = filepath.Join(t.TempDir(), "cert"), filepath.Join(t.TempDir(), "key")
				trust.RootCAs = apptest.WriteCertificate(t, config.TLSCert, config.TLSKey)
			}
			_, relay, o := serve(t, config)
			var fewest, most int
			o.Transport, o.Network, o.TLS, o.Chat = c.transport, c.network, &trust, true
			o.OnViews = func(f, m int) { fewest, most = f, m }
			r := runWell(t, o)
			if fewest != players || most != players || r.MeanVisible != players-1 || r.DownBytesPerClientSecond == 0 {
				t.Errorf("bots hold %d to %d entities: %+v", fewest, most, r)
			}
			if r.ChatSaid == 0 || r.ChatHeard != r.ChatSaid || r.ChatDelayMillis < float64(c.network.RoundTrip.Milliseconds()) {
				t.Errorf("the chat: %+v", r)
			}
			if usedUDP := relay.ports.Load() > 0; usedUDP != (c.transport == swarm.UDP) {
				t.Errorf("%d UDP ports were used", relay.ports.Load())
			}
		}
	}
	together(t, tests)
}

func TestOptions(t *testing.T) {
	t.Parallel()
	together(t, map[string]func(*testing.T){
		"every port changes once": func(t *testing.T) {
			_, relay, o := serve(t, api.Config{})
			o.ChangePorts = true
			runWell(t, o)
			// The kernel may give one bot the port that another has just left.
			if ports := relay.ports.Load(); ports < 2*players-2 || ports > 2*players {
				t.Errorf("%d bots used %d ports", players, ports)
			}
		},
		"maps share the bots by size": func(t *testing.T) {
			_, _, o := serve(t, api.Config{})
			enough := make(chan struct{})
			var fewest, most, ticks int
			o.MoreMaps, o.Duration, o.Enough = []string{"yard"}, time.Hour, enough
			o.OnViews = func(f, m int) {
				fewest, most = f, m
				if ticks++; ticks == 10 {
					close(enough)
				}
			}
			if runWell(t, o); fewest != 4 || most != 16 {
				t.Errorf("bots hold %d to %d entities", fewest, most)
			}
		},
	})
}

func TestJudgeCanFail(t *testing.T) {
	t.Parallel()
	together(t, map[string]func(*testing.T){
		"on no samples": func(t *testing.T) {
			_, _, o := serve(t, api.Config{})
			_, errs, err := apptest.Run(t, "swarm", o.URL, "--map", o.Map, "--players", "1", "--seconds", "0.2", "--admin-token", o.AdminToken)
			if err == nil || !strings.Contains(errs, swarm.ErrNoSamples.Error()) {
				t.Errorf("%v: %s", err, errs)
			}
		},
		"on bots that left and are shown": func(t *testing.T) {
			_, relay, o := serve(t, api.Config{})
			o.Players, o.Moves = 4, "idle"
			o.OnPhase = func(p swarm.Phase) { relay.deaf.Store(p == swarm.Settling) }
			if r, err := swarm.Run(t.Context(), o); err != nil || r.Players != 4 || r.Ghosts != 2*2 {
				t.Errorf("two watchers hold two who have left: %+v, %v", r, err)
			}
		},
		"on a stranger that left and is shown": func(t *testing.T) {
			_, relay, o := serve(t, api.Config{})
			o.Players, o.Moves = 1, "idle"
			ctx, leave := context.WithCancel(t.Context())
			defer leave()
			in, gone := make(chan struct{}), make(chan struct{})
			stranger := o
			stranger.Transport, stranger.Duration = swarm.WebSocket, time.Hour
			stranger.OnPhase = func(p swarm.Phase) {
				if p == swarm.WarmingUp {
					close(in)
				}
			}
			go func() {
				defer close(gone)
				_, _ = swarm.Run(ctx, stranger)
			}()
			<-in
			o.OnPhase = func(p swarm.Phase) {
				if p == swarm.Settling {
					relay.mute.Store(true)
					leave()
					<-gone
				}
			}
			if r, err := swarm.Run(t.Context(), o); !errors.Is(err, swarm.ErrNoSamples) || r.Ghosts != 1 {
				t.Errorf("%+v, %v", r, err)
			}
		},
		"on a WebSocket that ends": func(t *testing.T) {
			server, _, o := serve(t, api.Config{})
			o.Transport = swarm.WebSocket
			o.OnPhase = func(p swarm.Phase) {
				if p == swarm.Measuring {
					_ = server.Apply(func(tx *world.Tx) error { tx.Players()[0].Kick(""); return nil })
				}
			}
			if r, err := swarm.Run(t.Context(), o); err != nil || r.Disconnects != 1 || r.Players != players-1 || r.Ghosts != 0 {
				t.Errorf("%+v, %v", r, err)
			}
		},
	})
}

func TestWebSocketRefusesFaultsOfDatagrams(t *testing.T) {
	for want, o := range map[string]swarm.Options{
		"--loss":         {Transport: swarm.WebSocket, Network: swarm.Network{Loss: 0.1}},
		"--duplicates":   {Transport: swarm.WebSocket, Network: swarm.Network{Duplicates: 0.1}},
		"--change-ports": {Transport: swarm.WebSocket, ChangePorts: true},
		`not "tcp"`:      {Transport: "tcp"},
	} {
		o.Players, o.Duration, o.AdminToken = 2, time.Second, "token"
		if _, err := swarm.Run(t.Context(), o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
