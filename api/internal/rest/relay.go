package rest

import (
	"bytes"
	"context"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"
	"github.com/vmihailenco/msgpack/v5"

	"github.com/everacre/everacre/api/internal/body"
	"github.com/everacre/everacre/api/internal/realm"
)

const (
	// maxHops ends a request that chases its role from node to node. One may visit each shard.
	maxHops = 80

	maxRelayedAnswer = 64 << 20
)

// relayed is a request that one node passes to another, with what it has found out.
type relayed struct {
	Method, Path, RawPath, Query, Host string
	Header                             http.Header
	Body                               []byte

	Client netip.Addr
	Admin  bool
	Asked  string // the URL of the node that the client asked
	Role   string
	Hops   int
}

type relayedAnswer struct {
	Status int
	Head   http.Header
	Body   []byte
}

type relayKey struct{}

// relayOf returns nil for a request that came straight from a client.
func relayOf(r *http.Request) *relayed {
	in, _ := r.Context().Value(relayKey{}).(*relayed)
	return in
}

// atRole runs a handler on the node that holds a role.
func (s *Server) atRole(role string, next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if n := s.options.Node; n != nil && !n.Holds(role) {
			return realm.Elsewhere{Role: role}
		}
		return next(c)
	}
}

// AtRole is atRole for a game's own routes.
func (s *Server) AtRole(role string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if n := s.options.Node; n != nil && !n.Holds(role) {
			s.relay(w, r, role)
		} else {
			next.ServeHTTP(w, r)
		}
	})
}

// relay has the holder of a role answer a request.
func (s *Server) relay(w http.ResponseWriter, r *http.Request, role string) {
	answer, err := s.ask(r, role)
	if err != nil {
		s.writeError(w, r, err)
		return
	}
	vary := w.Header()["Vary"]
	maps.Copy(w.Header(), answer.Head)
	if answer.Head["Vary"] != nil {
		addVary(w.Header(), vary...)
	}
	w.WriteHeader(answer.Status)
	_, _ = w.Write(answer.Body) // fails only if the client has gone
}

func (s *Server) ask(r *http.Request, role string) (answer relayedAnswer, err error) {
	out := relayed{
		Method: r.Method, Path: r.URL.Path, RawPath: r.URL.RawPath, Query: r.URL.RawQuery, Host: r.Host, Header: r.Header.Clone(),
		Client: s.clientAddress(r), Admin: s.IsAdmin(r), Asked: s.ownURL(r), Role: role,
	}
	maps.DeleteFunc(out.Header, func(name string, _ []string) bool { return strings.HasPrefix(name, "X-Forwarded-") })
	if before := relayOf(r); before != nil {
		if out.Hops = before.Hops + 1; out.Hops > maxHops {
			return answer, realm.ErrMoving
		}
	}
	limit := int64(maxBody)
	if out.Admin {
		limit = maxCellsBody
	}
	if out.Body, err = readBody(r, limit); err != nil {
		return answer, err
	}
	request, err := msgpack.Marshal(out)
	if err != nil {
		return answer, err
	}
	reply, err := s.options.Node.Ask(r.Context(), role, request)
	if err != nil {
		p := body.Problemf(http.StatusServiceUnavailable, "cluster_unavailable", "%v", err)
		p.RetryAfter = 1
		return answer, p
	}
	return answer, body.Unmarshal(body.Msgpack, reply, &answer)
}

// Answer serves a request that another node has relayed.
func (s *Server) Answer(ctx context.Context, request []byte) []byte {
	in, answer := &relayed{}, &relayedAnswer{Head: http.Header{}}
	r := (&http.Request{URL: &url.URL{}, Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1}).WithContext(context.WithValue(ctx, relayKey{}, in))
	if err := body.Unmarshal(body.Msgpack, request, in); err != nil {
		s.writeError(answer, r, err)
	} else {
		r.Method, r.Host, r.Header, r.RemoteAddr = in.Method, in.Host, http.Header{}, netip.AddrPortFrom(in.Client, 0).String()
		r.URL = &url.URL{Path: in.Path, RawPath: in.RawPath, RawQuery: in.Query}
		r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(in.Body)), int64(len(in.Body))
		maps.Copy(r.Header, in.Header)
		s.serveRelayed(answer, r)
	}
	answer.WriteHeader(http.StatusOK)
	reply, _ := msgpack.Marshal(answer) // strings and bytes always encode
	return reply
}

func (s *Server) serveRelayed(w *relayedAnswer, r *http.Request) {
	defer func() {
		if p := recover(); p != nil {
			*w = relayedAnswer{Head: http.Header{}}
			s.writeError(w, r, panicError(p))
		}
	}()
	s.echo.ServeHTTP(w, r)
}

func (a *relayedAnswer) Header() http.Header { return a.Head }

func (a *relayedAnswer) WriteHeader(status int) {
	if a.Status == 0 {
		a.Status = status
	}
}

func (a *relayedAnswer) Write(data []byte) (int, error) {
	if len(a.Body)+len(data) > maxRelayedAnswer {
		panic(errors.New("an answer that is passed between nodes has at most 64 MiB"))
	}
	a.WriteHeader(http.StatusOK)
	a.Body = append(a.Body, data...)
	return len(data), nil
}
