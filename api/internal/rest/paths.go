package rest

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"
)

// withPath returns a copy of a request with another path, which is escaped.
func withPath(r *http.Request, escaped string) *http.Request {
	changed, u := *r, *r.URL
	u.Path, _ = url.PathUnescape(escaped) // callers build it from valid parts
	u.RawPath, changed.URL = escaped, &u
	return &changed
}

// withoutPrefix takes the public URL's path off a request, for a proxy that has not.
func (s *Server) withoutPrefix(r *http.Request) *http.Request {
	prefix := s.prefix.Path
	if prefix == "" || !strings.HasPrefix(r.URL.Path, prefix+"/") || s.isOwnPath(r) {
		return r
	}
	segments := strings.Split(r.URL.EscapedPath(), "/")
	return withPath(r, "/"+strings.Join(segments[min(strings.Count(prefix, "/")+1, len(segments)):], "/"))
}

// isOwnPath reports whether something here is named by a request's whole path,
// even if that starts like the prefix.
func (s *Server) isOwnPath(r *http.Request) bool {
	return s.Takes(r.Method, r.URL.Path) || s.options.Names != nil && s.options.Names(r)
}

// mapRoutes are the paths that hold a map's name. After it comes a word and so
// many parameters.
var mapRoutes = []struct {
	before, word string
	parameters   int
}{
	{"/v1/maps/", "zones", 2},
	{"/v1/admin/maps/", "revisions", 1},
	{"/v1/admin/maps/", "rollback", 0},
}

// withWholeMapName escapes the slashes in a map's name again, since some proxies
// decode them.
func (s *Server) withWholeMapName(r *http.Request) *http.Request {
	if s.options.HasMap == nil || strings.Contains(r.URL.RawPath, "%2F") || strings.Contains(r.URL.RawPath, "%2f") {
		return r
	}
	before, name, after := s.splitMapPath(r.URL.Path)
	if !strings.Contains(name, "/") || !s.options.HasMap(name) && s.fallback(r) != nil {
		return r
	}
	return withPath(r, before+url.PathEscape(name)+(&url.URL{Path: after}).EscapedPath())
}

// splitMapPath finds the map's name in a decoded path. It is "" if there is none.
func (s *Server) splitMapPath(path string) (before, name, after string) {
	whole, isMapPath := strings.CutPrefix(path, "/v1/maps/")
	if !isMapPath || !s.options.HasMap(whole) {
		for _, route := range mapRoutes {
			rest, ok := strings.CutPrefix(path, route.before)
			end := len(rest)
			for i := 0; ok && i <= route.parameters; i++ {
				end = strings.LastIndexByte(rest[:end], '/')
				ok = end >= 0
			}
			if !ok {
				continue
			}
			if word, _, _ := strings.Cut(rest[end+1:], "/"); word == route.word {
				return route.before, rest[:end], rest[end:]
			}
		}
	}
	if !isMapPath {
		return "", "", ""
	}
	return "/v1/maps/", whole, ""
}

// Takes reports whether a mounted route answers a request, which so never reaches
// the fallback.
func (s *Server) Takes(method, path string) bool {
	c := s.echo.NewContext(nil, nil)
	s.echo.Router().Find(method, path, c)
	return c.Path() != "" && slices.ContainsFunc(s.echo.Routes(), func(r *echo.Route) bool {
		return r.Path == c.Path() && (r.Method == method || r.Method == echo.RouteNotFound)
	})
}

// Paths lists the paths of the mounted routes, in which ":name" is one segment
// and "*" is all that follows.
func (s *Server) Paths() (paths []string) {
	for _, r := range s.echo.Routes() {
		paths = append(paths, r.Path)
	}
	return paths
}
