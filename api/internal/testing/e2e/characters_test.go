package e2e

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/api/internal/body"
	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/world"
)

// guest is a guest with one character, which speaks to the routes directly.
type guest struct {
	*client.Client
	t           *testing.T
	realm, pass string
	id          world.ID
}

func newGuest(t *testing.T, url, realm, name string) *guest {
	t.Helper()
	g := &guest{Client: client.New(url), t: t}
	g.Realm = realm
	noError(t, g.Guest(t.Context()))
	character, err := g.CreateCharacter(t.Context(), name)
	noError(t, err)
	g.id = character.ID
	g.realm, g.pass, err = g.Pass(t.Context())
	noError(t, err)
	return g
}

func (g *guest) expect(status int, route, content string) string {
	g.t.Helper()
	return apptest.Expect(g.t, status, g.realm, route, g.pass, content)
}

func (g *guest) enter() (entry wire.Entry) {
	g.t.Helper()
	noError(g.t, json.Unmarshal([]byte(g.expect(200, fmt.Sprintf("POST /v1/characters/%d/enter", g.id), "")), &entry))
	return entry
}

func (g *guest) dial(entry wire.Entry, origin string) (*websocket.Conn, error) {
	options := &websocket.DialOptions{HTTPHeader: http.Header{"Origin": {cmp.Or(origin, g.realm)}}}
	conn, _, err := websocket.Dial(g.t.Context(), entry.WebSocket+"?ticket="+entry.Ticket, options) //nolint:bodyclose // the library's
	return conn, err
}

// play waits until the character is online, and keeps it so. When the session
// ends, the channel gets the last packet.
func (g *guest) play() <-chan string {
	g.t.Helper()
	conn, err := g.dial(g.enter(), "")
	noError(g.t, err)
	ctx, ended := g.t.Context(), make(chan string, 1)
	go func() {
		for conn.Write(ctx, websocket.MessageBinary, new(wire.Packet).Append(nil)) == nil {
			time.Sleep(200 * time.Millisecond)
		}
	}()
	go func() {
		defer func() { _ = conn.CloseNow() }()
		for last := []byte(nil); ; {
			_, packet, err := conn.Read(ctx)
			if err != nil {
				ended <- string(last)
				return
			}
			last = packet
		}
	}()
	apptest.Eventually(g.t, "the character is online", g.online)
	return ended
}

func (g *guest) online() bool {
	return strings.Contains(asAdmin(g.t, 200, g.realm, "GET /v1/admin/players", ""), fmt.Sprintf(`"id":%d,`, g.id))
}

func asAdmin(t *testing.T, status int, url, route, content string) string {
	t.Helper()
	return apptest.Expect(t, status, url, route, apptest.AdminToken, content)
}

func wantFarewell(t *testing.T, ended <-chan string, want string) {
	t.Helper()
	select {
	case last := <-ended:
		if !strings.Contains(last, want) {
			t.Errorf("the last packet is %q, want it to say %q", last, want)
		}
	case <-time.After(apptest.Patience):
		t.Fatalf("the session did not end with %q", want)
	}
}

func serveStarter(t *testing.T, flags ...string) *apptest.Process {
	return apptest.Start(t, append([]string{"serve", filepath.Join(t.TempDir(), "world")}, flags...)...)
}

func TestNoRouteReachesAnothersCharacter(t *testing.T) {
	server := serveStarter(t)
	ada, bo := newGuest(t, server.URL, "", "Ada"), newGuest(t, server.URL, "", "Bo")
	ada.play()
	if list := bo.expect(200, "GET /v1/characters", ""); strings.Contains(list, "Ada") || !strings.Contains(list, "Bo") {
		t.Errorf("Bo's list: %s", list)
	}
	// Another's character, an NPC and nothing at all must look alike.
	for _, route := range []string{"POST /v1/characters/%v/enter", "DELETE /v1/characters/%v"} {
		missing := bo.expect(404, fmt.Sprintf(route, 999_999), "")
		for _, id := range []any{ada.id, 1, 0, "x", -1} {
			if got := bo.expect(404, fmt.Sprintf(route, id), ""); got != missing {
				t.Errorf("%s: got %s", fmt.Sprintf(route, id), got)
			}
		}
	}
	bo.expect(401, fmt.Sprint("GET /v1/admin/entities/", ada.id), "")
	if !ada.online() {
		t.Error("Ada was disturbed")
	}
}

