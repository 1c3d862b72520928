package api

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/store"
	"github.com/everacre/everacre/world"
)

const testPassword = "correct horse"

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// testConfig is for the starter world, on free ports.
func testConfig(t testing.TB) Config {
	dir := t.TempDir()
	return Config{
		Dir: filepath.Join(dir, "world"), DB: filepath.Join(dir, "world.db"),
		HTTP: "127.0.0.1:0", UDP: "127.0.0.1:0", AdminToken: apptest.AdminToken, Log: slog.New(slog.DiscardHandler),
	}
}

// running is a server that runs until stop is called or the test ends.
type running struct {
	*Server
	t    testing.TB
	stop func()
}

func runServer(t testing.TB, build func(Config) (*Server, error), config Config) running {
	t.Helper()
	s, err := build(config)
	check(t, err)
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- s.Run(ctx) }()
	stop := sync.OnceFunc(func() {
		http.DefaultClient.CloseIdleConnections()
		cancel()
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(stop)
	return running{s, t, stop}
}

// expect sends a request such as "GET /healthz", checks the status, and returns the body.
func (s running) expect(status int, route, bearer, content string) string {
	s.t.Helper()
	return apptest.Expect(s.t, status, s.URL(), route, bearer, content)
}

func TestMistakesNameTheFlagAndLeaveNothing(t *testing.T) {
	tcp, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer tcp.Close()
	udp, err := net.ListenPacket("udp", "127.0.0.1:0")
	check(t, err)
	defer udp.Close()
	for flag, spoil := range map[string]func(*Config){
		"--http":           func(c *Config) { c.HTTP = tcp.Addr().String() },
		"--udp":            func(c *Config) { c.UDP = udp.LocalAddr().String() },
		"--http HOST":      func(c *Config) { c.HTTP = "8080" },
		"--advertise-udp":  func(c *Config) { c.AdvertiseUDP = "example.com" },
		"--public-url":     func(c *Config) { c.PublicURL = "example.com" },
		"--allow-origin":   func(c *Config) { c.Origins = []string{"example.com"} },
		"--trusted-proxy":  func(c *Config) { c.Proxies = []string{"10.0.0.0/40"} },
		"--tls-key":        func(c *Config) { c.TLSCert = "cert.pem" },
		"--tls-cert":       func(c *Config) { c.TLSCert, c.TLSKey = "none.pem", "none.key" },
		"--send-rate":      func(c *Config) { c.SendRate = 21 },
		"--send-rate must": func(c *Config) { c.SendRate = -1 },
		"--realm":          func(c *Config) { c.Realm = "a/b" },
		"--realm-secret":   func(c *Config) { c.Gateway, c.AdminToken = "http://"+tcp.Addr().String(), "" },
	} {
		config := testConfig(t)
		spoil(&config)
		if _, err := New(config); err == nil || !strings.Contains(err.Error(), flag) {
			t.Errorf("got %v, want it to name %s", err, flag)
		}
		if left, _ := os.ReadDir(filepath.Dir(config.DB)); len(left) > 0 {
			t.Errorf("%s left %v", flag, left)
		}
	}
}

func TestDatabaseLiesBesideTheFolder(t *testing.T) {
	here, _ := os.Getwd()
	for dir, want := range map[string]string{"": "my-world.db", "town/": "town.db", ".": here + ".db"} {
		config := Config{Dir: dir}
		if err := config.settle(); err != nil || config.DB != want {
			t.Errorf("%q: got %q, %v", dir, config.DB, err)
		}
	}
}

func TestFolderAndDatabaseMustBelongTogether(t *testing.T) {
	config := testConfig(t)
	runServer(t, New, config).stop()
	config.Dir = filepath.Join(t.TempDir(), "other")
	if _, err := New(config); err == nil || !strings.Contains(err.Error(), "there is no folder") {
		t.Errorf("a missing folder: %v", err)
	}
	check(t, os.Mkdir(config.Dir, 0o755))
	if _, err := New(config); err == nil || !strings.Contains(err.Error(), "shares no map") {
		t.Errorf("another folder: %v", err)
	}
	config.Force = true
	runServer(t, New, config).expect(200, "GET /healthz", "", "")
}

func TestAccountsThroughTheSDK(t *testing.T) {
	config, ctx := testConfig(t), t.Context()
	config.Login = func(_ context.Context, credentials json.RawMessage) (Identity, error) {
		return Identity{ID: string(credentials), Name: "Custom"}, nil
	}
	s := runServer(t, NewGateway, config)
	ada, phone := client.New(s.URL()), client.New(s.URL()+"/")
	want := func(got, want error) {
		t.Helper()
		if !errors.Is(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	_, err := ada.Characters(ctx)
	want(err, client.ErrLoggedOut)
	check(t, errors.Join(ada.Guest(ctx), ada.Register(ctx, "Ada", testPassword)))
	_, err = ada.Characters(ctx)
	want(err, client.ErrNoRealm)
	want(phone.Register(ctx, "ADA", testPassword), client.ErrNameTaken)
	want(phone.LogIn(ctx, "Ada", "a wrong one"), client.ErrWrongLogin)
	check(t, errors.Join(phone.LogIn(ctx, "Ada", testPassword), phone.ChangePassword(ctx, testPassword, "a new password")))
	want(ada.LogOut(ctx), client.ErrLoggedOut)

	check(t, ada.LogInWith(ctx, map[string]int{"ticket": 7}))
	var me struct{ ID, Name string }
	check(t, json.Unmarshal([]byte(s.expect(200, "GET /v1/accounts/me", ada.Token(), "")), &me))
	s.expect(400, "PUT /v1/admin/accounts/"+me.ID+"/ban", apptest.AdminToken, `{"seconds":-1}`)
	s.expect(400, "PUT /v1/admin/accounts/"+me.ID+"/ban", apptest.AdminToken, `{"reason":"`+strings.Repeat("x", 501)+`"}`)
	s.expect(204, "PUT /v1/admin/accounts/"+me.ID+"/ban", apptest.AdminToken, `{"reason":"spam"}`)
	want(ada.LogInWith(ctx, map[string]int{"ticket": 7}), client.ErrBanned)
	if list := s.expect(200, "GET /v1/admin/accounts?banned=true", apptest.AdminToken, ""); !strings.Contains(list, "spam") || strings.Contains(list, "Ada") {
		t.Errorf("banned accounts: %s", list)
	}
	s.expect(204, "DELETE /v1/admin/accounts/"+me.ID+"/ban", apptest.AdminToken, "")
	check(t, errors.Join(ada.LogOut(ctx), phone.DeleteAccount(ctx, "a new password")))
	s.expect(413, "POST /v1/sessions", "", strings.Repeat(" ", 64<<10+1))
}

func TestAGamesOwnRoutes(t *testing.T) {
	s, ctx := runServer(t, New, testConfig(t)), t.Context()
	s.HandleFunc("GET /", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "our own page") })
	s.HandleFunc("POST /shop/{item}", func(w http.ResponseWriter, r *http.Request) {
		account, err := s.Account(r)
		if err != nil {
			http.Error(w, err.Error(), http.StatusUnauthorized)
		} else if _, err := io.ReadAll(r.Body); err != nil {
			w.WriteHeader(http.StatusRequestEntityTooLarge)
		} else {
			fmt.Fprint(w, account.Name, " buys ", r.PathValue("item"))
		}
	})
	ada := client.New(s.URL())
	check(t, ada.Register(ctx, "Ada", testPassword))
	_, pass, err := ada.Pass(ctx)
	check(t, err)
	if got := s.expect(200, "POST /shop/hat", pass, ""); got != "Ada buys hat" {
		t.Errorf("got %q", got)
	}
	s.expect(401, "POST /shop/hat", "", "")
	s.expect(413, "POST /shop/hat", pass, strings.Repeat("x", 1<<20+1))
	for path, want := range map[string]bool{"/": true, "/ours": true, "/console": false, "/sdk/everacre.js": false, "/healthz": false} {
		if ours := s.expect(200, "GET "+path, "", "") == "our own page"; ours != want {
			t.Errorf("%s: the game's handler ran: %v", path, ours)
		}
	}
}

func TestMetricsAndProfiles(t *testing.T) {
	s := runServer(t, NewGateway, testConfig(t))
	for route, want := range map[string]string{
		"GET /metrics": "go_goroutines", "GET /debug/pprof/goroutine?debug=1": "goroutine profile",
		"GET /debug/pprof/profile?seconds=1": "\x1f\x8b",
	} {
		if got := s.expect(200, route, apptest.AdminToken, ""); !strings.Contains(got, want) {
			t.Errorf("%s lacks %q", route, want)
		}
	}
}

func TestMigrationEditsComponents(t *testing.T) {
	config := testConfig(t)
	db, err := store.Open(config.DB)
	check(t, err)
	defer db.Close()
	check(t, db.Save(world.Changes{Saved: []world.Record{{ID: 1, Components: []world.RawComponent{
		{Name: "gold", JSON: []byte("5")}, {Name: "hat", JSON: []byte("1")},
	}}}}))
	purse := func(format string) error {
		config.Migrations = []Migration{{"purse", func(e *SavedEntity) error {
			e.Components["purse"] = fmt.Appendf(nil, format, e.Components["gold"])
			delete(e.Components, "gold")
			return nil
		}}}
		return (&Server{config: config, store: db}).migrate()
	}
	if purse(`{"coins":%s`) == nil {
		t.Error("broken JSON was saved")
	}
	check(t, errors.Join(purse(`{"coins":%s}`), purse(`"must not run again %s"`)))
	var got string
	_, err = db.Load(func(r world.Record) error { got = fmt.Sprintf("%s", r.Components); return nil })
	if want := `[{hat 1} {purse {"coins":5}}]`; err != nil || got != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestTLS(t *testing.T) {
	config := testConfig(t)
	config.TLSCert, config.TLSKey = config.DB+".pem", config.DB+".key"
	pool := apptest.WriteCertificate(t, config.TLSCert, config.TLSKey)
	s := runServer(t, New, config)
	c := client.New(s.URL())
	c.HTTP = &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: pool}}}
	if realms, err := c.Realms(t.Context()); err != nil || !strings.HasPrefix(realms[0].URL, "https://127.0.0.1:") {
		t.Errorf("got %v, %v", realms, err)
	}

	files := &certificateFiles{cert: config.TLSCert, key: config.TLSKey, log: config.Log}
	check(t, files.load())
	later := func() *x509.Certificate {
		files.read = time.Time{}
		certificate, _ := files.get(nil)
		return certificate.Leaf
	}
	first := later()
	check(t, os.WriteFile(config.TLSCert, []byte("half written"), 0o600))
	kept := later()
	apptest.WriteCertificate(t, config.TLSCert, config.TLSKey)
	if !kept.Equal(first) || later().Equal(first) {
		t.Error("a broken certificate should be ignored, and a renewed one used")
	}
}

