package client

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"github.com/everacre/everacre/api/internal/body"
)

// passServer stands in for a gateway and its realm, so that the clock can be fake.
type passServer struct {
	issued, accepted int
	gatewayDown      bool
}

func (s *passServer) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	switch {
	case r.URL.Host == "gateway" && s.gatewayDown:
		return nil, errors.New("unreachable")
	case r.URL.Path == "/v1/realms":
		fmt.Fprint(w, `{"realms":[{"name":"far east"}]}`)
	case r.URL.Path == "/v1/realms/far east/pass":
		s.issued++
		fmt.Fprintf(w, `{"pass":"%d","url":"http://realm","expires_in":300}`, s.issued)
	case r.Header.Get("Authorization") == fmt.Sprint("Bearer ", s.accepted):
		fmt.Fprint(w, `{"characters":[]}`)
	default:
		w.Header().Set("Content-Type", body.ProblemJSON)
		w.WriteHeader(http.StatusUnauthorized)
		fmt.Fprint(w, `{"code":"bad_pass"}`)
	}
	return w.Result(), nil
}

func TestPassesAreRenewedAsNeeded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server, c := &passServer{}, New("gateway")
		c.HTTP = &http.Client{Transport: server}
		c.SetToken("token")
		for _, step := range []struct {
			name             string
			wait             time.Duration
			accepted, issued int
			down, works      bool
		}{
			{"first", 0, 1, 1, false, true},
			{"still fresh", 2 * time.Minute, 1, 1, false, true},
			{"half used", time.Minute, 2, 2, false, true},
			{"refused early", 0, 3, 3, false, true},
			{"always refused", 0, 0, 4, false, false},
			{"gateway down", 4 * time.Minute, 4, 4, true, true},
			{"gateway down too long", 2 * time.Minute, 4, 4, true, false},
		} {
			time.Sleep(step.wait)
			server.accepted, server.gatewayDown = step.accepted, step.down
			if _, err := c.Characters(t.Context()); (err == nil) != step.works || server.issued != step.issued {
				t.Errorf("%s: %d passes were issued, and it got %v", step.name, server.issued, err)
			}
		}
	})
}