func TestCharacters(t *testing.T) {
	server, ctx := serveStarter(t), t.Context()
	ada := newGuest(t, server.URL, "", "Zoé")
	if _, err := ada.CreateCharacter(ctx, "ZOE\u0301"); !errors.Is(err, client.ErrNameTaken) {
		t.Errorf("the same name: %v", err)
	}
	ada.expect(400, "POST /v1/characters", `{"name":"a\u0000"}`)
	ada.expect(400, fmt.Sprintf("POST /v1/characters/%d/enter", ada.id), `{"protocol":999}`)
	for range 63 {
		ada.expect(201, "POST /v1/characters", "")
	}
	ada.expect(409, "POST /v1/characters", "")

	// A guest who registers keeps them, on any device.
	noError(t, ada.Register(ctx, "Ada", "correct horse"))
	phone := client.New(server.URL)
	noError(t, phone.LogIn(ctx, "ada", "correct horse"))
	ended := ada.play()
	noError(t, phone.DeleteCharacter(ctx, ada.id))
	wantFarewell(t, ended, "deleted")
	list, err := phone.Characters(ctx)
	if err != nil || len(list) != 63 || list[0].Map != "village" {
		t.Fatalf("got %d characters, %v", len(list), err)
	}

	apptest.Eventually(t, "a flood of requests is refused", func() bool {
		for range 50 {
			if status, _ := apptest.Request(t, server.URL, "GET /v1/characters", ada.pass, ""); status == http.StatusTooManyRequests {
				return true
			}
		}
		return false
	})
	noError(t, phone.DeleteAccount(ctx, "correct horse"))
	apptest.Eventually(t, "the account's characters are erased", func() bool {
		status, _ := apptest.Request(t, server.URL, fmt.Sprint("GET /v1/admin/entities/", list[0].ID), apptest.AdminToken, "")
		return status == http.StatusNotFound
	})
	ada.expect(401, "POST /v1/characters", "")
}

func TestKickAndBan(t *testing.T) {
	server := serveStarter(t)
	ada := newGuest(t, server.URL, "", "Ada")
	player := fmt.Sprint("POST /v1/admin/players/", ada.id)
	ended := ada.play()
	asAdmin(t, 204, server.URL, player+"/kick", `{"reason":"cool off"}`)
	wantFarewell(t, ended, "cool off")
	apptest.Eventually(t, "Ada is offline", func() bool { return !ada.online() })

	ended, spare := ada.play(), ada.enter()
	asAdmin(t, 204, server.URL, player+"/ban", `{"reason":"spam"}`)
	ada.expect(403, fmt.Sprintf("POST /v1/characters/%d/enter", ada.id), "")
	wantFarewell(t, ended, "spam")
	if _, err := ada.dial(spare, ""); err == nil {
		t.Error("an entry from before the ban still works")
	}
	asAdmin(t, 404, server.URL, "POST /v1/admin/players/1/ban", "")
}

func TestWebSocketNeedsATicketAndAnAllowedOrigin(t *testing.T) {
	server := serveStarter(t, "--allow-origin", "https://Game.example:443/,http://[::1]:3000")
	ada := newGuest(t, server.URL, "", "Ada")
	for origin, allowed := range map[string]bool{"https://game.example": true, "http://[::1]:3000": true, "https://other.example": false} {
		entry := ada.enter()
		ada.expect(426, "GET /v1/live?ticket="+entry.Ticket, "")
		conn, err := ada.dial(entry, origin)
		if (err == nil) != allowed {
			t.Errorf("%s: %v", origin, err)
		} else if allowed {
			_ = conn.CloseNow()
		}
		if _, err := ada.dial(entry, ""); err == nil {
			t.Error("a ticket worked twice")
		}
	}
}

