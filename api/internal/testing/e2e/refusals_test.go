package e2e

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/everacre/everacre/api"
	"github.com/everacre/everacre/api/client"
)

func TestAGamesRefusalReachesBothSDKs(t *testing.T) {
	server, err := api.New(api.Config{
		Dir: filepath.Join(t.TempDir(), "world"), HTTP: "127.0.0.1:0", UDP: "127.0.0.1:0", Log: slog.New(slog.DiscardHandler),
	})
	noError(t, err)
	const plain = "text/plain; charset=utf-8"
	long := strings.Repeat("金", 500)
	refusals := []struct {
		Path          string `json:"path"`
		Status        int    `json:"status"`
		Code          string `json:"code"`
		Text          string `json:"text"`
		kind, content string
	}{
		{"/plain", 402, "", `You need 3 more "coins" <b>`, plain, "You need 3 more \"coins\" <b>\n"},
		{"/number", 409, "", "42", plain, "42\n"},
		{"/long", 409, "", long, plain, long},
		{"/coded", 409, "sold_out", "None is left", "application/problem+json", `{"code":"sold_out","detail":"None is left"}`},
		{"/page", 502, "", "", "text/html", "<h1>Bad Gateway</h1>"},
	}
	for _, refusal := range refusals {
		server.HandleFunc("POST "+refusal.Path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", refusal.kind)
			w.WriteHeader(refusal.Status)
			_, _ = io.WriteString(w, refusal.content)
		})
	}
	server.HandleFunc("POST /echo", func(w http.ResponseWriter, r *http.Request) {
		if _, err := server.Account(r); err != nil {
			http.Error(w, err.Error(), http.StatusUnauthorized)
			return
		}
		_, _ = io.Copy(w, r.Body)
	})
	server.HandleFunc("POST /escape", func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "a\x1b[2Jb", http.StatusConflict) })
	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- server.Run(ctx) }()
	defer func() { stop(); noError(t, <-ended) }()

	t.Run("Go", func(t *testing.T) {
		ada := client.New(server.URL())
		noError(t, ada.Guest(ctx))
		for _, want := range refusals {
			err := ada.CallRealm(ctx, http.MethodPost, want.Path, nil, nil)
			if got, ok := errors.AsType[*client.Problem](err); !ok || got.Status != want.Status || got.Code != want.Code || got.Detail != want.Text {
				t.Errorf("%s: got %v", want.Path, err)
			}
		}
		var echoed string
		if err := ada.CallRealm(ctx, http.MethodPost, "/echo", "hello", &echoed); err != nil || echoed != "hello" {
			t.Errorf("got %q, %v", echoed, err)
		}
		for path, want := range map[string]string{"/escape": `a\x1b[2Jb`, "echo": "slash"} {
			if err := ada.CallRealm(ctx, http.MethodPost, path, nil, nil); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %q", path, err)
			}
		}
	})
	t.Run("JavaScript", func(t *testing.T) {
		list, err := json.Marshal(refusals)
		noError(t, err)
		if output, err := nodeCommand(t, "refusals.js", "EVERACRE_URL="+server.URL(), "REFUSALS="+string(list)).CombinedOutput(); err != nil {
			t.Errorf("%v\n%s", err, output)
		}
	})
}
