package e2e

import (
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/api/internal/gateway"
	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/store"
)

// passFromThePast has a stopped gateway's database sign a pass some time ago.
func passFromThePast(t *testing.T, path, token, realm string, ago time.Duration) string {
	db, err := store.Open(path)
	noError(t, err)
	defer db.Close()
	g, err := gateway.New(gateway.Options{Store: db, Now: func() time.Time { return time.Now().Add(-ago) }})
	noError(t, err)
	_, err = g.Exchange(t.Context(), gateway.Report{Realm: realm})
	noError(t, err)
	pass, err := g.Pass(token, realm)
	noError(t, err)
	return pass.Pass
}

func TestAGatewayAndTwoRealms(t *testing.T) {
	t.Setenv("EVERACRE_REALM_SECRET", "shared by all three")
	dir, ctx := t.TempDir(), t.Context()
	accounts := filepath.Join(dir, "gateway.db")
	gate := apptest.Start(t, "gateway", "--db", accounts)
	refuses(t, "maps are at its realms", "sync", gate.URL, "--cache", t.TempDir())
	serve := func(folder, name string) []string {
		return []string{"serve", filepath.Join(dir, folder), "--realm", name, "--gateway", gate.URL}
	}
	east, west := apptest.Start(t, serve("east", "east")...), apptest.Start(t, serve("west", "west")...)
	refuses(t, "--realm-secret", append(serve("other", "north"), "--realm-secret", "a guess")...)
	refuses(t, "another realm is online", serve("other", "east")...)

	ada, bo := newGuest(t, gate.URL, "east", "Ada"), newGuest(t, gate.URL, "west", "Bo")
	adaEnded, boEnded := ada.play(), bo.play()
	apptest.Eventually(t, "both realms are listed with their players", func() bool {
		realms, err := ada.Realms(ctx)
		noError(t, err)
		return fmt.Sprint(realms) == fmt.Sprintf("[{east %s 1} {west %s 1}]", east.URL, west.URL)
	})
	if err := client.New(east.URL).Guest(ctx); err == nil || !strings.Contains(err.Error(), gate.URL) {
		t.Errorf("a realm should point to its gateway: %v", err)
	}
	apptest.Expect(t, 200, east.URL, "GET /?guest", "", "")
	conn, err := bo.dial(bo.enter(), gate.URL) // as the gateway's page does
	noError(t, err)
	defer func() { _ = conn.CloseNow() }()
	wantFarewell(t, boEnded, "")
	boEnded = bo.play()

	refused := func(realm *apptest.Process, pass, why string) {
		t.Helper()
		if got := apptest.Expect(t, 401, realm.URL, "GET /v1/characters", pass, ""); !strings.Contains(got, why) {
			t.Errorf("got %s, want %q", got, why)
		}
	}
	refused(west, ada.pass, "is for the realm")
	refused(east, bo.pass[:strings.LastIndex(bo.pass, ".")]+ada.pass[strings.LastIndex(ada.pass, "."):], "not signed")

	// Without the gateway, players stay, and passes work until they expire.
	gate.Kill()
	apptest.Expect(t, 200, east.URL, "GET /v1/characters", passFromThePast(t, accounts, ada.Token(), "east", time.Minute), "")
	refused(east, passFromThePast(t, accounts, ada.Token(), "east", 6*time.Minute), "expired")
	apptest.Eventually(t, "the realm notices", func() bool {
		return strings.Contains(apptest.Expect(t, 200, east.URL, "GET /healthz", "", ""), `"gateway_down":true`)
	})
	if _, err := ada.CreateCharacter(ctx, "Second"); err != nil || !ada.online() || !bo.online() {
		t.Fatalf("players did not carry on: %v", err)
	}
	asAdmin(t, 502, east.URL, fmt.Sprintf("POST /v1/admin/players/%d/ban", ada.id), "")

	// Once it is back, a ban in one realm reaches the other.
	gate = apptest.Start(t, "gateway", "--db", accounts, "--http", strings.TrimPrefix(gate.URL, "http://"))
	boInEast := client.New(gate.URL)
	boInEast.Realm = "east"
	boInEast.SetToken(bo.Token())
	var character client.Character
	apptest.Eventually(t, "the realm is listed again", func() bool {
		character, err = boInEast.CreateCharacter(ctx, "Bo")
		return !errors.Is(err, client.ErrNoRealm)
	})
	noError(t, err)
	asAdmin(t, 204, east.URL, fmt.Sprintf("POST /v1/admin/players/%d/ban", character.ID), `{"reason":"spam"}`)
	wantFarewell(t, boEnded, "spam")

	// A realm that was down learns of a deleted account when it returns.
	noError(t, east.Stop())
	wantFarewell(t, adaEnded, "")
	noError(t, ada.DeleteAccount(ctx, ""))
	east = apptest.Start(t, serve("east", "east")...)
	apptest.Expect(t, 401, east.URL, "GET /v1/characters", ada.pass, "")
	apptest.Eventually(t, "Ada is erased", func() bool {
		status, _ := apptest.Request(t, east.URL, fmt.Sprint("GET /v1/admin/entities/", ada.id), apptest.AdminToken, "")
		return status == http.StatusNotFound
	})
}
