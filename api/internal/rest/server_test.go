package rest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"testing"

	"github.com/labstack/echo/v4"

	"github.com/everacre/everacre/api/internal/body"
	"github.com/everacre/everacre/store"
)

// exchange sends a request whose headers are given as name, value, name, value.
func exchange(s *Server, method, target string, content io.Reader, headers ...string) *httptest.ResponseRecorder {
	r, w := httptest.NewRequest(method, target, content), httptest.NewRecorder()
	for i := 0; i < len(headers); i += 2 {
		r.Header.Add(headers[i], headers[i+1])
	}
	s.ServeHTTP(w, r)
	return w
}

func TestErrorsAreProblems(t *testing.T) {
	var log bytes.Buffer
	s := New(Options{AdminToken: "token", Log: slog.New(slog.NewTextHandler(&log, nil))})
	s.echo.GET("/panic", func(echo.Context) error { panic("inner detail") })
	s.echo.GET("/error", func(echo.Context) error { return errors.New("inner detail") })
	s.echo.GET("/full", func(echo.Context) error { return fmt.Errorf("%w: inner detail", store.ErrWrite) })
	s.echo.GET("/admin", s.admin(func(c echo.Context) error { return noContent(c, nil) }))
	s.echo.POST("/post", nil)
	for path, status := range map[string]int{"/panic": 500, "/error": 500, "/full": 503, "/admin": 401, "/none": 404, "/post": 405} {
		w := exchange(s, "GET", path+"?ticket=hush", nil, "Authorization", "Bearer hush")
		if p := body.ReadProblem(w.Result()); p.Status != status || p.Code == "" || strings.Contains(p.Detail, "inner") { //nolint:bodyclose // a recorder's
			t.Errorf("%s: got %+v, want %d", path, p, status)
		}
	}
	if strings.Count(log.String(), "inner detail") != 2 || strings.Contains(log.String(), "hush") {
		t.Errorf("the log should have two causes and no secret:\n%s", &log)
	}
	if exchange(s, "GET", "/admin", nil, "Authorization", "bearer token").Code != 204 {
		t.Error("the admin token was refused")
	}
	if New(Options{}).IsAdmin(httptest.NewRequest(http.MethodGet, "/", nil)) {
		t.Error("an empty token opens the admin routes")
	}
}

func TestBodies(t *testing.T) {
	s := New(Options{})
	s.echo.POST("/", func(c echo.Context) error {
		var v struct {
			N string `json:"n"`
		}
		if err := decode(c, &v); err != nil {
			return err
		}
		return respond(c, http.StatusOK, v)
	})
	const text, packed = `{"n":"a"}`, "\x81\xa1n\xa1a"
	for _, c := range []struct {
		in, contentType, accept string
		status                  int
		out                     string
	}{
		{text, "application/x-www-form-urlencoded", "*/*", 200, text},
		{text, body.JSON, body.Msgpack, 200, packed},
		{packed, body.Msgpack, "*/*", 200, packed},
		{packed, body.Msgpack, body.JSON, 200, text},
		{text + strings.Repeat(" ", maxBody-len(text)), "", "", 200, text},
		{text + strings.Repeat(" ", maxBody), "", "", 413, ""},
		{"\xdd\xff\xff\xff\xff", body.Msgpack, "", 400, ""},
		{text + text, "", "", 400, ""},
	} {
		// MultiReader hides the length, as a chunked body does.
		for _, in := range []io.Reader{strings.NewReader(c.in), io.MultiReader(strings.NewReader(c.in))} {
			w := exchange(s, "POST", "/", in, "Content-Type", c.contentType, "Accept", c.accept)
			if w.Code != c.status || c.out != "" && w.Body.String() != c.out {
				t.Errorf("%.20q as %s: got %d %q", c.in, c.contentType, w.Code, w.Body)
			}
		}
	}
}

func TestNamesInPathsAreDecodedOnce(t *testing.T) {
	s := New(Options{})
	s.echo.GET("/:map/zones", func(c echo.Context) error { return c.String(200, param(c, "map")) })
	for _, name := range []string{"maps/001-1", "a b", "50%", "50%25", "a/50%2F", "café+1"} {
		if got := exchange(s, "GET", "/"+url.PathEscape(name)+"/zones", nil).Body.String(); got != name {
			t.Errorf("%q arrived as %q", name, got)
		}
	}
}

func TestForwardedAddressesCountOnlyFromAProxy(t *testing.T) {
	s := New(Options{Proxies: []netip.Prefix{netip.MustParsePrefix("10.0.0.0/24")}})
	for _, c := range []struct{ peer, forwarded, want string }{
		{"192.168.0.9:1", "192.0.2.7", "192.168.0.9"},
		{"10.0.0.1:1", "", "10.0.0.1"},
		{"10.0.0.1:1", "junk", "10.0.0.1"},
		{"10.0.0.1:1", "198.51.100.1, 192.0.2.7, 10.0.0.2", "192.0.2.7"},
		{"[::ffff:10.0.0.1]:1", "[2001:db8::1]:443", "2001:db8::1"},
	} {
		r := &http.Request{RemoteAddr: c.peer, Header: http.Header{"X-Forwarded-For": {c.forwarded}}}
		if got := s.clientAddress(r).String(); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestOnlyAllowedOriginsGetCORS(t *testing.T) {
	s := New(Options{Origins: []string{"https://game.example"}})
	for origin, want := range map[string]string{"https://game.example": "https://game.example", "https://other.example": ""} {
		preflight := exchange(s, "OPTIONS", "/v1/sessions", nil, "Origin", origin, "Access-Control-Request-Method", "POST")
		for _, w := range []*httptest.ResponseRecorder{preflight, exchange(s, "GET", "/none", nil, "Origin", origin)} {
			if got := w.Header().Get("Access-Control-Allow-Origin"); got != want || w.Header().Get("Vary") != "Origin" {
				t.Errorf("%s: got %v", origin, w.Header())
			}
		}
		if allowed := strings.Contains(preflight.Header().Get("Access-Control-Allow-Headers"), "Authorization"); allowed != (want != "") {
			t.Errorf("%s: preflight got %v", origin, preflight.Header())
		}
	}
}
