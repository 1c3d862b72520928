package realm

import (
	"bytes"
	"context"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"sync"
	"testing"

	"github.com/VictoriaMetrics/metrics"
	"github.com/coder/websocket"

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

// logBook is a log that a test may read while it is written.
type logBook struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (l *logBook) Write(b []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(b)
}

func (l *logBook) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

// rig is a running realm with one map, on loopback.
type rig struct {
	*Realm
	t       *testing.T
	logged  logBook
	address *net.UDPAddr
	url     string

	// stop returns what Close did.
	stop func() error
}

func start(t *testing.T, o Options) *rig {
	r := &rig{t: t}
	o.Store = must(store.Open(filepath.Join(t.TempDir(), "world.db")))
	o.UDP = must(net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)}))
	o.Metrics, o.Log = metrics.NewSet(), slog.New(slog.NewTextHandler(&r.logged, nil))
	r.Realm, r.address = must(Open(o)), o.UDP.LocalAddr().(*net.UDPAddr)
	r.SetMap(&world.MapData{Name: "field", Revision: 1, ZoneSize: 32, Bounds: patch.Rect{Width: 8, Height: 8}})
	if err := r.Resume(world.Sharding{}); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { r.Run(ctx) })
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if err := r.ServeWebSocket(w, request, nil); err != nil {
			t.Error(err)
		}
	}))
	r.url = server.URL
	r.stop = sync.OnceValue(func() error {
		cancel()
		running.Wait()
		server.Close()
		defer o.Store.Close()
		return r.Close()
	})
	t.Cleanup(func() {
		if ctx.Err() != nil {
			return // the test has stopped it, and judged how that went
		}
		if err := r.stop(); err != nil {
			t.Error(err)
		}
	})
	return r
}

// enter opens a session for a new character.
func (r *rig) enter() wire.Entry {
	var id world.ID
	if err := r.Apply(func(tx *world.Tx) error { id = must(tx.CreateCharacter("account", "")).ID(); return nil }); err != nil {
		r.t.Fatal(err)
	}
	return must(r.Enter("account", id, 0, ""))
}

func (r *rig) dial(entry wire.Entry) *websocket.Conn {
	conn, _, err := websocket.Dial(r.t.Context(), r.url+"?ticket="+entry.Ticket, nil) //nolint:bodyclose // Dial does
	if err != nil {
		r.t.Fatal(err)
	}
	r.t.Cleanup(func() { _ = conn.CloseNow() })
	return conn
}
