package e2e

import (
	"context"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/api/internal/testing/apptest"
)

// entryLoser loses a request to enter once it is armed, and notes how long its
// sender would have waited.
type entryLoser struct {
	armed atomic.Bool
	wait  atomic.Int64
}

func (l *entryLoser) RoundTrip(r *http.Request) (*http.Response, error) {
	if !strings.HasSuffix(r.URL.Path, "/enter") || !l.armed.Swap(false) {
		return http.DefaultTransport.RoundTrip(r)
	}
	deadline, _ := r.Context().Deadline()
	l.wait.Store(int64(time.Until(deadline)))
	return nil, context.DeadlineExceeded
}

func TestALostRequestDoesNotHoldUpTheGoClient(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, "serve")
	loser := &entryLoser{}
	login := client.New(server.URL)
	login.HTTP = &http.Client{Transport: loser}
	playAs(t, login, "Ada", nil)

	loser.armed.Store(true)
	if err := server.Stop(); err != nil {
		t.Fatal(err)
	}
	apptest.Eventually(t, "the client tries to come back", func() bool { return loser.wait.Load() != 0 })
	if wait := time.Duration(loser.wait.Load()); wait > 5*time.Second {
		t.Errorf("it would wait %v for the answer; want 5s at most", wait)
	}
}