func TestSlowAndHugeHeaders(t *testing.T) {
	s := runServer(t, func(config Config) (*Server, error) {
		s, err := NewGateway(config)
		check(t, err)
		s.http.ReadHeaderTimeout /= 20
		s.http.ReadTimeout /= 20
		return s, nil
	}, testConfig(t))
	for _, c := range []struct{ sent, want string }{
		{"GET /healthz HTTP/1.1\r\nHost: x\r\n", ""},
		{"POST /v1/sessions HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\n\r\n{", "HTTP/1.1 400"},
		{"GET /healthz HTTP/1.1\r\nX: " + strings.Repeat("x", maxHeader+8192), "HTTP/1.1 431"},
	} {
		conn, err := net.Dial("tcp", s.listener.Addr().String())
		check(t, err)
		defer conn.Close()
		check(t, conn.SetDeadline(time.Now().Add(apptest.Patience)))
		fmt.Fprint(conn, c.sent)
		if got, err := io.ReadAll(conn); errors.Is(err, os.ErrDeadlineExceeded) || !strings.HasPrefix(string(got), c.want) {
			t.Errorf("%.30q: got %.30q, %v", c.sent, got, err)
		}
	}
}

func TestStoppingSavesEverything(t *testing.T) {
	config := testConfig(t)
	s := runServer(t, New, config)
	events, err := http.Get(s.URL() + "/v1/events") // which never ends by itself
	check(t, err)
	defer events.Body.Close()
	var id world.ID
	check(t, s.Apply(func(tx *world.Tx) error {
		e, err := tx.Spawn(world.Spawn{Kind: "last"})
		id = e.ID()
		return err
	}))
	s.stop()
	if s.Apply(func(*world.Tx) error { return nil }) == nil || s.Run(t.Context()) == nil {
		t.Error("a stopped server took more work")
	}
	runServer(t, New, config).expect(200, fmt.Sprint("GET /v1/admin/entities/", id), apptest.AdminToken, "")
}

