package rest

import (
	"crypto/subtle"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/everacre/everacre/api/internal/body"
)

// adminHeader carries the admin token when Authorization holds something else.
const adminHeader = "X-Admin-Token"

// Bearer returns the request's bearer token, or "".
func Bearer(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

// IsAdmin reports whether a request carries the admin token.
func (s *Server) IsAdmin(r *http.Request) bool {
	return s.isAdminToken(Bearer(r)) || s.isAdminToken(r.Header.Get(adminHeader))
}

func (s *Server) isAdminToken(token string) bool {
	return token != "" && subtle.ConstantTimeCompare([]byte(token), []byte(s.options.AdminToken)) == 1
}

// admin guards a handler with the admin token.
func (s *Server) admin(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		switch {
		case s.IsAdmin(c.Request()):
			return next(c)
		case Bearer(c.Request()) != "":
			return body.Problemf(http.StatusUnauthorized, "admin_only", "that is not this server's admin token")
		}
		return body.Problemf(http.StatusUnauthorized, "admin_only", "this route needs the admin token, as \"Authorization: Bearer TOKEN\"")
	}
}

// clientAddress returns who sent a request: the peer, or, if that is a trusted
// proxy, the nearest address in X-Forwarded-For that is not one.
func (s *Server) clientAddress(r *http.Request) netip.Addr {
	address := parseAddress(r.RemoteAddr)
	if !s.isProxy(address) {
		return address
	}
	hops := strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")
	for _, hop := range slices.Backward(hops) {
		forwarded := parseAddress(strings.TrimSpace(hop))
		if !forwarded.IsValid() {
			break
		}
		if address = forwarded; !s.isProxy(address) {
			break
		}
	}
	return address
}

func (s *Server) isProxy(address netip.Addr) bool {
	return slices.ContainsFunc(s.options.Proxies, func(p netip.Prefix) bool { return p.Contains(address) })
}

// parseAddress reads an address with or without a port. It is invalid for junk.
func parseAddress(text string) netip.Addr {
	address, err := netip.ParseAddr(text)
	if err != nil {
		withPort, _ := netip.ParseAddrPort(text)
		address = withPort.Addr()
	}
	return address.Unmap().WithZone("")
}

// allowOrigin adds the CORS headers, and reports whether the request was a
// preflight that it has answered.
func (s *Server) allowOrigin(w http.ResponseWriter, r *http.Request) bool {
	header, origin := w.Header(), r.Header.Get("Origin")
	if slices.Contains(s.options.Origins, "*") {
		origin = "*"
	} else {
		header.Add("Vary", "Origin")
		if !slices.Contains(s.options.Origins, origin) {
			return false
		}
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
