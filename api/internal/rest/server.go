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
	"net/url"
	"runtime/debug"

	"github.com/labstack/echo/v4"

	"github.com/everacre/everacre/api/internal/node"
	"github.com/everacre/everacre/api/internal/realm"
)

// Options configure a Server.
type Options struct {
	Log        *slog.Logger // nil discards
	AdminToken string       // empty closes the admin routes

	// Origins are those whose pages may call the routes, as "https://example.com"
	// or "*".
	Origins []string
	// Proxies are the addresses whose X-Forwarded headers are believed.
	Proxies []netip.Prefix
	// PublicURL is where clients are sent. Empty means the URL that they asked with.
	PublicURL string

	// Node is nil outside a cluster. Other nodes send clients to NodeURL.
	Node    node.Node
	NodeURL string

	// HasMap reports whether a map is served. It is nil where there are none.
	HasMap func(name string) bool

	// Fallback returns the handler for a request that has no route here, or nil.
	Fallback func(*http.Request) http.Handler
	// Names reports whether the fallback has something by a request's very path.
	Names func(*http.Request) bool
}

// Server is an http.Handler that has no routes until its Mount methods add
// them, which must be before it serves.
type Server struct {
	echo    *echo.Echo
	log     *slog.Logger
	options Options
	prefix  url.URL // the path of PublicURL
	hints   *proxyHints
	realm   *realmRoutes // nil at a gateway alone

	hasGateway bool
}

// New returns a Server with no routes.
func New(options Options) *Server {
	s := &Server{echo: echo.New(), options: options, log: cmp.Or(options.Log, slog.New(slog.DiscardHandler))}
	if public, err := url.Parse(options.PublicURL); err == nil {
		s.prefix = url.URL{Path: public.Path, RawPath: public.RawPath}
	}
	s.hints = newProxyHints()
	s.echo.HTTPErrorHandler = s.handleError
	return s
}

func (s *Server) handleError(err error, c echo.Context) {
	if c.Response().Committed {
		return
	}
	w, r := c.Response().Writer, c.Request()
	if elsewhere, ok := errors.AsType[realm.Elsewhere](err); ok {
		s.relay(w, r, elsewhere.Role)
		return
	}
	if errors.Is(err, echo.ErrNotFound) || errors.Is(err, echo.ErrMethodNotAllowed) {
		if handler := s.fallback(r); handler != nil {
			w.Header().Del("Allow")
			if w.Header().Get("Vary") != "" {
				// A game's handler may add a line of its own.
				c.Response().Before(func() { addVary(c.Response().Header()) })
				w = c.Response()
			}
			http.MaxBytesHandler(handler, maxBody).ServeHTTP(w, r)
			return
		}
	}
	s.writeError(w, r, err)
}

func (s *Server) fallback(r *http.Request) http.Handler {
	if s.options.Fallback == nil {
		return nil
	}
	return s.options.Fallback(r)
}

// ServeHTTP does the little that all routes share. It is not Echo middleware,
// which builds a chain of closures for each request.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	defer func() {
		if p := recover(); p == http.ErrAbortHandler { //nolint:errorlint // net/http compares it too
			panic(p)
		} else if p != nil {
			s.writeError(w, r, panicError(p))
		}
	}()
	if (len(s.options.Origins) > 0 || s.options.Node != nil) && s.addCORS(w, r) {
		return
	}
	if s.prefix.Path != "" && r.URL.Path == s.prefix.Path && !s.isOwnPath(r) {
		// The page names its files relative to the folder.
		http.Redirect(w, r, (&url.URL{Path: r.URL.Path + "/", RawQuery: r.URL.RawQuery}).String(), http.StatusFound)
		return
	}
	s.echo.ServeHTTP(w, s.withWholeMapName(s.withoutPrefix(r)))
}

func panicError(p any) error { return fmt.Errorf("panic: %v\n%s", p, debug.Stack()) }

// Routes lists the mounted routes, as "GET /v1/maps/:map".
func (s *Server) Routes() (routes []string) {
	for _, r := range s.echo.Routes() {
		if r.Method != echo.RouteNotFound {
			routes = append(routes, r.Method+" "+r.Path)
		}
	}
	return routes
}
