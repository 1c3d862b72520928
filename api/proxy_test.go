package api

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/coder/websocket"

	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/api/internal/wire"
)

// testLog keeps what a server logs.
type testLog struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func keepLog(config *Config) *testLog {
	log := &testLog{}
	config.Log = slog.New(slog.NewTextHandler(log, nil))
	return log
}

func (l *testLog) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(line)
}

func (l *testLog) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

type answer struct {
	status int
	header http.Header
	text   string
}

func headerOf(lines []string) http.Header {
	header := http.Header{}
	for _, line := range lines {
		name, value, _ := strings.Cut(line, ": ")
		header.Add(name, value)
	}
	return header
}

// send goes to the server's own port, with headers such as "Host: example.com".
func (s running) send(route, content string, headers ...string) answer {
	s.t.Helper()
	method, path, _ := strings.Cut(route, " ")
	r, err := http.NewRequestWithContext(s.t.Context(), method, s.localURL()+path, strings.NewReader(content))
	check(s.t, err)
	r.Header = headerOf(headers)
	r.Host = r.Header.Get("Host")
	response, err := http.DefaultTransport.RoundTrip(r)
	check(s.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	check(s.t, err)
	return answer{response.StatusCode, response.Header, string(text)}
}

// field returns one value of a JSON answer, as text.
func (a answer) field(t testing.TB, name string) string {
	t.Helper()
	var object map[string]any
	if err := json.Unmarshal([]byte(a.text), &object); err != nil || object[name] == nil {
		t.Fatalf("there is no %s in %d %s", name, a.status, a.text)
	}
	return fmt.Sprint(object[name])
}

func bearer(token string) string { return "Authorization: Bearer " + token }

// enterThrough plays a new guest up to its entry, with a proxy's headers.
func (s running) enterThrough(headers ...string) (realmURL string, entry wire.Entry) {
	s.t.Helper()
	token := s.send("POST /v1/sessions", `{"guest":true}`, headers...).field(s.t, "token")
	pass := s.send("POST /v1/realms/main/pass", "", append(headers, bearer(token))...)
	headers = append(headers, bearer(pass.field(s.t, "pass")))
	id := s.send("POST /v1/characters", "", headers...).field(s.t, "id")
	check(s.t, json.Unmarshal([]byte(s.send("POST /v1/characters/"+id+"/enter", "", headers...).text), &entry))
	return pass.field(s.t, "url"), entry
}

func (s running) dialThrough(entry wire.Entry, host, origin string) error {
	options := &websocket.DialOptions{Host: host, HTTPHeader: http.Header{"Origin": {origin}}}
	conn, _, err := websocket.Dial(s.t.Context(), s.localURL()+"/v1/live?ticket="+entry.Ticket, options) //nolint:bodyclose // Dial does
	if err == nil {
		_ = conn.CloseNow()
	}
	return err
}

// nginx before 1.23 reads only the last line, and would serve one origin's answer to all.
func TestAnAnswerHasOneVaryLine(t *testing.T) {
	config := testConfig(t)
	config.Origins = []string{"https://game.example"}
	s := runServer(t, New, config)
	s.HandleFunc("GET /news", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Add("Vary", "Accept-Language")
		fmt.Fprint(w, "none")
	})
	for path, want := range map[string]string{"/healthz": "Accept", "/v1/maps/village/zones/0/0": "Accept-Encoding", "/news": "Accept-Language"} {
		got := s.send("GET "+path, "", "Origin: https://game.example").header["Vary"]
		if len(got) != 1 || !strings.Contains(got[0], "Origin") || !strings.Contains(got[0], want) {
			t.Errorf("%s varies on %q", path, got)
		}
	}
}

func TestMapNamesSurviveAProxyThatDecodesSlashes(t *testing.T) {
	config := testConfig(t)
	cellar, err := os.ReadFile("testdata/schema1/cellar.yaml")
	check(t, err)
	names := map[string]string{
		"maps/001-1": "maps/001-1", "a/b/50% é": "a/b/50%25%20%C3%A9", "world/zones/1/2": "world/zones/1/2", "old/rollback": "old/rollback",
	}
	for name := range names {
		file := filepath.Join(config.Dir, name+".yaml")
		check(t, os.MkdirAll(filepath.Dir(file), 0o755))
		check(t, os.WriteFile(file, cellar, 0o644))
	}
	s := runServer(t, New, config)
	s.HandleFunc("GET /v1/maps/{map}/weather", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "rain") })
	for name, path := range names {
		if got := s.send("GET /v1/maps/"+path, "").field(t, "name"); got != name {
			t.Errorf("%s gave the map %q", path, got)
		}
		s.expect(200, "GET /v1/maps/"+path+"/zones/0/0?have=0", "", "")
		s.expect(200, "GET /v1/admin/maps/"+path+"/revisions/1", apptest.AdminToken, "")
		s.expect(200, "POST /v1/admin/maps/"+path+"/rollback", apptest.AdminToken, `{"revision":1}`)
	}
	if got := s.send("GET /v1/maps/maps/gone", "").field(t, "code"); got != "no_map" {
		t.Errorf("a missing map: %s", got)
	}
	if got := s.expect(200, "GET /v1/maps/town/weather", "", ""); got != "rain" {
		t.Errorf("the game's own route: %s", got)
	}
}