func TestListingAMapsEntities(t *testing.T) {
	s := runServer(t, New, testConfig(t))
	list := func() (answer struct {
		Entities []struct{ ID world.ID }
		Total    int
	}) {
		check(t, json.Unmarshal([]byte(s.expect(200, "GET /v1/admin/entities?map=village", apptest.AdminToken, "")), &answer))
		return answer
	}
	before := list()
	check(t, s.Apply(func(tx *world.Tx) error {
		_, err := tx.CreateCharacter("account", "Offline")
		for i := 0; i <= 20_000 && err == nil; i++ {
			at := world.Place{Map: "village", Point: world.Point{X: float64(i % 64)}}
			if i == 0 {
				at.Map = "inn"
			}
			_, err = tx.Spawn(world.Spawn{At: at, Transient: true})
		}
		return err
	}))
	if got := list(); got.Total != before.Total+20_000 || len(got.Entities) != 20_000 || !slices.Equal(got.Entities[:before.Total], before.Entities) {
		t.Errorf("%d listed of %d, after %d", len(got.Entities), got.Total, before.Total)
	}
	s.expect(404, "GET /v1/admin/entities?map=none", apptest.AdminToken, "")

	var instance string
	check(t, s.Apply(func(tx *world.Tx) (err error) {
		instance, err = tx.OpenInstance("village")
		return err
	}))
	if got := s.expect(200, "GET /v1/admin/entities?map="+instance, apptest.AdminToken, ""); !strings.Contains(got, `"npc"`) {
		t.Errorf("an instance lists %s, want its own npcs", got)
	}
}
