package api

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/everacre/everacre/api/internal/testing/apptest"
)

func TestAShadowedRouteIsLogged(t *testing.T) {
	for pattern, hidden := range map[string]string{
		"/client/":                  "/client/main.js",
		"GET /client/main.js":       "/client/main.js",
		"POST /console":             "/console",
		"GET /sdk/{file}":           "/sdk/",
		"GET /{page}":               "/healthz",
		"game.example/metrics":      "/metrics",
		"GET /v1/maps/special":      "/v1/maps/special",
		"DELETE /v1/characters/{c}": "/v1/characters/",
		"/v1/admin/":                "/v1/admin/",
		"/":                         "",
		"GET /{$}":                  "",
		"GET /{path...}":            "",
		"GET /client/ours.js":       "",
		"PUT /v1/characters":        "",
		"POST /v1/shop/{item}":      "",
	} {
		config := testConfig(t)
		log := keepLog(&config)
		s := runServer(t, New, config)
		s.HandleFunc(pattern, func(http.ResponseWriter, *http.Request) {})
		s.stop()
		_, warning, _ := strings.Cut(log.String(), "never reach")
		if hidden == "" && warning != "" || hidden != "" && (!strings.Contains(warning, pattern) || !strings.Contains(warning, hidden)) {
			t.Errorf("%s: logged %q, want %q", pattern, warning, hidden)
		}
	}
}

func TestEachMetricHasOneType(t *testing.T) {
	text := runServer(t, New, testConfig(t)).expect(200, "GET /metrics", apptest.AdminToken, "")
	types := map[string]string{}
	for line := range strings.Lines(text) {
		fields := strings.Fields(strings.Replace(line, "{", " ", 1))
		switch name := fields[0]; {
		case name == "#" && fields[1] == "TYPE":
			if types[fields[2]] != "" {
				t.Errorf("%s has two types", fields[2])
			}
			types[fields[2]] = fields[3]
		case name != "#" && types[name] == "" && types[regexp.MustCompile(`_(bucket|sum|count)$`).ReplaceAllString(name, "")] == "":
			t.Fatalf("%s has no type", name)
		}
	}
	for name, want := range map[string]string{"players": "gauge", "sent_bytes_total": "counter", "tick_seconds": "histogram"} {
		if got := types["everacre_"+name]; got != want {
			t.Errorf("%s is a %q, want a %s", name, got, want)
		}
	}
}
