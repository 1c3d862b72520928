package rest

import (
	"net/http"
	"slices"
	"strings"
)

func (s *Server) allowsOrigin(origin string) bool {
	return slices.Contains(s.options.Origins, "*") || slices.Contains(s.options.Origins, origin) ||
		origin != "" && slices.Contains(s.nodeOrigins(), origin)
}

// addCORS adds the CORS headers, and reports whether the request was a
// preflight that it has answered. Echo's middleware varies on Origin even for "*",
// which splits a cache by site, and in several lines, which nginx misreads.
func (s *Server) addCORS(w http.ResponseWriter, r *http.Request) bool {
	header, origin := w.Header(), r.Header.Get("Origin")
	if slices.Contains(s.options.Origins, "*") {
		origin = "*"
	} else {
		addVary(header, "Origin")
	}
	if !s.allowsOrigin(origin) {
		return false
	}
	header.Set("Access-Control-Allow-Origin", origin)
	if r.Method != http.MethodOptions || r.Header.Get("Access-Control-Request-Method") == "" {
		header.Set("Access-Control-Expose-Headers", "*")
		return false
	}
	header.Set("Access-Control-Allow-Methods", "GET, POST, PUT, PATCH, DELETE")
	header.Set("Access-Control-Allow-Headers", "Authorization, *") // * alone leaves Authorization out
	header.Set("Access-Control-Max-Age", "7200")
	w.WriteHeader(http.StatusNoContent)
	return true
}

// addVary leaves one Vary line, since nginx before 1.23 reads only the last.
func addVary(header http.Header, names ...string) {
	if all := slices.Concat(header["Vary"], names); len(all) > 0 {
		header["Vary"] = []string{strings.Join(all, ", ")}
	}
}
