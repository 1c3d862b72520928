package failover

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/everacre/everacre/api/internal/body"
)

// pair is a cluster whose home has a fault, and whose other node repeats what it is sent.
type pair struct {
	*Nodes
	bad             *httptest.Server
	badGot, goodGot atomic.Int32
}

func newPair(t *testing.T, fault http.HandlerFunc) *pair {
	p := &pair{}
	serve := func(got *atomic.Int32, answer http.HandlerFunc) *httptest.Server {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/healthz" {
				got.Add(1)
			}
			answer(w, r)
		}))
		t.Cleanup(server.Close)
		return server
	}
	p.bad = serve(&p.badGot, fault)
	good := serve(&p.goodGot, func(w http.ResponseWriter, r *http.Request) { _, _ = io.Copy(w, r.Body) })
	p.Nodes = New(p.bad.URL)
	p.Learn([]string{p.bad.URL, good.URL})
	return p
}

// post reports whether the good node has answered.
func (p *pair) post(ctx context.Context, header http.Header) bool {
	r, _ := http.NewRequestWithContext(ctx, http.MethodPost, p.home+"/buy", strings.NewReader("a hat"))
	r.Header = header
	response, err := p.Client(nil).Do(r)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	return string(answer) == "a hat"
}

var keyed = http.Header{"Idempotency-Key": {"k"}}

func TestANodeThatDoesNotAnswer(t *testing.T) {
	for name, fault := range map[string]http.HandlerFunc{
		"dropping": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"proxied":  func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) },
		"frozen": func(_ http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			<-r.Context().Done()
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newPair(t, fault)
			first, second := p.post(t.Context(), keyed), p.post(t.Context(), keyed)
			if !first || !second || p.badGot.Load() != 1 {
				t.Errorf("with a key, the nodes got %d and %d requests", p.badGot.Load(), p.goodGot.Load())
			}
			p = newPair(t, fault)
			ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
			defer cancel()
			if p.post(ctx, nil) || p.goodGot.Load() != 0 {
				t.Error("a request that may have been carried out was repeated")
			}
			if !p.post(t.Context(), nil) {
				t.Error("the next request did not go to the other node")
			}
		})
	}
}

func TestARequestThatNeverLeftGoesOn(t *testing.T) {
	p := newPair(t, nil)
	p.bad.Close()
	if !p.post(t.Context(), nil) {
		t.Error("it failed")
	}
}

func TestANodesOwnRefusalIsReported(t *testing.T) {
	p := newPair(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", body.ProblemJSON)
		w.WriteHeader(http.StatusServiceUnavailable)
	})
	if p.post(t.Context(), keyed) || p.goodGot.Load() != 0 {
		t.Error("the request was repeated")
	}
}

func TestTheOrderOfNodes(t *testing.T) {
	n := New("https://a.test")
	n.Learn([]string{"https://a.test", "http://clear.test", "https://b.test/", "https://c.test"})
	n.Silent("wss://a.test/v1/live")
	n.avoid("https://b.test", time.Second)
	if order := n.order(); !slices.Equal(order, []string{"https://c.test", "https://b.test", "https://a.test"}) {
		t.Errorf("the order is %q", order)
	}
}
