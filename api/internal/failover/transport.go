package failover

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/everacre/everacre/api/internal/body"
)

// A node that has not answered a request in doubtWait has probeWait to show that it lives.
const (
	doubtWait = 500 * time.Millisecond
	probeWait = time.Second
)

var errFrozen = errors.New("the node does not answer")

// Client returns a client like base, which may be nil, whose requests to the home URL go to
// the node in use. One that gets no answer is sent to the next if it never left, is a GET,
// or has an Idempotency-Key header; as in net/http, one with no value will do.
func (n *Nodes) Client(base *http.Client) *http.Client {
	client := *cmp.Or(base, http.DefaultClient)
	client.Transport = transport{n, cmp.Or(client.Transport, http.DefaultTransport)}
	return &client
}

type transport struct {
	*Nodes
	base http.RoundTripper
}

func (t transport) RoundTrip(r *http.Request) (response *http.Response, err error) {
	order := t.order()
	path, isHome := strings.CutPrefix(r.URL.String(), t.home+"/")
	if order == nil || !isHome || r.Body != nil && r.Body != http.NoBody && r.GetBody == nil {
		return t.base.RoundTrip(r)
	}
	_, hasKey := r.Header["Idempotency-Key"]
	repeatable := hasKey || r.Method == http.MethodGet
	for i := 0; ; i++ {
		node, others := order[i], order[i+1:]
		response, err = t.send(r, node, path, repeatable, others)
		switch {
		case errors.Is(r.Context().Err(), context.Canceled):
			return response, err
		case err != nil && r.Context().Err() != nil && repeatable:
			t.avoid(node, ailingPause) // it lives, and may be waiting for one that does not
			return nil, err
		case err == nil && !isProxyFailure(response):
			if response.StatusCode == http.StatusServiceUnavailable {
				t.avoid(node, ailingPause)
			}
			return response, nil
		}
		t.avoid(node, silentPause)
		if len(others) == 0 || r.Context().Err() != nil || !repeatable && !neverLeft(err) {
			return response, err
		}
		if response != nil {
			response.Body.Close()
		}
	}
}

func isProxyFailure(response *http.Response) bool {
	return response.StatusCode >= http.StatusBadGateway && response.StatusCode <= http.StatusGatewayTimeout &&
		!strings.HasPrefix(response.Header.Get("Content-Type"), body.ProblemJSON)
}

func neverLeft(err error) bool {
	failure, ok := errors.AsType[*net.OpError](err)
	return ok && failure.Op == "dial"
}

// send gives a repeatable request up if its node is frozen, and one of the others is not.
func (t transport) send(r *http.Request, node, path string, repeatable bool, others []string) (*http.Response, error) {
	target, err := url.Parse(node + "/" + path)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancelCause(r.Context())
	out := r.Clone(ctx)
	out.URL, out.Host = target, ""
	if r.GetBody != nil {
		if out.Body, err = r.GetBody(); err != nil {
			cancel(nil)
			return nil, err
		}
	}
	if repeatable && len(others) > 0 {
		waiting, answered := context.WithCancel(ctx)
		defer answered()
		go func() {
			if t.awaitFreeze(waiting, node, others) {
				cancel(errFrozen)
			}
		}()
	}
	response, err := t.base.RoundTrip(out)
	if err != nil {
		cancel(nil)
		return nil, err
	}
	response.Body = cancelingBody{response.Body, cancel}
	return response, nil
}

// awaitFreeze tells a frozen node from a slow request or a slow network, until ctx ends.
func (t transport) awaitFreeze(ctx context.Context, node string, others []string) bool {
	for {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(doubtWait):
		}
		lives := make(chan bool, len(others))
		for _, other := range others {
			go func() { lives <- t.probe(ctx, other) }()
		}
		if t.probe(ctx, node) {
			continue
		}
		for range others {
			if <-lives && ctx.Err() == nil {
				return true
			}
		}
	}
}

func (t transport) probe(ctx context.Context, node string) bool {
	ctx, cancel := context.WithTimeout(ctx, probeWait)
	defer cancel()
	r, err := http.NewRequestWithContext(ctx, http.MethodGet, node+"/healthz", nil)
	if err != nil {
		return false
	}
	response, err := t.base.RoundTrip(r)
	if err != nil {
		return false
	}
	response.Body.Close()
	return response.StatusCode != http.StatusBadGateway && response.StatusCode != http.StatusGatewayTimeout
}

type cancelingBody struct {
	io.ReadCloser
	cancel context.CancelCauseFunc
}

func (b cancelingBody) Close() error {
	defer b.cancel(nil)
	return b.ReadCloser.Close()
}