func TestClientsOfAProxyAreSentToTheURLThatTheyUsed(t *testing.T) {
	config := testConfig(t)
	config.Proxies, config.Origins = []string{"127.0.0.1"}, []string{"https://play.example:3000"}
	s := runServer(t, New, config)
	for _, c := range []struct {
		want    string
		headers []string
	}{
		{"https://play.example:8443", []string{"X-Forwarded-Proto: https", "X-Forwarded-Port: 8443"}},
		{"https://play.example", []string{"X-Forwarded-Proto: HTTPS, http", "X-Forwarded-Port: 443"}},
		{"https://front.example:8443/game", []string{"X-Forwarded-Proto: https", "X-Forwarded-Host: front.example:8443", "X-Forwarded-Prefix: /game/"}},
		{"https://play.example:8443", []string{"Origin: https://play.example:8443"}},
		{"https://front.example", []string{"Origin: https://front.example", "Sec-Fetch-Site: same-origin"}},
		{"http://play.example", []string{"Origin: https://play.example:3000"}}, // another site's page
		{"http://play.example", []string{"Origin: https://other.example"}},
		{"http://play.example", []string{"Origin: null", "Sec-Fetch-Site: same-origin", "X-Forwarded-Port: junk"}},
	} {
		got, entry := s.enterThrough(append(c.headers, "Host: play.example")...)
		if got != c.want || entry.WebSocket != "ws"+c.want[4:]+"/v1/live" {
			t.Errorf("%q: sent to %s and %s, want %s", c.headers, got, entry.WebSocket, c.want)
		}
	}
	for origin, allowed := range map[string]bool{"https://play.example:8443": true, "https://other.example": false} {
		_, entry := s.enterThrough()
		if err := s.dialThrough(entry, "play.example", origin); (err == nil) != allowed {
			t.Errorf("a WebSocket from %s: %v", origin, err)
		}
	}
}

func TestTheLogSaysWhatAProxyLacks(t *testing.T) {
	config := testConfig(t)
	log := keepLog(&config)
	s := runServer(t, New, config)
	s.enterThrough()
	if strings.Contains(log.String(), "proxy") {
		t.Errorf("with no proxy:\n%s", log)
	}
	for range 2 {
		got, entry := s.enterThrough("Host: play.example", "X-Forwarded-Proto: https")
		if got != "http://play.example" || s.dialThrough(entry, "127.0.0.1:8080", "https://play.example") == nil {
			t.Errorf("a stranger's headers were believed: sent to %s", got)
		}
	}
	for _, want := range []string{"--trusted-proxy", "url=http://play.example", "refused a WebSocket"} {
		if strings.Count(log.String(), want) != 1 {
			t.Errorf("the log should say %q once:\n%s", want, log)
		}
	}
}

func TestAPathPrefixMayBeKeptOrRemovedByTheProxy(t *testing.T) {
	config := testConfig(t)
	config.PublicURL = "https://play.example:8443/my%20game/"
	s := runServer(t, New, config)
	const prefix = "/my%20game"
	for _, pattern := range []string{"GET /shop", "GET /my%20game/about"} {
		s.HandleFunc(pattern, func(http.ResponseWriter, *http.Request) {})
	}
	for _, path := range []string{"/", "/console", "/sdk/everacre.js", "/v1/maps/village/zones/0/0", "/shop", "/my%20game/about"} {
		if kept, removed := s.send("GET "+prefix+path, ""), s.send("GET "+path, ""); kept.status != 200 || removed.status != 200 {
			t.Errorf("%s: got %d with the prefix, and %d without", path, kept.status, removed.status)
		}
	}
	if got := s.send("GET "+prefix+"?guest", "").header.Get("Location"); got != prefix+"/?guest" {
		t.Errorf("the prefix alone leads to %q", got)
	}
	created := s.send("POST "+prefix+"/v1/admin/entities", `{"map":""}`, bearer(apptest.AdminToken))
	if got := created.header.Get("Location"); got != prefix+"/v1/admin/entities/"+created.field(t, "id") {
		t.Errorf("a new entity is at %q", got)
	}
	_, entry := s.enterThrough()
	if err := s.dialThrough(entry, "127.0.0.1:8080", "https://play.example:8443"); err != nil || entry.WebSocket != "wss://play.example:8443"+prefix+"/v1/live" {
		t.Errorf("the WebSocket at %s: %v", entry.WebSocket, err)
	}
}