func TestARefusedHandshakeIsAProblem(t *testing.T) {
	server := serveStarter(t)
	request, err := http.NewRequest(http.MethodGet, server.URL+"/v1/live?ticket="+newGuest(t, server.URL, "", "Ada").enter().Ticket, nil)
	noError(t, err)
	request.Header.Set("Sec-WebSocket-Key", "AAAAAAAAAAAAAAAAAAAAAA==") // but a proxy dropped Upgrade
	response, err := http.DefaultClient.Do(request)
	noError(t, err)
	defer response.Body.Close()
	if p := body.ReadProblem(response); p.Status != 426 || p.Code != "bad_handshake" || !strings.Contains(p.Detail, "Upgrade") {
		t.Errorf("got %+v", p)
	}
}

func TestAddressesGivenToClients(t *testing.T) {
	if got := newGuest(t, serveStarter(t, "--advertise-udp", "play.example:9").URL, "", "").enter(); got.UDP != "play.example:9" {
		t.Errorf("advertised %q", got.UDP)
	}
	probe, err := net.Listen("tcp", "[::1]:0")
	if err != nil {
		t.Skip("this machine has no IPv6 loopback")
	}
	probe.Close()
	ada := newGuest(t, serveStarter(t, "--http", "[::1]:0", "--udp", "[::1]:0").URL, "", "")
	if got := ada.enter(); !strings.HasPrefix(got.UDP, "[::1]:") || !strings.HasPrefix(got.WebSocket, "ws://[::1]:") {
		t.Errorf("got %q and %q", got.UDP, got.WebSocket)
	}
	ada.play()
}

func TestAdminEntities(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "world")
	server := apptest.Start(t, "serve", dir)
	read := addEntity(t, server)
	patch, remove := strings.Replace(read, "GET", "PATCH", 1), strings.Replace(read, "GET", "DELETE", 1)
	asAdmin(t, 200, server.URL, patch, `{"map":"inn","x":3.25,"components":{"chest":null,"big":{"n":9007199254740993}}}`)
	for _, bad := range []string{
		`{"map":"nowhere"}`, `{"x":1e9}`, `{"speed":-1}`, `{"name":"new"}`, `{"x":"1"}`,
		`{"x":9,"components":{"a":1,"no_warps":"yes"}}`, `{"components":{"a":"` + strings.Repeat("x", 64<<10) + `"}}`,
	} {
		asAdmin(t, 400, server.URL, patch, bad)
	}
	many := map[string]int{}
	for i := range 1025 {
		many[fmt.Sprint(i)] = i
	}
	tooMany, _ := json.Marshal(map[string]any{"components": many})
	asAdmin(t, 400, server.URL, patch, string(tooMany))
	asAdmin(t, 400, server.URL, "POST /v1/admin/entities", `{"x":1,"y":1}`)
	asAdmin(t, 200, server.URL, patch, asAdmin(t, 200, server.URL, read, ""))
	gone := addEntity(t, server)
	asAdmin(t, 204, server.URL, strings.Replace(gone, "GET", "DELETE", 1), "")

	server.Kill()
	server = apptest.Start(t, "serve", dir)
	const want = `"map":"inn","x":3.25,"y":26.5,"z":0,"speed":10,"components":{"big":{"n":9007199254740993}}}`
	if got := asAdmin(t, 200, server.URL, read, ""); !strings.HasSuffix(got, want) {
		t.Errorf("got %s", got)
	}
	asAdmin(t, 404, server.URL, gone, "")
	asAdmin(t, 204, server.URL, remove, "")
	asAdmin(t, 404, server.URL, remove, "")
}
