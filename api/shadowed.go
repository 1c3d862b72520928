package api

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/everacre/everacre/api/internal/site"
)

// splitPattern takes a valid http.ServeMux pattern apart.
func splitPattern(pattern string) (method, host, path string) {
	slash := strings.IndexByte(pattern, '/')
	host, path = pattern[:slash], pattern[slash:]
	if space := strings.LastIndexAny(host, " \t"); space >= 0 {
		method, host = strings.TrimSpace(host[:space]), host[space+1:]
	}
	return method, host, path
}

// isCatchAll reports whether a pattern asks for whatever is left.
func isCatchAll(pattern string) bool {
	_, _, path := splitPattern(pattern)
	return path == "/" || strings.Count(path, "/") == 1 && strings.HasSuffix(path, "...}")
}

// shadowedPaths lists paths that match a game's pattern, and that the server
// answers itself.
func (s *Server) shadowedPaths(pattern string) (paths []string) {
	if isCatchAll(pattern) {
		return nil
	}
	method, host, gamePath := splitPattern(pattern)
	methods := []string{method}
	if method == "" {
		methods = []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete}
	}
	var alone http.ServeMux
	alone.Handle(pattern, http.NotFoundHandler())
	for _, serverPath := range append(s.rest.Paths(), site.Paths()...) {
		path := examplePath(serverPath, gamePath)
		shadowed := func(method string) bool {
			_, matched := alone.Handler(&http.Request{Method: method, Host: host, URL: &url.URL{Path: path}})
			return matched != "" && (site.Serves(path) || s.rest.Takes(method, path))
		}
		// A ServeMux also reports a match where it would only add a slash.
		if path != "/" && path+"/" != gamePath && slices.ContainsFunc(methods, shadowed) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// examplePath fills the parameters of one of the server's paths with what a game's
// path has in their places. One at the end takes all that is left.
func examplePath(serverPath, gamePath string) string {
	segments, game := strings.Split(serverPath, "/"), strings.Split(gamePath, "/")
	for i, segment := range segments {
		switch {
		case segment != "*" && !strings.HasPrefix(segment, ":"):
		case i >= len(game) || game[i] == "":
			segments[i] = "1"
		case i == len(segments)-1:
			segments[i] = strings.Join(game[i:], "/")
		default:
			segments[i] = game[i]
		}
	}
	return strings.Join(segments, "/")
}
