package rest

import (
	"crypto/subtle"
	"net/http"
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
	if in := relayOf(r); in != nil && in.Admin {
		return true
	}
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
