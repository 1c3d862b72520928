package site_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/everacre/everacre/api/internal/site"
)

func request(h http.Handler, method, path, etag string) *httptest.ResponseRecorder {
	r := httptest.NewRequest(method, path, nil)
	if etag != "" {
		r.Header.Set("If-None-Match", etag)
	}
	w := httptest.NewRecorder()
	h.ServeHTTP(w, r)
	return w
}

func TestRoutes(t *testing.T) {
	for _, c := range []struct {
		method, path string
		status       int
		contentType  string
	}{
		{"GET", "/", 200, "text/html"},
		{"GET", "/?guest", 200, "text/html"},
		{"HEAD", "/console", 200, "text/html"},
		{"GET", "/console/", 301, ""},
		{"GET", "/sdk/everacre.js", 200, "text/javascript"},
		{"GET", "/render/characters.png", 200, "image/png"},
		{"POST", "/", 405, "text/plain"},
		{"GET", "/sdk/", 404, "text/plain"},
		{"GET", "/sdk/../web.go", 404, "text/plain"},
		{"GET", "/sdk/embed.go", 404, "text/plain"},
		{"GET", "/sdk/package.json", 404, "text/plain"},
		{"GET", "/client/index.html", 404, "text/plain"}, // it would have no policy
	} {
		w := request(site.Handler(nil), c.method, c.path, "")
		if got := w.Header().Get("Content-Type"); w.Code != c.status || !strings.HasPrefix(got, c.contentType) {
			t.Errorf("%s %s = %d %s; want %d %s", c.method, c.path, w.Code, got, c.status, c.contentType)
		}
		if path, _, _ := strings.Cut(c.path, "?"); site.Serves(path) != (c.status != 404) {
			t.Errorf("Serves(%q) = %v, but the status is %d", path, site.Serves(path), c.status)
		}
	}
}

func TestModulesAreSharedAndRevalidated(t *testing.T) {
	h := site.Handler(nil)
	first := request(h, "GET", "/sdk/everacre.js", "")
	if got := first.Header().Get("Access-Control-Allow-Origin"); got != "*" {
		t.Errorf("Access-Control-Allow-Origin = %q; want *", got)
	}
	if again := request(h, "GET", "/sdk/everacre.js", first.Header().Get("ETag")); again.Code != 304 {
		t.Errorf("a request with the ETag = %d; want 304", again.Code)
	}
}

func TestPolicyNamesPeersAndNothingElse(t *testing.T) {
	h := site.Handler(func() []string {
		return []string{"https://north.example:8443/realm", "http://[::1]:81", "http://a;script-src=*", "ftp://south.example", "%"}
	})
	policy := request(h, "GET", "/", "").Header().Get("Content-Security-Policy")
	want := "; connect-src 'self' ws://example.com wss://example.com " +
		"https://north.example:8443 wss://north.example:8443 http://*:81 ws://*:81; "
	if !strings.HasPrefix(policy, "default-src 'none'; script-src 'self' https://north.example:8443/realm/v1/game/client.js;") || !strings.Contains(policy, want) {
		t.Errorf("policy = %q; want it strict, with %q", policy, want)
	}
}
