package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/api/internal/testing/apptest"
)

func noError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// succeeds runs a command, and returns its standard output.
func succeeds(t *testing.T, args ...string) string {
	t.Helper()
	stdout, stderr, err := apptest.Run(t, args...)
	if err != nil {
		t.Fatalf("everacre %v: %v\n%s", args, err, stderr)
	}
	return stdout
}

// refuses runs a command that must fail, saying why.
func refuses(t *testing.T, why string, args ...string) {
	t.Helper()
	if _, stderr, err := apptest.Run(t, args...); err == nil || !strings.Contains(stderr, why) || strings.Contains(stderr, "goroutine") {
		t.Errorf("everacre %v: got %v and %q, want a refusal with %q", args, err, stderr, why)
	}
}

// addEntity returns the route that reads the new entity.
func addEntity(t *testing.T, server *apptest.Process) string {
	t.Helper()
	var entity struct{ ID uint64 }
	answer := apptest.Expect(t, 201, server.URL, "POST /v1/admin/entities", apptest.AdminToken,
		`{"map":"village","x":30.5,"y":26.5,"components":{"chest":{"gold":7}}}`)
	noError(t, json.Unmarshal([]byte(answer), &entity))
	return fmt.Sprint("GET /v1/admin/entities/", entity.ID)
}

func TestFirstRunAndItsLog(t *testing.T) {
	dir, ctx := filepath.Join(t.TempDir(), "my-world"), t.Context()
	args := []string{"serve", dir, "--admin-token=", "--log-format=json", "--log-level=debug"}
	server := apptest.Start(t, args...)
	file, err := os.ReadFile(dir + ".db.admin-token")
	noError(t, err)
	adminToken := strings.TrimSpace(string(file))
	apptest.Expect(t, 200, server.URL, "GET /metrics", adminToken, "")
	if got := apptest.Expect(t, 200, server.URL, "GET /healthz", "", ""); got != `{"status":"ok","players":0,"content_errors":0}` {
		t.Errorf("health: %s", got)
	}
	ada := client.New(server.URL)
	noError(t, ada.Register(ctx, "Ada", "correct horse"))
	_, pass, err := ada.Pass(ctx)
	noError(t, err)
	refuses(t, "another process holds it", "serve", dir)
	succeeds(t, "backup", dir+".backup", "--db", dir+".db", "--admin-token=")
	noError(t, server.Stop())

	for line := range strings.Lines(server.Log()) {
		if !json.Valid([]byte(line)) {
			t.Errorf("not JSON: %s", line)
		}
	}
	for _, secret := range []string{adminToken, "correct horse", ada.Token(), pass} {
		if strings.Contains(server.Log(), secret) {
			t.Errorf("the log holds %q", secret)
		}
	}
	again := apptest.Start(t, args...)
	apptest.Expect(t, 200, again.URL, "GET /metrics", adminToken, "")
	apptest.Expect(t, 200, again.URL, "GET /v1/accounts/me", ada.Token(), "")
	if notice := "created a new database"; !strings.Contains(server.Log(), notice) || strings.Contains(again.Log(), notice) {
		t.Errorf("only the first run should say %q", notice)
	}
}

func TestCommandsReachTheirOwnServerOverTLS(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "world")
	apptest.WriteCertificate(t, dir+".pem", dir+".key")
	server := apptest.Start(t, "serve", dir, "--tls-cert", dir+".pem", "--tls-key", dir+".key")
	succeeds(t, "backup", dir+".backup", "--db", dir+".db")
	refuses(t, "certificate", "log", "inn", "--url", server.URL)
	refuses(t, "HTTPS server", "sync", strings.Replace(server.URL, "https", "http", 1), "--cache", dir+".cache")

	apptest.WriteCertificate(t, dir+".pem", dir+".other-key") // the server keeps the pair that fits
	refuses(t, "is not the one in", "log", "inn", "--db", dir+".db")
}

func TestInitAndVersion(t *testing.T) {
	t.Setenv("EVERACRE_JSON", "")
	dir := filepath.Join(t.TempDir(), "town")
	succeeds(t, "init", dir)
	succeeds(t, "check", dir)
	refuses(t, "exists", "init", dir)
	t.Setenv("EVERACRE_JSON", "true")
	if got := succeeds(t, "version"); !strings.Contains(got, `"version":"`) {
		t.Errorf("got %s", got)
	}
}

func TestBackupOfARunningServerAndRestore(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "world")
	db, backup, cache := dir+".db", dir+".backup", dir+".cache"
	server := apptest.Start(t, "serve", dir)
	before := addEntity(t, server)
	refuses(t, "admin token", "backup", backup, "--db", db, "--admin-token", "wrong")
	refuses(t, "not this server's admin token", "swarm", server.URL, "--map", "inn", "--players", "1", "--admin-token", "wrong")
	refuses(t, "the database itself", "backup", db, "--db", db, "--force")
	succeeds(t, "backup", backup, "--db", db)
	refuses(t, "--force", "backup", backup, "--url", server.URL)
	refuses(t, "stop the server", "restore", backup, "--db", db, "--force")
	after := addEntity(t, server)

	// A client caches a version that the restored server will give other content.
	inn := filepath.Join(dir, "inn.tmx")
	original, err := os.ReadFile(inn)
	noError(t, err)
	addSign := func(name string) {
		sign := fmt.Sprintf(`<object id="999" name=%q x="16" y="16"/></objectgroup>`, name)
		noError(t, os.WriteFile(inn, bytes.Replace(original, []byte("</objectgroup>"), []byte(sign), 1), 0o644))
	}
	addSign("lost")
	apptest.Eventually(t, "the edit is published", func() bool {
		return strings.Contains(apptest.Expect(t, 200, server.URL, "GET /v1/maps/inn", "", ""), `"revision":2`)
	})
	succeeds(t, "sync", server.URL, "--cache", cache)
	server.Kill()

	// A damaged database is refused and left alone.
	whole, err := os.ReadFile(db)
	noError(t, err)
	noError(t, os.WriteFile(db, whole[:40_000], 0o600))
	refuses(t, "restore a backup", "serve", dir)
	refuses(t, "--force", "restore", backup, "--db", db)
	if left, _ := os.ReadFile(db); !bytes.Equal(left, whole[:40_000]) {
		t.Error("the damaged file was changed")
	}

	succeeds(t, "restore", backup, "--db", db, "--force")
	addSign("found")
	server = apptest.Start(t, "serve", dir)
	apptest.Expect(t, 200, server.URL, before, apptest.AdminToken, "")
	apptest.Expect(t, 404, server.URL, after, apptest.AdminToken, "")
	succeeds(t, "sync", server.URL, "--cache", cache)
	if got := succeeds(t, "dump", cache, "inn"); got != succeeds(t, "dump", dir, "inn") || !strings.Contains(got, "found") {
		t.Error("the newer cache was not put right")
	}
}
