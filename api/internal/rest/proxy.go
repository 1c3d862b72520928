package rest

import (
	"cmp"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/time/rate"
)

// proxyHints keep each hint about a proxy's settings to one line of the log a day.
type proxyHints struct{ untrusted, guessedURL, foreignPage rate.Sometimes }

func newProxyHints() *proxyHints {
	const day = 24 * time.Hour
	return &proxyHints{rate.Sometimes{Interval: day}, rate.Sometimes{Interval: day}, rate.Sometimes{Interval: day}}
}

// clientAddress returns who sent a request: the peer, or, if that is a trusted
// proxy, the nearest address in X-Forwarded-For that is not one. Echo's extractor
// cannot read a hop with a port, so all players would share such a proxy's limits.
func (s *Server) clientAddress(r *http.Request) netip.Addr {
	address := parseAddress(r.RemoteAddr)
	if !s.isProxy(address) {
		if isForwarded(r) {
			s.hints.untrusted.Do(func() {
				s.log.Warn("ignoring X-Forwarded headers; if this address is your proxy, name it with --trusted-proxy", "address", address)
			})
		}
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

func isForwarded(r *http.Request) bool {
	return r.Header.Get("X-Forwarded-For") != "" || r.Header.Get("X-Forwarded-Proto") != ""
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

// forwarded returns what a trusted proxy says in X-Forwarded-<name>, or "". Of a
// chain's values, the first is the client's.
func (s *Server) forwarded(r *http.Request, name string) string {
	if !s.isProxy(parseAddress(r.RemoteAddr)) {
		return ""
	}
	first, _, _ := strings.Cut(r.Header.Get("X-Forwarded-"+name), ",")
	return strings.TrimSpace(first)
}

// ownURL is where the client of a request reaches this server.
func (s *Server) ownURL(r *http.Request) string {
	if in := relayOf(r); in != nil {
		return in.Asked
	}
	if s.options.PublicURL != "" {
		return s.options.PublicURL
	}
	own := cmp.Or(s.ownPageOrigin(r), s.requestedOrigin(r)) + s.ownPrefix(r)
	// Unless told otherwise, nginx speaks HTTP/1.0 and adds no header.
	if isForwarded(r) || !r.ProtoAtLeast(1, 1) || cameByAnotherPort(r) {
		s.hints.guessedURL.Do(func() {
			s.log.Warn("a proxy is in between; if clients do not reach this server at the URL that they are sent to, set --public-url", "url", own)
		})
	}
	return own
}

// ownPrefix is the path that clients put before the routes.
func (s *Server) ownPrefix(r *http.Request) string {
	if s.options.PublicURL != "" {
		return s.prefix.EscapedPath()
	}
	if prefix := strings.Trim(s.forwarded(r, "Prefix"), "/"); prefix != "" {
		return "/" + prefix
	}
	return ""
}

func (s *Server) requestedOrigin(r *http.Request) string {
	u := url.URL{Scheme: "http", Host: cmp.Or(s.forwarded(r, "Host"), r.Host)}
	if r.TLS != nil || strings.EqualFold(s.forwarded(r, "Proto"), "https") {
		u.Scheme = "https"
	}
	port := s.forwarded(r, "Port")
	if _, err := strconv.ParseUint(port, 10, 16); err == nil && u.Port() == "" && !isUsualPort(port) {
		u.Host += ":" + port
	}
	return u.Scheme + "://" + u.Host
}

func isUsualPort(port string) bool { return port == "80" || port == "443" }

// cameByAnotherPort notices a Host that names no port, at a server that needs one.
func cameByAnotherPort(r *http.Request) bool {
	local, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	return ok && !isUsualPort(strconv.Itoa(local.Port)) && (&url.URL{Host: r.Host}).Port() == ""
}

// ownPageOrigin returns the Origin of a request from one of this server's own
// pages, or "". A browser knows the scheme and the port that a proxy may hide.
func (s *Server) ownPageOrigin(r *http.Request) string {
	origin := r.Header.Get("Origin")
	page, err := url.Parse(origin)
	if err != nil || page.Scheme != "http" && page.Scheme != "https" || s.allowsOrigin(origin) {
		return ""
	}
	asked := url.URL{Host: cmp.Or(s.forwarded(r, "Host"), r.Host)}
	sameHost := strings.EqualFold(asked.Hostname(), page.Hostname()) && (asked.Port() == "" || asked.Port() == page.Port())
	if sameHost || r.Header.Get("Sec-Fetch-Site") == "same-origin" {
		return origin
	}
	return ""
}
