package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/everacre/everacre/api/internal/testing/apptest"
)

// failWrites makes every write of a process to a file fail, until it is undone.
func failWrites(t *testing.T, p *apptest.Process) (undo func()) {
	var before unix.Rlimit
	noError(t, unix.Prlimit(p.PID, unix.RLIMIT_FSIZE, nil, &before))
	noError(t, unix.Prlimit(p.PID, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 1, Max: before.Max}, nil))
	return func() { noError(t, unix.Prlimit(p.PID, unix.RLIMIT_FSIZE, &before, nil)) }
}

func TestTheWorldOutlivesAFullDisk(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "world")
	server := apptest.Start(t, "serve", dir)
	expect := func(status int, route, bearer, content string) string {
		t.Helper()
		return apptest.Expect(t, status, server.URL, route, bearer, content)
	}
	player := newGuest(t, server.URL, "", "Ada")
	before := addEntity(t, server)

	freeSpace := failWrites(t, server)
	expect(503, "POST /v1/sessions", "", `{"guest":true}`)
	expect(503, "POST /v1/admin/entities", apptest.AdminToken, `{"map":"village","x":30,"y":26}`)
	expect(503, "GET /v1/admin/backup", apptest.AdminToken, "")
	if health := expect(503, "GET /healthz", "", ""); !strings.Contains(health, "file too large") || strings.Contains(health, dir) {
		t.Errorf("health should give the cause, and no path: %s", health)
	}
	expect(200, "GET /v1/maps/village/zones/0/0", "", "")
	expect(200, before, apptest.AdminToken, "")
	player.play()

	freeSpace()
	apptest.Eventually(t, "the server is well again", func() bool {
		status, _ := apptest.Request(t, server.URL, "GET /healthz", "", "")
		return status == 200
	})
	after := addEntity(t, server)
	server.Kill()
	server = apptest.Start(t, "serve", dir)
	expect(200, before, apptest.AdminToken, "")
	expect(200, after, apptest.AdminToken, "")

	failWrites(t, server)
	expect(503, "POST /v1/admin/entities", apptest.AdminToken, `{"map":"village","x":30,"y":26}`)
	if server.Stop() == nil {
		t.Error("a server that could not save exited with 0")
	}
}

func TestAMapSavedWhileTheDiskIsFullIsPublishedLater(t *testing.T) {
	dir, town := filepath.Join(t.TempDir(), "world"), apptest.NewMap(40, "Ground")
	town.Save(t, dir, "town")
	server := apptest.Start(t, "serve", dir)
	says := func(route, part string) func() bool {
		return func() bool {
			_, text := apptest.Request(t, server.URL, route, apptest.AdminToken, "")
			return strings.Contains(text, part)
		}
	}
	freeSpace := failWrites(t, server)
	town.Set(0, 0, 0, 99).Save(t, dir, "town")
	apptest.Eventually(t, "the failure is a problem", says("GET /v1/admin/problems", "could not be published"))
	if !says("GET /v1/maps/town", `"revision":1,`)() {
		t.Error("the last good version is not served")
	}
	freeSpace()
	apptest.Eventually(t, "the problem is gone", says("GET /healthz", `"content_errors":0`))
	if !says("GET /v1/maps/town/zones/0/0", `"version":2,`)() || !says("GET /v1/maps/town/zones/1/1", `"version":1,`)() {
		t.Error("the second try did not publish just the change")
	}
}
