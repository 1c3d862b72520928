package site

import (
	"net/url"
	"regexp"
	"strings"
)

// plainHost matches what a policy can name. A realm chooses its own URL, and
// must not be able to add a directive with it.
var plainHost = regexp.MustCompile(`^[A-Za-z0-9.-]+(:[0-9]+)?$`)

// securityPolicy allows a page its own files and nothing inline, and lets no
// string become markup.
func securityPolicy(host string, peers []string) string {
	connect := []string{"'self'"}
	if plainHost.MatchString(host) {
		// Older versions of Safari do not count a WebSocket as 'self'.
		connect = append(connect, "ws://"+host, "wss://"+host)
	}
	for _, peer := range peers {
		u, err := url.Parse(peer)
		if err != nil || (u.Scheme != "http" && u.Scheme != "https") {
			continue
		}
		peerHost := u.Host
		if strings.HasPrefix(peerHost, "[") && u.Port() != "" {
			peerHost = "*:" + u.Port() // a policy has no syntax for an IPv6 address
		} else if !plainHost.MatchString(peerHost) {
			continue
		}
		socket := strings.Replace(u.Scheme, "http", "ws", 1)
		connect = append(connect, u.Scheme+"://"+peerHost, socket+"://"+peerHost)
	}
	return "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; " +
		"connect-src " + strings.Join(connect, " ") + "; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
}
