// Package rest holds the HTTP routes. It is the only package that knows Echo.
//
// Bodies are JSON or msgpack as the client asks, and every error is an RFC 9457
// problem. A handler returns a *body.Problem for what the client should be
// told; any other error is logged and answered with 500, or 503 if it is a
// failed write.
package rest

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/netip"
	"runtime/debug"

	"github.com/labstack/echo/v4"
)

// Options configure a Server.
type Options struct {
	Log        *slog.Logger // nil discards
	AdminToken string       // empty closes the admin routes

	// Origins are those whose pages may call the routes, as "https://example.com"
	// or "*".
	Origins []string
	// Proxies are the addresses whose X-Forwarded-For header is believed.
	Proxies []netip.Prefix

	// Fallback returns the handler for a request that has no route here, or nil.
	Fallback func(*http.Request) http.Handler
}

// Server is an http.Handler that has no routes until its Mount methods add
// them, which must be before it serves.
type Server struct {
	echo    *echo.Echo
	log     *slog.Logger
	options Options
}

// New returns a Server with no routes.
func New(options Options) *Server {
	s := &Server{echo: echo.New(), options: options, log: cmp.Or(options.Log, slog.New(slog.DiscardHandler))}
	s.echo.HTTPErrorHandler = s.handleError
	return s
}

func (s *Server) handleError(err error, c echo.Context) {
	if c.Response().Committed {
		return
	}
	w, r := c.Response().Writer, c.Request()
	unrouted := errors.Is(err, echo.ErrNotFound) || errors.Is(err, echo.ErrMethodNotAllowed)
	if unrouted && s.options.Fallback != nil {
		if handler := s.options.Fallback(r); handler != nil {
			w.Header().Del("Allow")
			http.MaxBytesHandler(handler, maxBody).ServeHTTP(w, r)
			return
		}
	}
	s.writeError(w, r, err)
}

// ServeHTTP does the little that all routes share. It is not Echo middleware,
// which builds a chain of closures for each request.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	defer func() {
		if p := recover(); p == http.ErrAbortHandler { //nolint:errorlint // net/http compares it too
			panic(p)
		} else if p != nil {
			s.writeError(w, r, fmt.Errorf("panic: %v\n%s", p, debug.Stack()))
		}
	}()
	if len(s.options.Origins) > 0 && s.allowOrigin(w, r) {
		return
	}
	s.echo.ServeHTTP(w, r)
}

// Routes lists the mounted routes, as "GET /v1/maps/:map".
func (s *Server) Routes() (routes []string) {
	for _, r := range s.echo.Routes() {
		if r.Method != echo.RouteNotFound {
			routes = append(routes, r.Method+" "+r.Path)
		}
	}
	return routes
}
