package rest

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/everacre/everacre/api/internal/publish"
	"github.com/everacre/everacre/store"
)

func TestEventStreamsAreBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := New(Options{AdminToken: "token"})
		s.MountContent(&publish.Publisher{}, func() {})
		// open starts streams that last until ctx ends, and returns the last one's status.
		open := func(ctx context.Context, n int, bearer string, address func(int) string) int {
			var w *httptest.ResponseRecorder
			for i := range n {
				r := httptest.NewRequestWithContext(ctx, http.MethodGet, "/v1/events", nil)
				r.RemoteAddr, w = address(i), httptest.NewRecorder()
				r.Header.Set("Authorization", "Bearer "+bearer)
				go s.ServeHTTP(w, r)
				synctest.Wait()
			}
			return w.Code
		}
		oneHost := func(i int) string { return fmt.Sprintf("[2001:db8::%x]:1", i) }
		manyHosts := func(i int) string { return fmt.Sprintf("[2001:db8:1:%x::1]:1", i) }
		expect := func(what string, got, want int) {
			if got != want {
				t.Errorf("%s: got %d, want %d", what, got, want)
			}
		}
		first, leave := context.WithCancel(t.Context())
		expect("a host's last", open(first, 64, "", oneHost), 200)
		expect("one more of its /64", open(first, 1, "", func(int) string { return oneHost(99) }), 429)
		expect("the last of all", open(t.Context(), 4096-64, "", manyHosts), 200)
		expect("one more", open(t.Context(), 1, "", manyHosts), 429)
		expect("an admin", open(t.Context(), 1, "token", manyHosts), 200)
		leave()
		synctest.Wait()
		expect("after some left", open(t.Context(), 1, "", oneHost), 200)
	})
}

// meanwhile calls during at each write, as a slow client would allow.
type meanwhile struct {
	http.ResponseWriter
	during func()
}

func (m meanwhile) Write(data []byte) (int, error) {
	m.during()
	return len(data), nil
}

func TestOneBackupAtATime(t *testing.T) {
	db, err := store.Open(filepath.Join(t.TempDir(), "world.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	s := New(Options{AdminToken: "token"})
	s.MountOperations(Operations{Store: db})
	another := func() int { return exchange(s, "GET", "/v1/admin/backup", nil, adminHeader, "token").Code }
	first, during := httptest.NewRequest(http.MethodGet, "/v1/admin/backup", nil), 0
	first.Header.Set(adminHeader, "token")
	s.ServeHTTP(meanwhile{httptest.NewRecorder(), func() { during = another() }}, first)
	if after := another(); during != 409 || after != 200 {
		t.Errorf("got %d during a backup, and %d after it", during, after)
	}
}

func TestProfileLength(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := New(Options{})
		s.echo.GET("/", func(c echo.Context) error { return record(c, func(io.Writer) error { return nil }, func() {}) })
		for seconds, want := range map[string]time.Duration{"": 30 * time.Second, "600": 10 * time.Minute, "601": 0, "0": 0, "x": 0} {
			began := time.Now()
			status := exchange(s, "GET", "/?seconds="+seconds, nil).Code
			if took := time.Since(began); took != want || (status == 400) != (want == 0) {
				t.Errorf("%q: got %d after %v", seconds, status, took)
			}
		}
	})
}
