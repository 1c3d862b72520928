package realm

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/VictoriaMetrics/metrics"
	"github.com/coder/websocket"

	"github.com/everacre/everacre/api/internal/apptest"
	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/store"
	"github.com/everacre/everacre/world"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// plugIn runs a realm, and connects one player to it over a WebSocket.
func plugIn(t *testing.T, game *world.Game) (*Realm, *websocket.Conn) {
	db := must(store.Open(filepath.Join(t.TempDir(), "world.db")))
	udp := must(net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)}))
	r := must(Open(Options{Game: game, Store: db, UDP: udp, Metrics: metrics.NewSet(), Log: slog.New(slog.DiscardHandler)}))
	r.SetMap(&world.MapData{Name: "field", Revision: 1, ZoneSize: 32, Bounds: patch.Rect{Width: 8, Height: 8}})
	ctx, stop := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { r.Run(ctx) })
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if err := r.ServeWebSocket(w, request, nil); err != nil {
			t.Error(err)
		}
	}))
	t.Cleanup(func() {
		stop()
		running.Wait()
		server.Close()
		if err := r.Close(); err != nil {
			t.Error(err)
		}
		db.Close()
	})
	var id world.ID
	if err := r.Apply(func(tx *world.Tx) error { id = must(tx.CreateCharacter("account", "")).ID(); return nil }); err != nil {
		t.Fatal(err)
	}
	conn, _, err := websocket.Dial(ctx, server.URL+"?ticket="+must(r.Enter("account", id, 0, "")).Ticket, nil) //nolint:bodyclose // Dial does
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.CloseNow() })
	return r, conn
}

func TestWebSocketThatReadsNothingIsDroppedWhileTicksGoOn(t *testing.T) {
	flood, game := world.NewMessage[string]("flood"), &world.Game{}
	left := make(chan struct{})
	game.OnLeave(func(*world.Tx, *world.Entity) error { close(left); return nil })
	game.OnTick(func(tx *world.Tx) error {
		for _, player := range tx.Players() {
			for range 16 {
				flood.Send(player, strings.Repeat("x", 60_000))
			}
		}
		return nil
	})
	r, _ := plugIn(t, game)
	<-left
	apptest.Eventually(t, "the player to be gone", func() bool { return r.Players() == 0 })
	if expired := r.hubs.Stats.Expired.Load(); expired != 0 {
		t.Error("it was dropped for its silence, and not for its backlog")
	}
}

func TestWebSocketFloodIsReadAtItsRate(t *testing.T) {
	r, conn := plugIn(t, nil)
	const pipeBurst, pipeRate = 500, 1000
	const packets = pipeBurst + pipeRate/4
	began := r.clock.now()
	for range packets {
		if err := conn.Write(t.Context(), websocket.MessageBinary, new(wire.Packet).Append(nil)); err != nil {
			t.Fatal(err)
		}
	}
	apptest.Eventually(t, "every packet to be read", func() bool {
		read := int64(r.hubs.Stats.PacketsIn.Load())
		// A slow machine only reads fewer. The slack is for rounding the time.
		if allowed := pipeBurst + (r.clock.now()-began+2)*pipeRate/1000; read > allowed {
			t.Fatalf("read %d packets when %d were allowed", read, allowed)
		}
		return read == packets
	})
}

func TestWebSocketMessageOverAPacketEndsTheSession(t *testing.T) {
	r, conn := plugIn(t, nil)
	if err := conn.Write(t.Context(), websocket.MessageBinary, make([]byte, wire.MaxPacket+1)); err != nil {
		t.Fatal(err)
	}
	var err error
	for err == nil {
		_, _, err = conn.Read(t.Context())
	}
	if websocket.CloseStatus(err) != websocket.StatusMessageTooBig {
		t.Errorf("closed with %v", err)
	}
	apptest.Eventually(t, "the session to end", func() bool { return r.hubs.Stats.Sessions.Load() == 0 })
}
